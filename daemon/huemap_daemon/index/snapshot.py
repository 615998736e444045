"""The index at one moment, as queries read it."""

import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from huemap_core.features import Columns, Vectors
from huemap_daemon.layouts import FIRST_STAGE, SUBJECT

Value = TypeVar("Value")

_MOST_REMEMBERED = 32
# Long enough to look at one page before asking for the next.
_REMEMBERED_SECONDS = 30.0


class Table(NamedTuple):
    """One stage's features by name, and the rows that have them."""

    stage: str
    columns: Columns
    versions: Mapping[str, int]
    present: NDArray[np.bool_]

    def vectors(self, row: int) -> Vectors:
        return {name: column[row].copy() for name, column in self.columns.items()}


@dataclass(frozen=True, eq=False)
class Snapshot:
    # Each row's picture, in ascending order.
    ids: NDArray[np.int64]
    ties: NDArray[np.uint64]
    live: NDArray[np.bool_]
    # The dates of each row's photos lie between these.
    earliest: NDArray[np.int64]
    latest: NDArray[np.int64]
    tables: Mapping[str, Table]
    # While a stage is being upgraded, the features that it is replacing.
    outgoing: Mapping[str, Table]
    sequence: int
    unfinished: frozenset[str]
    _remembered: dict[Hashable, tuple[Any, float]] = field(default_factory=dict)

    def remember(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """For what successive queries share, such as a filter while its results are paged."""
        if known := self._remembered.get(key):
            value: Value = known[0]
        else:
            if len(self._remembered) >= _MOST_REMEMBERED:
                self._remembered.clear()
            value = compute()
        self._remembered[key] = value, time.monotonic()
        return value

    def forget(self, key: Hashable) -> None:
        self._remembered.pop(key, None)

    def forget_unused(self, now: float) -> bool:
        """Whether there was any."""
        entries = self._remembered.copy().items()
        unused = [key for key, (_, used_at) in entries if now - used_at > _REMEMBERED_SECONDS]
        for key in unused:
            self._remembered.pop(key, None)
        return bool(unused)

    @property
    def reading(self) -> bool:
        """Whether pictures are still arriving, or their first features changing."""
        return FIRST_STAGE in self.unfinished

    def covers(self, table: Table) -> bool:
        """Whether every live row has the table's features."""
        key = "covers", table.stage, *table.versions.items()
        return self.remember(key, lambda: not (self.live & ~table.present).any())

    def serving(self, stage: str = FIRST_STAGE) -> Table:
        """The table that covers the library."""
        return self.outgoing.get(stage) or self.tables[stage]

    def with_subject(self) -> Table:
        """The subject's table, with the first features' columns beside its own."""
        table = self.serving(SUBJECT)
        return table._replace(columns={**self.serving().columns, **table.columns})

    def rows_with_values(self, pairs: str) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
        """From the catalog's text "picture,value,picture,value,…", for the pictures with rows."""
        pictures, values = np.fromstring(pairs, np.int64, sep=",").reshape(-1, 2).T
        rows = find_rows(self.ids, pictures)
        return rows[rows >= 0], values[rows >= 0]

    def row_of(self, picture: int) -> int | None:
        (row,) = find_rows(self.ids, [picture])
        return int(row) if row >= 0 else None


def find_rows(
    ids: NDArray[np.int64], wanted: NDArray[np.int64] | Sequence[int]
) -> NDArray[np.intp]:
    """The row of each wanted id among ascending `ids`, or −1."""
    if not len(ids):
        return np.full(len(wanted), -1)
    rows = np.minimum(np.searchsorted(ids, wanted), len(ids) - 1)
    return np.where(ids[rows] == wanted, rows, -1)
