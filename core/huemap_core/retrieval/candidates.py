"""What every ranking takes and gives."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Vectors = Mapping[str, NDArray[Any]]
"""One picture's features: name -> (width,)."""


@dataclass(frozen=True)
class Candidates:
    """The pictures that a query chooses from, one a row."""

    columns: Mapping[str, NDArray[Any]]
    """Feature name -> (rows, width), C-contiguous."""
    allowed: NDArray[np.bool_]
    """(rows,) live and within the query's filters. Other rows may hold anything."""
    ties: NDArray[np.uint64]
    """(rows,) from each picture's hash: of two equal matches, the smaller comes first."""


class Ranking(NamedTuple):
    """Matches, best first. Scores lie in 0..1 and never rise."""

    rows: NDArray[np.int64]
    scores: NDArray[np.float32]


def cheapest(
    scan: Callable[..., None], inputs: Sequence[NDArray[Any]], candidates: Candidates, limit: int
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """Run one of the scans: up to `limit` allowed rows in order of cost, and their costs."""
    rows = np.zeros(min(limit, len(candidates.allowed)), np.int64)
    costs = np.full(len(rows), np.inf, np.float32)
    if len(rows):
        scan(*inputs, candidates.allowed, candidates.ties, rows, costs)
    order = np.lexsort((candidates.ties[rows], costs))[: np.isfinite(costs).sum()]
    return rows[order], costs[order]
