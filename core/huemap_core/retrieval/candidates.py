"""What every ranking takes and gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Bytes, Floats, Mask, Rows
from huemap_core.features import Columns


class Bounds(NamedTuple):
    """These say how unpromising the first 64 n rows are. Rows that came later are all scanned."""

    values: Bytes
    highest: Callable[[float], float]
    """It gives the highest value of a row that may have this cost or less."""


class BoundsSource(Protocol):
    """This is what a scan needs of a `prefilter.arrays.Prefilter`."""

    def bounds_to_vector(self, feature: str, target: NDArray[Any], length: int) -> Bounds: ...
    def bounds_to_colours(self, terms: NDArray[Any]) -> Bounds | None: ...


@dataclass(frozen=True)
class Candidates:
    """The candidates are the pictures that a query chooses from, one a row."""

    columns: Columns
    allowed: Mask
    """(rows,) live and within the query's filters. Other rows may hold anything."""
    hash_prefix: NDArray[np.uint64]
    """(rows,) from each picture's hash: of two equal matches, the smaller comes first."""
    prefilter: BoundsSource | None = None
    """With one, a scan is quicker in a very large library, but may miss a match."""


class Ranking(NamedTuple):
    """A ranking holds matches, best first. Its scores lie in 0..1 and never rise."""

    rows: Rows
    scores: Floats

    def first(self, count: SupportsIndex) -> Self:
        return self._replace(rows=self.rows[:count], scores=self.scores[:count])


def best_of(rows: Rows, values: NDArray[Any], hash_prefix: NDArray[np.uint64], limit: int) -> Rows:
    """Return up to `limit` of the rows, in falling order of `values`, which has one for each."""
    if 0 < limit < len(rows):
        kept = values >= np.partition(values, -limit)[-limit]
        rows, values = rows[kept], values[kept]
    return rows[np.lexsort((hash_prefix[rows], -values))[:limit]]


def best_allowed(candidates: Candidates, values: NDArray[Any], limit: int) -> Rows:
    """Return up to `limit` allowed rows, in falling order of `values`, which covers all rows."""
    rows = np.flatnonzero(candidates.allowed)
    return best_of(rows, values[rows], candidates.hash_prefix, limit)


def blended(rankings: Sequence[Ranking], limit: int) -> Ranking:
    """Merge rankings of different rows by score. A score is a rarity, whatever was compared."""
    rows, scores = map(np.concatenate, zip(*rankings, strict=True))
    order = np.argsort(-scores, kind="stable")[:limit]
    return Ranking(rows[order], scores[order])
