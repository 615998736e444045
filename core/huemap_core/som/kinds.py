"""The kinds of map: which feature each lays out, and how its rows become the map's inputs."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from huemap_core.features import look
from huemap_core.features.lab import lab_of
from huemap_core.som.search import Search
from huemap_core.som.tree import Floats

BIN_COLOURS = (32 + 64 * np.indices((4, 4, 4)).reshape(3, -1).T).astype(np.float32)
"""(64, 3): the sRGB colour at the middle of each bin of the histogram."""

# With the mean colour's three, 32 numbers: a whole number of SIMD registers.
PALETTE_WIDTH = 29
# The width, in Lab / 100, of the Gaussian by which two bins count as alike.
BIN_LIKENESS = 0.25
# Enough for mean colour to decide the large-scale layout, leaving the detail to the palette.
MEAN_COLOUR_WEIGHT = 4.0


def shares(histograms: NDArray[np.uint8]) -> Floats:
    """(n, 64): the paper's normalised histograms, from their stored square roots."""
    squares = np.square(histograms, dtype=np.float32)
    return np.asarray(squares / np.maximum(squares.sum(axis=1, keepdims=True), 1))


def mean_colours(histograms: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """(n, 3): each histogram's mean sRGB colour."""
    return np.asarray(np.rint(shares(histograms) @ BIN_COLOURS), np.uint8)


@cache
def _colour_axes() -> tuple[Floats, Floats]:
    """(64, 29): A, where A·Aᵀ is nearly the bins' likeness. (64, 3): the bins' weighted Lab."""
    lab = lab_of(BIN_COLOURS) / 100
    squares = np.square(lab[:, None] - lab[None]).sum(axis=2, dtype=np.float64)
    strengths, axes = np.linalg.eigh(np.exp(-squares / (2 * BIN_LIKENESS**2)))
    axes = axes[:, -PALETTE_WIDTH:] * np.sqrt(strengths[-PALETTE_WIDTH:])
    axes *= np.sign(axes.sum(axis=0))  # A saved map needs the same signs on every machine.
    return (axes / 255).astype(np.float32), (MEAN_COLOUR_WEIGHT * lab).astype(np.float32)


def colour_inputs(histograms: NDArray[np.uint8]) -> Floats:
    """(n, 64) -> (n, 32): the palette, in which like bins count as alike, and the mean colour."""
    palette_axes, lab = _colour_axes()
    return np.hstack([histograms.astype(np.float32) @ palette_axes, shares(histograms) @ lab])


def look_inputs(looks: NDArray[np.int8]) -> Floats:
    return np.divide(looks, look.LENGTH, dtype=np.float32)


class MapKind(NamedTuple):
    feature: str
    to_inputs: Callable[[NDArray[Any]], Floats]
    width: int
    search: Search
    """The search that places pictures."""


MAPS = {
    "colour": MapKind("histogram", colour_inputs, PALETTE_WIDTH + 3, Search(kept=32)),
    "look": MapKind("look", look_inputs, look.WIDTH, Search(kept=64)),
}
