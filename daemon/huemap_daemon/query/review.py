"""The queries of the review screen: its groups and totals, where two files differ, and the plan."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from huemap_core.retrieval.copies import Relation
from huemap_daemon.copies.comparing import PairTask, places_where_they_differ
from huemap_daemon.copies.extras import find_link_targets
from huemap_daemon.copies.groups import DuplicateGroup
from huemap_daemon.copies.removal import Plan, Planner
from huemap_daemon.copies.review import FolderPair, Selection, Spare, folder_pairs, saving_of
from huemap_daemon.copies.unique import Progress
from huemap_daemon.query import references
from huemap_daemon.query.duplicates import DuplicateSearch
from huemap_daemon.query.filters import folder_in_library
from huemap_daemon.query.view import LibraryView
from huemap_daemon.storage import paths
from huemap_daemon.storage.catalog import photo_files, photos
from huemap_daemon.storage.catalog.photos import Photo
from huemap_protocol import HuemapError, Scope
from huemap_protocol.requests import Tick


class Reviewed(NamedTuple):
    """This is a group, with those of its copies that are under review."""

    group: DuplicateGroup
    spares: list[Spare]

    @property
    def position(self) -> tuple[int, int]:
        """Groups are listed in falling order of this."""
        return saving_of(self.spares), self.group.members[0].photo.number


def under_review(
    search: DuplicateSearch, scope: Scope, keep_in: str | None
) -> tuple[LibraryView, list[Reviewed]]:
    """Return the groups that have a spare copy within the scope."""
    view, groups = search.all_groups(scope)

    def select() -> list[Reviewed]:
        with view.library.read() as db:
            kept = folder_in_library(db, keep_in) if keep_in else b""
        folder = paths.folder_at(scope.within) if scope.within else b""
        selection = Selection.between(folder, kept, view.admits)
        return [Reviewed(g, spares) for g in groups if (spares := selection.spares_of(g))]

    return view, view.snapshot.cached(("review", scope, keep_in), select)


def of_kind(groups: Sequence[Reviewed], kind: str | None) -> list[Reviewed]:
    """Return the groups with spares of one kind, the largest saving first."""
    narrowed = (Reviewed(g, [s for s in spares if kind in (None, s.kind)]) for g, spares in groups)
    return sorted(
        (each for each in narrowed if each.spares), key=lambda r: r.position, reverse=True
    )


def pairs_of_folders(search: DuplicateSearch, scope: Scope, kind: str | None) -> list[FolderPair]:
    """The pairs are there to choose a folder from, so the scope's own folder does not count."""
    scope = replace(scope, within=None)
    view, groups = search.all_groups(scope)
    roots = [scanner.root for scanner in search.roots.scanners]
    compute = partial(folder_pairs, groups, view.admits, kind, roots)
    return view.snapshot.cached(("folder pairs", scope, kind), compute)


def where_they_differ(
    search: DuplicateSearch, first: Photo, second: Photo
) -> tuple[Relation, list[tuple[float, float]]]:
    """Return the second as a copy of the first, and the places in the first that differ most."""
    view, groups = search.all_groups(Scope())
    for group in groups:
        relations = {
            m.photo.id: m.relation for m in group.members if m.photo.id in (first.id, second.id)
        }
        if len(relations) == 2:
            break
    else:
        raise HuemapError("not-found", "those two photos are not in one group of copies")
    relation = relations[first.id].inverted().then(relations[second.id])
    with view.library.read() as db:
        files = photo_files.of_photos(db, relations)
    task = PairTask(files[first.id], files[second.id], relation)
    # Two videos' pictures need not be of the same moment.
    if not (first.online and second.online) or first.duration is not None:
        return relation, []
    return relation, search.workers.run_or_raise(places_where_they_differ, task, "the two photos")


def plan_removal(search: DuplicateSearch, ticks: Sequence[Tick], progress: Progress) -> Plan:
    # A file that has just changed, or been marked "not a copy", must be seen so.
    search.editor.catch_up(after_scan=True)
    view, groups = search.all_groups(Scope())
    numbers = {references.photo_number(view.library, tick.id): tick for tick in ticks}
    with view.library.read() as db:
        ticked = {photo: numbers[n] for n, photo in photos.with_numbers(db, numbers).items()}
        ids = {photo.id for photo in ticked}
        touched = [g for g in groups if any(member.photo.id in ids for member in g.members)]
        group_of = {member.photo.id: group for group in touched for member in group.members}
        indexed = photo_files.of_photos(db, ids | group_of.keys())
    stuck = search.roots.stuck
    present = {n: f for n, f in indexed.items() if f.online and not f.path.startswith(stuck)}
    link_targets = find_link_targets(search.roots, search.workers)
    return Planner(search.disk(), group_of, present, link_targets).plan(ticked, progress)
