"""What every ranking takes and gives."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from huemap_core.features import Columns

if TYPE_CHECKING:
    from huemap_core.retrieval.sieve.sieve import Sieve

Rows = NDArray[np.int64]


@dataclass(frozen=True)
class Candidates:
    """The pictures that a query chooses from, one a row."""

    columns: Columns
    allowed: NDArray[np.bool_]
    """(rows,) live and within the query's filters. Other rows may hold anything."""
    ties: NDArray[np.uint64]
    """(rows,) from each picture's hash: of two equal matches, the smaller comes first."""
    sieve: "Sieve | None" = None
    """With one, a scan is quicker in a very large library, but may miss a match."""


class Ranking(NamedTuple):
    """Matches, best first. Scores lie in 0..1 and never rise."""

    rows: NDArray[np.int64]
    scores: NDArray[np.float32]


def best_of(rows: Rows, merits: NDArray[Any], ties: NDArray[np.uint64], limit: int) -> Rows:
    """Up to `limit` of the rows, in falling order of their merits, of which each has one."""
    if 0 < limit < len(rows):
        kept = merits >= np.partition(merits, -limit)[-limit]
        rows, merits = rows[kept], merits[kept]
    return rows[np.lexsort((ties[rows], -merits))[:limit]]


def best_allowed(candidates: Candidates, merits: NDArray[Any], limit: int) -> Rows:
    """The same among the allowed rows, where every row has a merit."""
    rows = np.flatnonzero(candidates.allowed)
    return best_of(rows, merits[rows], candidates.ties, limit)
