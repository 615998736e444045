"""From the index's rows to matches: which of a picture's photos is shown, with which others."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from huemap_daemon.catalog import keywords, photos
from huemap_daemon.catalog.photos import Filter, Photo
from huemap_daemon.copies.preference import in_order_of_preference
from huemap_daemon.handlers import references
from huemap_daemon.index import Snapshot
from huemap_daemon.library import Library
from huemap_protocol import Match, uri_of


def rounded(scores: ArrayLike) -> NDArray[np.float64]:
    return np.asarray(scores, np.float64).round(4)


@dataclass
class Showing:
    library: Library
    snapshot: Snapshot
    filter: Filter
    # Photos that are not to be shown.
    hidden: set[int] = field(default_factory=set)
    # A photo that one of these keyword terms finds is preferred.
    terms: Collection[str] = ()

    def matches(self, rows: NDArray[np.int64], scores: ArrayLike) -> list[Match]:
        return [match for match, _ in self.matches_with_photos(rows, scores)]

    def matches_with_photos(
        self, rows: NDArray[np.int64], scores: ArrayLike
    ) -> list[tuple[Match, Photo]]:
        groups, raws = self.photos_of(rows), defaultdict(list)
        with self.library.read() as db:
            for raw in photos.raws_of(db, [photo.id for group in groups for photo in group]):
                raws[raw.partner].append(raw)
        return [
            (self.match(group + [r for p in group for r in raws.get(p.id, ())], score), group[0])
            for group, score in zip(groups, rounded(scores).tolist(), strict=True)
            if group
        ]

    def photos_of(self, rows: NDArray[np.int64]) -> list[list[Photo]]:
        """For each row, its picture's photos, the one to show first; none if it is gone."""
        ids = self.snapshot.ids[rows].tolist()
        groups: dict[int, list[Photo]] = {picture: [] for picture in ids}
        with self.library.read() as db:
            for photo in photos.showing(db, ids):
                if photo.id not in self.hidden:
                    groups[photo.picture].append(photo)
            tagged = keywords.photos_with(db, self.terms, ids) if self.terms else set()

        def drawbacks(photo: Photo) -> tuple[bool, bool, bool, bool]:
            outside, untagged = not self.filter.admits(photo), photo.id not in tagged
            return outside, not photo.online, photo.raw, untagged

        return [sorted(in_order_of_preference(groups[picture]), key=drawbacks) for picture in ids]

    def match(self, group: list[Photo], score: float) -> Match:
        """The first photo, with the others as its companions."""
        shown = group[0]
        others = {photo.path for photo in group if photo.id not in self.hidden}
        return Match(
            uri=uri_of(shown.path),
            id=references.photo_id(self.library, shown.number),
            picture=shown.hash.hex(),
            score=score,
            provisional=shown.provisional,
            offline=not shown.online,
            width=shown.width,
            height=shown.height,
            companion_uris=[uri_of(path) for path in sorted(others - {shown.path})],
        )
