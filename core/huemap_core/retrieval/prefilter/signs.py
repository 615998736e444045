"""Vectors as the signs of their projections on random axes (Charikar, 2002).

Two vectors at an angle θ differ in each sign with probability θ/π. So the count of differing signs
tells, within the spread of a binomial, whether a row can be as near as the worst one kept.
"""

import math
from functools import partial
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from huemap_core.retrieval.candidates import Bounds
from huemap_core.retrieval.instructions import count_ones
from huemap_core.retrieval.scans import HOPELESS

Signs = NDArray[np.uint64]
"""(WORDS, rows)."""

WORDS = 4
BITS = 64 * WORDS
SPREADS = 2.0  # a row only as near as the worst one kept is missed about once in 50 times
CHUNK_ROWS = 8192
_AXIS_LENGTH = 64


def random_axes(width: int) -> NDArray[np.float32]:
    """(width, BITS). Whole numbers, so that the order of a sum cannot change its sign."""
    draws = np.random.default_rng(0).standard_normal((-(-BITS // width), width, width))
    axes = np.hstack(list(np.linalg.qr(draws).Q))[:, :BITS]
    return np.asarray(np.rint(_AXIS_LENGTH * axes), np.float32)


def signs_of(vectors: NDArray[Any], axes: NDArray[np.float32]) -> Signs:
    signs = np.empty((WORDS, len(vectors)), np.uint64)
    for start in range(0, len(vectors), CHUNK_ROWS):
        chunk = slice(start, start + CHUNK_ROWS)
        above = vectors[chunk].astype(np.float32) @ axes[: vectors.shape[1]] > 0
        signs[:, chunk] = np.packbits(above, axis=1).view(np.uint64).T
    return signs


def bounds_to(target: NDArray[Any], signs: Signs, axes: NDArray[np.float32], length: int) -> Bounds:
    """For a cost that is the squared distance between vectors of about this length."""
    wanted = signs_of(target[None], axes).ravel()
    return Bounds(_differing(signs, wanted), partial(_highest, length))


def _highest(length: int, squared_distance: float) -> float:
    chance = 2 * math.asin(min(1, math.sqrt(squared_distance) / (2 * length))) / math.pi
    return BITS * chance + SPREADS * math.sqrt(BITS * chance * (1 - chance)) + 0.5


@njit(nogil=True, cache=True)
def _differing(signs: Signs, wanted: NDArray[np.uint64]) -> NDArray[np.uint8]:
    counts = np.empty(signs.shape[1], np.uint8)
    for row in range(len(counts)):
        count = 0
        for word in range(WORDS):
            count += count_ones(signs[word, row] ^ wanted[word])
        counts[row] = min(count, HOPELESS - 1)
    return counts
