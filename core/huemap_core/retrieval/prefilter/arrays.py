"""A library's prefilter, as plain arrays that are never changed, so they may be memory-mapped."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Mask, Rows
from huemap_core.features import Columns
from huemap_core.retrieval.candidates import Bounds
from huemap_core.retrieval.prefilter import signs, swatches
from huemap_core.retrieval.prefilter.swatches import TILE

SIGNED = ["look", "histogram"]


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


class LaterPrefilter(NamedTuple):
    """This prefilter is for one vector of a later stage, which some rows may not have yet."""

    axes: NDArray[np.float32]
    signs: NDArray[np.uint64]
    """(words, rows)."""
    lacking: Rows
    """These rows had no vector, so nothing is known of them, and they are always scanned."""

    @classmethod
    def of(cls, vectors: NDArray[Any], present: Mask) -> Self:
        rows = len(vectors) // TILE * TILE
        # A row may get its vector meanwhile, so this is noted first.
        lacking = np.flatnonzero(~present[:rows])
        axes = signs.random_axes(vectors.shape[1])
        return cls(axes, signs.signs_of(vectors[:rows], axes), lacking)

    @property
    def rows(self) -> int:
        return int(self.signs.shape[1])

    def bounds_to_vector(self, feature: str, target: NDArray[Any], length: int) -> Bounds:
        bounds = signs.bounds_to(target, self.signs, self.axes, length)
        bounds.values[self.lacking] = 0
        return bounds

    def bounds_to_colours(self, terms: NDArray[Any]) -> None:
        return None
