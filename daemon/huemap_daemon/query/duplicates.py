"""Queries about all the library's copies: its groups, and the files that can go."""

import time
from dataclasses import dataclass
from functools import partial

from huemap_daemon.copies.disk import Disk
from huemap_daemon.copies.extras import Cursor, Extra, ExtrasRules, ExtrasSearch, find_link_targets
from huemap_daemon.copies.groups import DuplicateGroup, gather_groups
from huemap_daemon.indexing.workers.pool import Pool
from huemap_daemon.query.filters import folder_in_library
from huemap_daemon.query.view import LibraryView, ViewFactory
from huemap_daemon.scanning.roots import Roots
from huemap_daemon.storage.catalog import photos
from huemap_daemon.tagging.editor import UserDataEditor
from huemap_protocol import Scope

# Proving extras reads whole files, so a client gets them a few seconds' worth at a time.
EXTRAS_SECONDS = 3.0


@dataclass(frozen=True)
class DuplicateSearch:
    """This search goes by the links and fingerprints that indexing has stored."""

    views: ViewFactory
    roots: Roots
    editor: UserDataEditor
    workers: Pool

    def all_groups(self, scope: Scope) -> tuple[LibraryView, list[DuplicateGroup]]:
        """Return every group, and a view that says which of their files are within the scope."""
        self.editor.catch_up()
        view = self.views.open(scope)
        parts = view.library, view.snapshot, self.editor.binder, self.roots.stuck
        return view, view.snapshot.cached("groups", partial(gather_groups, *parts))

    def groups(self, scope: Scope) -> tuple[LibraryView, list[DuplicateGroup]]:
        """Return the groups that have a file within the scope, each with all of its files."""
        view, groups = self.all_groups(scope)
        return view, [g for g in groups if any(view.admits(each.photo) for each in g.members)]

    def disk(self) -> Disk:
        return Disk(self.views.library, self.roots.mounts, self.workers)

    def extras(
        self, scope: Scope, keep_in: str | None, start: Cursor | None
    ) -> tuple[LibraryView, list[list[Extra]], Cursor | None]:
        """Return the next sets that can go, and where to go on from if there may be more."""
        # A keyword or a mark that is still at a file's old path would not protect it.
        self.editor.catch_up(after_scan=True)
        view, stuck = self.views.open(scope), self.roots.stuck
        with view.library.read() as db:
            kept_in = folder_in_library(db, keep_in) if keep_in else None
            twins = [photo for photo in photos.with_twins(db) if not photo.path.startswith(stuck)]
        if start is None:
            view.snapshot.evict("links")
        links = view.snapshot.cached("links", partial(find_link_targets, self.roots, self.workers))
        rules = ExtrasRules(view.admits, kept_in, self.editor.binder.photos_with_data(), links)
        search = ExtrasSearch(twins, rules, self.disk())
        sets, deadline = [], time.monotonic() + EXTRAS_SECONDS
        for files, cursor in search.judge(start or Cursor()):
            sets.append(files)
            if time.monotonic() > deadline:
                return view, sets, cursor
        return view, sets, None
