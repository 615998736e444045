"""The colour in which each node is painted: always the main colour of one of its own pictures."""

import cv2
import numpy as np
from numba import njit
from numpy.typing import NDArray

from huemap_core.arrays import Floats
from huemap_core.features.lab import rgb_of
from huemap_core.som.tree import Nodes, coarsen, subdivide

EMPTY_GREY = 128
# The radius, in nodes, within which neighbours have a say in which picture stands for a node.
NEIGHBOURS_RADIUS = 0.5


def node_colours(nodes: Nodes, colours: NDArray[np.int8], level: int) -> NDArray[np.uint8]:
    """Return a level's (side, side, 3) sRGB, given its pictures' nodes and CIELAB main colours.

    A node takes the colour nearest to its typical one, which has the mean lightness, hue and chroma
    of the pictures in and around it. Chroma is averaged apart, since opposite hues would cancel to
    grey. An empty node takes the colour around it.
    """
    side = 1 << level
    if not len(nodes):
        return np.full((side, side, 3), EMPTY_GREY, np.uint8)
    totals = np.zeros((side, side, 5))
    _add_colours(totals.reshape(-1, 5), nodes, colours)
    sums, counts = np.split(totals.astype(np.float32), [4], axis=2)
    means = cv2.GaussianBlur(_filled_means(sums, counts), (3, 3), NEIGHBOURS_RADIUS)
    typical, chroma = np.split(np.asarray(means, np.float32).reshape(-1, 4), [3], axis=1)
    typical[:, 1:] *= chroma / np.maximum(np.linalg.norm(typical[:, 1:], axis=1)[:, None], 1e-6)

    chosen = np.zeros((side, side, 3), np.float32)
    _choose_nearest(chosen.reshape(-1, 3), np.ascontiguousarray(typical), nodes, colours)
    return rgb_of(_filled_means(chosen, np.minimum(counts, 1))).reshape(side, side, 3)


def _filled_means(sums: Floats, counts: Floats) -> Floats:
    """Return sums / counts, where each empty node takes its value from the level above."""
    means = np.divide(sums, counts, out=np.zeros_like(sums), where=counts > 0)
    if counts.all():
        return means
    return np.where(counts > 0, means, subdivide(_filled_means(coarsen(sums), coarsen(counts))))


@njit(nogil=True, cache=True)
def _add_colours(sums: NDArray[np.float64], nodes: Nodes, colours: NDArray[np.int8]) -> None:
    """Add each picture's L, a, b, its chroma and a 1 to its node's row of `sums`."""
    for n, node in enumerate(nodes):
        for k in range(3):
            sums[node, k] += colours[n, k]
        sums[node, 3] += np.sqrt(np.float32(colours[n, 1]) ** 2 + np.float32(colours[n, 2]) ** 2)
        sums[node, 4] += 1


@njit(nogil=True, cache=True)
def _choose_nearest(
    chosen: Floats, typical: Floats, nodes: Nodes, colours: NDArray[np.int8]
) -> None:
    """Set each node's row of `chosen` to the colour of its pictures that is nearest to typical."""
    least = np.full(len(chosen), np.inf, np.float32)
    for n, node in enumerate(nodes):
        square = np.float32(0)
        for k in range(3):
            square += (np.float32(colours[n, k]) - typical[node, k]) ** 2
        if square < least[node]:
            least[node] = square
            for k in range(3):
                chosen[node, k] = colours[n, k]
