"""The table of features, and the one way to compute them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from huemap_core.features import colour_grid, colour_shares, histogram, look, palette
from huemap_core.features.canvas import Canvas

Vectors = Mapping[str, NDArray[Any]]
"""One picture's features: name -> (width,)."""
Columns = Mapping[str, NDArray[Any]]
"""Many pictures' features: name -> (rows, width), C-contiguous."""


@dataclass(frozen=True)
class Feature:
    """A feature is a vector of every picture. Raise `version` when its values would change."""

    name: str
    version: int
    dtype: np.dtype[Any]
    width: int
    compute: Callable[[Canvas], NDArray[Any]]


FEATURES = (
    Feature("histogram", 1, np.dtype(np.uint8), histogram.WIDTH, histogram.compute),
    Feature("look", 1, np.dtype(np.int8), look.WIDTH, look.compute),
    Feature("colour_shares", 1, np.dtype(np.uint8), colour_shares.WIDTH, colour_shares.compute),
    Feature("palette", 1, np.dtype(np.uint8), palette.WIDTH, palette.compute),
    Feature("colour_grid", 1, np.dtype(np.uint8), colour_grid.WIDTH, colour_grid.compute),
)


def compute_features(
    previews: Sequence[NDArray[np.uint8]], features: Sequence[Feature] = FEATURES
) -> dict[str, NDArray[Any]]:
    """Each feature's (len(previews), width) array, by name. A row depends on its preview alone.

    A preview is (h, w, 3) sRGB, or (h, w, 4) with an alpha channel that weighs its colours.
    """
    columns = {each.name: np.empty((len(previews), each.width), each.dtype) for each in features}
    for row, preview in enumerate(previews):
        canvas = Canvas(preview)
        for feature in features:
            columns[feature.name][row] = feature.compute(canvas)
    return columns
