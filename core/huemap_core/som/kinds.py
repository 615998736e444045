"""The kinds of map: which features each lays out, and how they become the map's inputs."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats, Mask
from huemap_core.features import Columns
from huemap_core.features.lab import lab_of
from huemap_core.features.regions import embedding
from huemap_core.som.main_colours import picture_colours
from huemap_core.som.search import SearchWidth

RowsOrSlice = slice | NDArray[np.intp]

BIN_COLOURS = (32 + 64 * np.indices((4, 4, 4)).reshape(3, -1).T).astype(np.float32)
"""(64, 3): the sRGB colour at the middle of each bin of the histogram."""

# With the two colours' six, this makes 32 numbers: a whole number of SIMD registers.
HISTOGRAM_AXES = 26
# The rest would double the map's size and time, and vary too little to move a picture.
EMBEDDING_AXES = 128
# The width, in Lab / 100, of the Gaussian by which two bins count as alike.
BIN_LIKENESS = 0.25
# The two colours decide the large-scale layout, and leave the detail to the histogram.
MAIN_COLOUR_WEIGHT, MEAN_COLOUR_WEIGHT = 3.5, 3.0
# People look for a hue more than for a lightness, so a and b count for more than L.
LAB_WEIGHTS = np.array([1, 1.4, 1.4], np.float32) / 100


@cache
def _histogram_axes() -> Floats:
    """Return A, (64, HISTOGRAM_AXES), where A·Aᵀ is nearly the likeness of the bins."""
    lab = lab_of(BIN_COLOURS) / 100
    squares = np.square(lab[:, None] - lab[None]).sum(axis=2, dtype=np.float64)
    strengths, axes = np.linalg.eigh(np.exp(-squares / (2 * BIN_LIKENESS**2)))
    axes = axes[:, -HISTOGRAM_AXES:] * np.sqrt(strengths[-HISTOGRAM_AXES:])
    axes *= np.sign(axes.sum(axis=0))  # A saved map needs the same signs on every machine.
    return np.asarray(axes / 255, np.float32)


def colour_inputs(columns: Columns, rows: RowsOrSlice) -> Floats:
    """Return (n, 32): the histogram, in which like bins count as alike, and two colours."""
    colours = picture_colours(columns["palette"][rows])
    return np.hstack(
        [
            columns["histogram"][rows].astype(np.float32) @ _histogram_axes(),
            colours.blended * (MAIN_COLOUR_WEIGHT * LAB_WEIGHTS),
            colours.mean * (MEAN_COLOUR_WEIGHT * LAB_WEIGHTS),
        ]
    )


def has_embedding(columns: Columns, rows: RowsOrSlice) -> Mask:
    """Return which rows have their embedding. Until then, it is all zeros."""
    return np.asarray(columns[embedding.WHOLE][rows].any(axis=1))


def look_inputs(columns: Columns, rows: RowsOrSlice) -> Floats:
    """Return the embeddings' first numbers, of length 1. The look stands in for a missing one."""
    inputs = columns[embedding.WHOLE][rows, :EMBEDDING_AXES].astype(np.float32)
    lacking = ~has_embedding(columns, rows)
    inputs[lacking] = embedding.of_look_alone(columns["look"][rows][lacking])[:, :EMBEDDING_AXES]
    return np.asarray(inputs / np.linalg.norm(inputs, axis=1, keepdims=True).clip(1), np.float32)


def _always(columns: Columns, rows: RowsOrSlice) -> Mask:
    return np.ones(len(columns["palette"][:, :0][rows]), np.bool_)


class MapKind(NamedTuple):
    """A kind of map says what makes pictures alike on it, and how it is searched and trained."""

    feature: str
    """The feature that decides the layout. A new version of it calls for a new map."""
    to_inputs: Callable[[Columns, RowsOrSlice], Floats]
    width: int
    search: SearchWidth
    """The search that places pictures."""
    favours_rare_colours: bool = False
    is_final: Callable[[Columns, RowsOrSlice], Mask] = _always
    """It tells which rows have all their inputs. The others are placed again when they do."""


MAPS = {
    "colour": MapKind(
        "palette",
        colour_inputs,
        HISTOGRAM_AXES + 6,
        SearchWidth(kept=32),
        favours_rare_colours=True,
    ),
    "look": MapKind(
        embedding.WHOLE, look_inputs, EMBEDDING_AXES, SearchWidth(kept=64), is_final=has_embedding
    ),
}
