"""The pictures that a query chooses from, and the matches that its chosen rows become."""

import os
from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from huemap_core.retrieval import Candidates, Ranking
from huemap_core.retrieval.refractory import varied_depth, vary
from huemap_daemon import paths
from huemap_daemon.catalog import keywords, photos, tallies
from huemap_daemon.catalog.photos import Filter, Photo
from huemap_daemon.dates import parse_moment
from huemap_daemon.handlers import references
from huemap_daemon.handlers.examples import Example
from huemap_daemon.index import Snapshot, Table
from huemap_daemon.index.snapshot import find_rows
from huemap_daemon.layouts import FIRST_STAGE
from huemap_daemon.services import Services
from huemap_protocol import HuemapError, Match, Matches, Scope, limits, requests, uri_of

Mask = NDArray[np.bool_]


Query = requests.Similar | requests.Search


def depth_of(query: Query) -> int:
    """How far down the ranking a query reaches."""
    depth = query.offset + query.limit
    limits.check(depth, limits.RESULTS, "results")
    return varied_depth(depth) if query.varied else depth


def require_folders(services: Services) -> None:
    if not services.roots.keepers:
        services.roots.refresh()
    if not services.roots.keepers:
        services.config_file.require_sound()
        raise HuemapError("no-folders", "the library is empty; add a folder with `huemap add DIR`")


def _rounded(scores: ArrayLike) -> NDArray[np.float64]:
    return np.asarray(scores, np.float64).round(4)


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
        # Photos that are not to be shown, and the keywords' terms that make one preferred.
        self.hidden: set[int] = set()
        self.terms: Collection[str] = ()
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
        self.hidden |= {photo.id for photo in selves}
        rejected = {example.photo.picture for example in unlike if example.photo}
        rows = find_rows(self.snapshot.ids, sorted({photo.picture for photo in selves}))
        rows = rows[rows >= 0]
        self.allowed = self.allowed.copy()
        for row, copies in zip(rows, self.photos_of(rows), strict=True):
            shown = any(self.filter.admits(c) and c.partner not in self.hidden for c in copies)
            if not shown or self.snapshot.ids[row] in rejected:
                self.allowed[row] = False

    def candidates(self, table: Table, among: Mask | None = None) -> Candidates:
        allowed = self.allowed & table.present
        if among is not None:
            allowed &= among
        return Candidates(table.columns, allowed, self.snapshot.ties)

    def answer(self, ranking: Ranking, query: Query, stage: str = FIRST_STAGE) -> Matches:
        good = np.count_nonzero(_rounded(ranking.scores) >= query.min_score)
        ranking = Ranking(ranking.rows[:good], ranking.scores[:good])
        if query.varied:
            looks = self.snapshot.serving().columns["look"]
            ranking = vary(ranking, looks, query.offset + query.limit)
        found = self.matches(ranking.rows[query.offset :], ranking.scores[query.offset :])
        return Matches(found, self.complete(stage), self.notice())

    def matches(self, rows: NDArray[np.int64], scores: ArrayLike) -> list[Match]:
        return [match for match, _ in self.matches_with_photos(rows, scores)]

    def matches_with_photos(
        self, rows: NDArray[np.int64], scores: ArrayLike
    ) -> list[tuple[Match, Photo]]:
        groups = self.photos_of(rows)
        with self._library.read() as db:
            raws = defaultdict(list)
            for raw in photos.raws_of(db, [photo.id for group in groups for photo in group]):
                raws[raw.partner].append(raw)
        return [
            (
                self.match(
                    group, [raw for photo in group for raw in raws.get(photo.id, ())], score
                ),
                group[0],
            )
            for group, score in zip(groups, _rounded(scores).tolist(), strict=True)
            if group
        ]

    def photos_of(self, rows: NDArray[np.int64]) -> list[list[Photo]]:
        """For each row, its picture's photos, the one to show first; none if it is gone."""
        ids = self.snapshot.ids[rows].tolist()
        groups: dict[int, list[Photo]] = {picture: [] for picture in ids}
        with self._library.read() as db:
            for photo in photos.showing(db, ids):
                if photo.id not in self.hidden:
                    groups[photo.picture].append(photo)
            tagged = keywords.photos_with(db, self.terms, ids) if self.terms else set()
        for group in groups.values():
            group.sort(
                key=lambda photo: (
                    not self.filter.admits(photo),
                    not photo.online,
                    photo.raw,
                    photo.id not in tagged,
                    photo.path,
                )
            )
        return [groups[picture] for picture in ids]

    def match(self, group: list[Photo], raws: list[Photo], score: float) -> Match:
        shown = group[0]
        others = {photo.path for photo in (*group, *raws) if photo.id not in self.hidden}
        return Match(
            uri=uri_of(shown.path),
            id=references.photo_id(self._library, shown.id),
            picture=shown.hash.hex(),
            score=score,
            provisional=shown.provisional,
            offline=not shown.online,
            width=shown.width,
            height=shown.height,
            companion_uris=[uri_of(path) for path in sorted(others - {shown.path})],
        )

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
            mask[rows] = [any(map(self.filter.admits, group)) for group in self.photos_of(rows)]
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
