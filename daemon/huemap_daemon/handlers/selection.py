"""The pictures that a query chooses from, and its answer."""

import os
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from huemap_core.retrieval import Candidates, Ranking
from huemap_core.retrieval.refractory import vary
from huemap_daemon import paths
from huemap_daemon.catalog import photos, tallies
from huemap_daemon.catalog.photos import Filter
from huemap_daemon.dates import parse_moment
from huemap_daemon.handlers.examples import Example
from huemap_daemon.handlers.showing import Showing, rounded
from huemap_daemon.index import Snapshot, Table
from huemap_daemon.index.snapshot import find_rows
from huemap_daemon.layouts import FIRST_STAGE
from huemap_daemon.services import Services
from huemap_protocol import HuemapError, Matches, Scope, limits, requests

Mask = NDArray[np.bool_]
Query = requests.Similar | requests.Search


def require_folders(services: Services) -> None:
    if not services.roots.keepers:
        services.roots.refresh()
    if not services.roots.keepers:
        services.config_file.require_sound()
        raise HuemapError("no-folders", "the library is empty; add a folder with `huemap add DIR`")


class Selection:
    def __init__(self, services: Services, scope: Scope, snapshot: Snapshot | None = None) -> None:
        self._services = services
        self._library = services.library
        # Before the snapshot is taken: a scan that ends in between has published its changes.
        self._scanning = services.roots.scanning
        self.snapshot = snapshot or self._library.snapshot
        self.filter = Filter(
            self.folder(scope.within) if scope.within is not None else None,
            *(None if text is None else parse_moment(text) for text in (scope.after, scope.before)),
        )
        self.showing = Showing(self._library, self.snapshot, self.filter)
        self.allowed = self.snapshot.live
        if self.filter != Filter():
            self.allowed = self.snapshot.remember(
                self.filter, self._in_folder if self.filter.folder else self._in_time
            )

    def complete(self, stage: str = FIRST_STAGE) -> bool:
        return not self._scanning and stage not in self.snapshot.unfinished

    def leave_out(self, like: Sequence[Example], unlike: Sequence[Example] = ()) -> None:
        """An example is never its own match, but a copy of it is; a counter-example's is not."""
        selves = [photo for example in (*like, *unlike) for photo in example.selves]
        hidden = self.showing.hidden
        hidden |= {photo.id for photo in selves}
        rejected = {example.photo.picture for example in unlike if example.photo}
        rows = find_rows(self.snapshot.ids, sorted({photo.picture for photo in selves}))
        rows = rows[rows >= 0]
        self.allowed = self.allowed.copy()
        for row, copies in zip(rows, self.showing.photos_of(rows), strict=True):
            shown = any(self.filter.admits(c) and c.partner not in hidden for c in copies)
            if not shown or self.snapshot.ids[row] in rejected:
                self.allowed[row] = False

    def candidates(self, table: Table, among: Mask | None = None) -> Candidates:
        allowed = self.allowed if among is None else self.allowed & among
        if not self.snapshot.covers(table):
            allowed = allowed & table.present
        sieve = self._services.sieving.sieve_for(self.snapshot, table, allowed)
        return Candidates(table.columns, allowed, self.snapshot.ties, sieve)

    def answer(self, rank: Callable[[int], Ranking], query: Query, stage: str) -> Matches:
        """`rank` gives so many of the best."""

        def good(depth: int) -> Ranking:
            rows, scores = rank(depth)
            count = np.count_nonzero(rounded(scores) >= query.min_score)
            return Ranking(rows[:count], scores[:count])

        depth, looks = query.offset + query.limit, self.snapshot.serving().columns["look"]
        rows, scores = vary(good, looks, depth) if query.varied else good(depth)
        found = self.showing.matches(rows[query.offset :], scores[query.offset :])
        return Matches(found, self.complete(stage), self.notice(), len(good(limits.RESULTS).rows))

    def folder(self, uri: str) -> bytes:
        folder = paths.folder_at(uri)
        roots = [keeper.root for keeper in self._services.roots.keepers]
        with self._library.read() as db:
            known = tallies.any_under(db, folder)
        if not known and not os.path.isdir(folder):
            raise HuemapError("not-found", f"no such folder: {paths.shown(folder)}")
        if not any(folder.startswith(root) or root.startswith(folder) for root in roots):
            raise HuemapError(
                "not-found", f"{paths.shown(folder)} is not in the library; `huemap add` adds it"
            )
        return folder

    def _in_time(self) -> Mask:
        snapshot, (_, after, before) = self.snapshot, self.filter
        mask = snapshot.live.copy()
        if after is not None:
            mask &= snapshot.latest >= after
        if before is not None:
            mask &= snapshot.earliest < before
        if after is not None and before is not None:
            # Copies can be dated on both sides of the range, with none inside it.
            rows = np.flatnonzero(mask & (snapshot.earliest < after) & (snapshot.latest >= before))
            mask[rows] = [
                any(map(self.filter.admits, group)) for group in self.showing.photos_of(rows)
            ]
        return mask

    def _in_folder(self) -> Mask:
        with self._library.read() as db:
            ids = np.fromstring(photos.pictures_within(db, self.filter), np.int64, sep=",")
        rows = find_rows(self.snapshot.ids, np.sort(ids))
        mask = np.zeros(len(self.snapshot.ids), np.bool_)
        mask[rows[rows >= 0]] = True
        return mask

    def notice(self) -> str | None:
        if self.complete() and not self.snapshot.live.any():
            return "the library is empty: its folders hold no pictures that can be read"
        return self._services.config_file.problem or self._services.binder.problem
