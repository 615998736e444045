"""Filing a gist like one more keypoint: its code is a hash of the grid cell in which it lies."""

import itertools

import numpy as np
from numpy.typing import NDArray

from huemap_core.features.keypoints.gist import MEANS, WIDTH

Gists = NDArray[np.int8]

FILED = 8  # of a gist's numbers
# What hard compression may change, in grey levels. It rounds means most coarsely.
SLACK = np.array([3] * MEANS + [1] * (WIDTH - MEANS))
_CELL = 8 * SLACK[:FILED]
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing
_CORNERS = np.array(list(itertools.product((-1, 1), repeat=FILED))) * SLACK[:FILED]


def codes_of(gists: NDArray[np.integer]) -> NDArray[np.uint32]:
    """(n,); 0 for a flat picture."""
    cells = np.ascontiguousarray((gists[:, :FILED] + _CELL // 2) // _CELL, np.int8)
    hashes = (cells.view(np.uint64)[:, 0] + 1) * _MIXER >> 32
    return np.asarray(hashes * gists.any(axis=1), np.uint32)


def codes_near(gist: Gists) -> NDArray[np.uint32]:
    """The codes that a recompressed copy may have."""
    return np.unique(codes_of(gist[:FILED] + _CORNERS))


def are_near(gists: Gists, gist: Gists) -> NDArray[np.bool_]:
    gaps = np.abs(gists.astype(np.int16) - gist)
    return np.asarray((gaps <= SLACK).all(axis=1) & gists.any(axis=1))
