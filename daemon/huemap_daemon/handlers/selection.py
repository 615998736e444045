"""The pictures that a query chooses from, and the matches that its chosen rows become."""

import os
from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from huemap_core.retrieval import Candidates, Ranking
from huemap_daemon import paths
from huemap_daemon.catalog import keywords, photos, tallies
from huemap_daemon.catalog.photos import Filter, Photo
from huemap_daemon.dates import parse_moment
from huemap_daemon.handlers import references
from huemap_daemon.index import Snapshot, Table
from huemap_daemon.index.snapshot import find_rows
from huemap_daemon.layouts import FIRST_STAGE
from huemap_daemon.services import Services
from huemap_protocol import HuemapError, Match, Matches, Scope, limits, requests, uri_of

Mask = NDArray[np.bool_]


def depth_of(request: requests.Similar | requests.Search) -> int:
    """How far down the ranking a request reaches."""
    limits.check(request.offset + request.limit, limits.RESULTS, "results")
    return request.offset + request.limit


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
            self._folder(scope.within) if scope.within is not None else None,
            *(None if text is None else parse_moment(text) for text in (scope.after, scope.before)),
        )
        self.allowed = self.snapshot.live
        if self.filter != Filter():
            self.allowed = self.snapshot.remember(self.filter, self._filtered)
        # Photos that are not to be shown, and the keywords' terms that make one preferred.
        self.hidden: set[int] = set()
        self.terms: Collection[str] = ()

    def complete(self, stage: str = FIRST_STAGE) -> bool:
        return not self._scanning and stage not in self.snapshot.unfinished

    def candidates(self, table: Table, among: Mask | None = None) -> Candidates:
        allowed = self.allowed & table.present
        if among is not None:
            allowed &= among
        return Candidates(table.columns, allowed, self.snapshot.ties)

    def answer(
        self, ranking: Ranking, offset: int, min_score: float, stage: str = FIRST_STAGE
    ) -> Matches:
        scores = np.round(ranking.scores.astype(float), 4)
        page = slice(offset, int(np.count_nonzero(scores >= min_score)))
        found = self.matches(ranking.rows[page], scores[page].tolist())
        return Matches(found, self.complete(stage), self._notice(stage))

    def matches(self, rows: NDArray[np.int64], scores: Sequence[float]) -> list[Match]:
        groups = self.photos_of(rows)
        with self._library.read() as db:
            raws = defaultdict(list)
            for raw in photos.raws_of(db, [photo.id for group in groups for photo in group]):
                raws[raw.partner].append(raw)
        return [
            self._match(group, [raw for photo in group for raw in raws.get(photo.id, ())], score)
            for group, score in zip(groups, scores, strict=True)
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

    def _match(self, group: list[Photo], raws: list[Photo], score: float) -> Match:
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

    def _folder(self, uri: str) -> bytes:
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

    def _filtered(self) -> Mask:
        with self._library.read() as db:
            ids = np.fromstring(photos.pictures_within(db, self.filter), np.int64, sep=",")
        rows = find_rows(self.snapshot.ids, np.sort(ids))
        mask = np.zeros(len(self.snapshot.ids), np.bool_)
        mask[rows[rows >= 0]] = True
        return mask

    def _notice(self, stage: str) -> str | None:
        if self.complete(stage) and not self.snapshot.live.any():
            return "the library is empty: its folders hold no pictures that can be read"
        return self._services.config_file.problem or self._services.binder.problem
