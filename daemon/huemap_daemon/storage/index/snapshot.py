"""The index at one moment, as queries read it."""

import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Mask
from huemap_core.features import Columns, Vectors
from huemap_daemon.storage.record_schema import FIRST_STAGE

Value = TypeVar("Value")

_MOST_CACHED = 32
# Long enough to look at one page before asking for the next.
_CACHED_SECONDS = 30.0


class Table(NamedTuple):
    """A table holds one stage's features by name, and says which rows have them."""

    stage: str
    columns: Columns
    versions: Mapping[str, int]
    present: Mask

    def vectors(self, row: int) -> Vectors:
        return {name: column[row].copy() for name, column in self.columns.items()}


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A snapshot is the index at one moment. Queries read it without waiting for the writer."""

    # Each row's picture, in ascending order.
    ids: NDArray[np.int64]
    # The start of each picture's hash, which breaks ties. It is 0 once the picture is deleted.
    hash_prefix: NDArray[np.uint64]
    # The pictures that some photo is shown as.
    live: Mask
    # These columns have one entry for each photo, and all the others one for each picture.
    photos: Columns
    tables: Mapping[str, Table]
    # While a stage is being upgraded, the features that it is replacing.
    outgoing: Mapping[str, Table]
    sequence: int
    # The stages of indexing that could still change an answer.
    unfinished: frozenset[str]
    _cache: dict[Hashable, tuple[Any, float]] = field(default_factory=dict)

    def cached(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Keep what successive queries share, such as a filter while its results are paged."""
        if known := self._cache.get(key):
            value: Value = known[0]
        else:
            if len(self._cache) >= _MOST_CACHED:
                self._cache.clear()
            value = compute()
        self._cache[key] = value, time.monotonic()
        return value

    def evict(self, key: Hashable) -> None:
        self._cache.pop(key, None)

    def evict_unused(self, now: float) -> bool:
        """Drop the cached values that have gone unused. Return whether there were any."""
        entries = self._cache.copy().items()
        unused = [key for key, (_, used_at) in entries if now - used_at > _CACHED_SECONDS]
        for key in unused:
            self._cache.pop(key, None)
        return bool(unused)

    @property
    def reading(self) -> bool:
        """Return whether files are still being read, or their first features computed."""
        return FIRST_STAGE in self.unfinished

    def is_upgrading(self, stage: str = FIRST_STAGE) -> bool:
        return stage in self.outgoing

    def covers(self, table: Table) -> bool:
        """Return whether every live row has the table's features."""
        key = "covers", table.stage, *table.versions.items()
        return self.cached(key, lambda: not (self.live & ~table.present).any())

    def serving(self, stage: str = FIRST_STAGE, having: str | None = None) -> Table:
        """Return the table that covers the library: during an upgrade, the old one.

        If the old one lacks the feature that `having` names, return the new one, as far as it goes.
        """
        old = self.outgoing.get(stage)
        return old if old and (having is None or having in old.versions) else self.tables[stage]

    def rows_with_values(self, pairs: str) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
        """Parse "picture,value,picture,value,…" into rows and values. Skip pictures with no row."""
        pictures, values = np.fromstring(pairs, np.int64, sep=",").reshape(-1, 2).T
        rows = find_rows(self.ids, pictures)
        return rows[rows >= 0], values[rows >= 0]

    def rows_of(self, pictures: Sequence[int]) -> NDArray[np.intp]:
        """Return the rows of those of the pictures that have one."""
        rows = find_rows(self.ids, pictures)
        return rows[rows >= 0]

    def row_of(self, picture: int) -> int | None:
        return _find_row(self.ids, picture)

    def has_photo(self, mask: Mask, photo: int) -> bool:
        """Return whether a mask of photos is true for the one with this id."""
        row = _find_row(self.photos["ids"], photo)
        return row is not None and bool(mask[row])


def _find_row(ids: NDArray[np.int64], wanted: int) -> int | None:
    row = int(ids.searchsorted(wanted))
    return row if row < len(ids) and ids[row] == wanted else None


def find_rows(
    ids: NDArray[np.int64], wanted: NDArray[np.int64] | Sequence[int]
) -> NDArray[np.intp]:
    """Return the row of each wanted id among ascending `ids`, or −1."""
    if not len(ids):
        return np.full(len(wanted), -1)
    rows = np.minimum(np.searchsorted(ids, wanted), len(ids) - 1)
    return np.where(ids[rows] == wanted, rows, -1)
