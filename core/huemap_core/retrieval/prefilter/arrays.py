"""A library's prefilter, as plain arrays that are never changed, so they may be memory-mapped."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from huemap_core.features import Columns
from huemap_core.retrieval.candidates import Bounds
from huemap_core.retrieval.prefilter import signs, swatches
from huemap_core.retrieval.prefilter.swatches import TILE
from huemap_core.retrieval.similar import SIMILARITIES

SIGNED = [similarity.feature for similarity in SIMILARITIES.values()]


class Prefilter(NamedTuple):
    """A prefilter holds the first rows' features in forms that are quick to pass over."""

    axes: NDArray[np.float32]
    signs: NDArray[np.uint64]
    """(SIGNED, words, rows)."""
    shares: NDArray[np.uint8]
    """(width, rows) the colour shares."""
    palettes: NDArray[np.uint8]
    """(tiles, width, TILE)."""

    @classmethod
    def of(cls, columns: Columns) -> Self:
        """Of the rows that fill whole tiles."""
        first = {name: column[: len(column) // TILE * TILE] for name, column in columns.items()}
        axes = signs.random_axes(max(first[feature].shape[1] for feature in SIGNED))
        return cls(
            axes,
            np.stack([signs.signs_of(first[feature], axes) for feature in SIGNED]),
            np.ascontiguousarray(first["colour_shares"].T),
            swatches.tiles_of(first["palette"]),
        )

    @property
    def rows(self) -> int:
        """How many it stands for, from the first."""
        return len(self.palettes) * TILE

    def bounds_to_vector(self, feature: str, target: NDArray[Any], length: int) -> Bounds:
        return signs.bounds_to(target, self.signs[SIGNED.index(feature)], self.axes, length)

    def bounds_to_colours(self, terms: NDArray[Any]) -> Bounds:
        return swatches.bounds_to(terms, self.shares, self.palettes)
