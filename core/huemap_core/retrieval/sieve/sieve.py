"""A library's sieve, as plain arrays that are never changed, so they may be memory-mapped."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from huemap_core.features import Columns
from huemap_core.retrieval.sieve import cells, signs
from huemap_core.retrieval.sieve.sifting import Gaps
from huemap_core.retrieval.similar import SIMILARITIES

SIGNED = [similarity.feature for similarity in SIMILARITIES.values()]


class Sieve(NamedTuple):
    axes: NDArray[np.float32]
    signs: NDArray[np.uint64]
    """(SIGNED, words, rows)."""
    spots: NDArray[np.float32]
    cell_of_spot: NDArray[np.uint8]
    amounts: NDArray[np.uint8]

    @classmethod
    def of(cls, columns: Columns) -> Self:
        axes = signs.random_axes(max(columns[feature].shape[1] for feature in SIGNED))
        signed = np.stack([signs.signs_of(columns[feature], axes) for feature in SIGNED])
        return cls(axes, signed, *cells.cells_of(columns["colour_shares"], columns["palette"]))

    @property
    def rows(self) -> int:
        """How many it stands for, from the first."""
        return int(self.amounts.shape[1])

    def gaps_to_vector(self, feature: str, target: NDArray[Any], length: int) -> Gaps:
        return signs.gaps_to(target, self.signs[SIGNED.index(feature)], self.axes, length)

    def gaps_to_colours(self, terms: NDArray[Any]) -> Gaps:
        return cells.gaps_to(terms, cells.Cells(self.spots, self.cell_of_spot, self.amounts))
