"""What every ranking takes and gives."""

from collections.abc import Mapping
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
