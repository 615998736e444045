"""Requests for clearing copies away: the review, the plan for the trash, and unique files."""

from collections import defaultdict
from functools import partial

from msgspec.structs import replace

from huemap_daemon.api.copies import as_copy
from huemap_daemon.copies.disk import Disk
from huemap_daemon.copies.proof import DiskFile
from huemap_daemon.copies.removal import Plan, is_companion
from huemap_daemon.copies.review import Spare, additions, saving_of, stamp_of
from huemap_daemon.query import references
from huemap_daemon.query import review as queries
from huemap_daemon.query.duplicates import DuplicateSearch
from huemap_daemon.query.long_queries import LongQueries
from huemap_daemon.query.results import match_of
from huemap_daemon.query.unique import UniqueFiles, find_unique
from huemap_daemon.storage import paths
from huemap_daemon.storage.catalog import photos
from huemap_daemon.storage.catalog.photos import Photo
from huemap_daemon.storage.library import Library
from huemap_daemon.storage.record_schema import COPIES
from huemap_protocol import limits, replies, requests, uri_of

# A set is read from the disk, so of a large group only the first files have theirs listed.
_MOST_SETS_A_GROUP = 50


def review(search: DuplicateSearch, request: requests.Review) -> replies.Review:
    limits.check(request.limit, limits.GROUPS, "groups")
    view, everything = queries.under_review(search, request.scope, request.keep_in)
    by_kind: dict[str, list[Spare]] = defaultdict(list)
    for spare in (spare for each in everything for spare in each.spares):
        by_kind[spare.kind].append(spare)
    groups, disk = queries.of_kind(everything, request.kind), search.disk()
    offset = sum(each.position > request.start for each in groups) if request.start else 0
    page, later = groups[offset:][: request.limit], groups[offset + request.limit :]
    return replies.Review(
        [_group(view.library, each, disk, search.roots.stuck) for each in page],
        len(groups),
        view.complete(COPIES),
        {kind: _saving(spares) for kind, spares in by_kind.items()},
        [
            replies.FolderPair(paths.uri_of_folder(own), paths.uri_of_folder(kept), _saving(spares))
            for own, kept, spares in queries.pairs_of_folders(search, request.scope, request.kind)
        ],
        offset,
        groups[max(0, offset - request.limit)].position if offset else None,
        later[0].position if later else None,
    )


def spares(search: DuplicateSearch, request: requests.Spares) -> replies.Spares:
    view, groups = queries.under_review(search, request.scope, request.keep_in)
    found = [spare for each in queries.of_kind(groups, request.kind) for spare in each.spares]
    with view.library.read() as db:
        added = additions(db, [(spare.photo, spare.keeper) for spare in found])
    plain = [
        replies.Spare(references.photo_id(view.library, photo), stamp_of(photo), photo.size, kind)
        for (photo, kind, keeper), more in zip(found, added, strict=True)
        if photo.online and keeper.online and not more
    ]
    return replies.Spares(plain, len(found) - len(plain))


def differences(search: DuplicateSearch, request: requests.Differences) -> replies.Differences:
    pair = (
        references.photo_with_id(search.views.library, id) for id in (request.first, request.second)
    )
    relation, places = queries.where_they_differ(search, *pair)
    return replies.Differences(list(relation.coefficients), places)


def plan_trash(
    search: DuplicateSearch, running: LongQueries[Plan], request: requests.PlanTrash
) -> replies.TrashPlan:
    limits.check(len(request.ticks), limits.TICKS, "ticked photos")
    plan = running.poll(request.resume, partial(queries.plan_removal, search, request.ticks))
    if isinstance(plan, replies.Progress):
        return replies.TrashPlan(progress=plan)
    return replies.TrashPlan(
        [
            [replies.Move(_state(file), _state(keeper), why) for file, keeper, why in moves]
            for moves in plan.sets
        ],
        [replies.SkippedFile(uri_of(path), reason) for path, reason in plan.refused.items()],
        [uri_of(path) for path in plan.left],
    )


def unique(
    search: DuplicateSearch, running: LongQueries[UniqueFiles], request: requests.Unique
) -> replies.UniqueFiles:
    folder, library = paths.folder_at(request.folder), search.views.library
    found = running.poll(request.resume, partial(find_unique, search, folder))
    if isinstance(found, replies.Progress):
        return replies.UniqueFiles(progress=found)
    files = [
        replies.UniqueFile(
            uri_of(file.path),
            file.size,
            verdict,
            match_of(library, photo) if photo and photo.picture else None,
            uri_of(other.path) if other else None,
            uri_of(file.doubted) if file.doubted else None,
        )
        for file, verdict, photo, other in found.files
    ]
    return replies.UniqueFiles(files, found.checked, found.complete)


def _group(
    library: Library, reviewed: queries.Reviewed, disk: Disk, stuck: tuple[bytes, ...]
) -> replies.Group:
    members, reason = reviewed.group
    kinds = {spare.photo.id: spare.kind for spare in reviewed.spares}
    with library.read() as db:
        added = additions(db, [(member.photo, members[0].photo) for member in members])
        with_raws = {raw.partner for raw in photos.raws_of(db, [m.photo.id for m in members])}
    matches = []
    for number, (member, more) in enumerate(zip(members, added, strict=True)):
        photo = member.photo
        has_set = photo.set_size > 1 or photo.partner or photo.id in with_raws
        is_askable = photo.online and not photo.path.startswith(stuck)
        is_listed = has_set and is_askable and number < _MOST_SETS_A_GROUP
        match = as_copy(match_of(library, photo), member)
        rest = _rest_of_set(disk, photo) if is_listed else []
        matches.append(replace(match, spare=kinds.get(photo.id), additions=more, rest_of_set=rest))
    return replies.Group(matches, reason)


def _rest_of_set(disk: Disk, photo: Photo) -> list[replies.SetFile]:
    if (own := disk.set_of(photo)) is None:
        return []
    return [
        replies.SetFile(
            uri_of(path), file.stat[0], stamp_of(file) if is_companion(path, own) else None
        )
        for path, file in disk.examine(each for each in own.paths if each != photo.path).items()
    ]


def _saving(spares: list[Spare]) -> replies.Saving:
    return replies.Saving(len(spares), saving_of(spares))


def _state(file: DiskFile) -> replies.FileState:
    return replies.FileState(uri_of(file.path), *file.stat)
