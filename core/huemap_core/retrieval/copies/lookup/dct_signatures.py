"""File a DCT signature like one more keypoint, whose code is a hash of its cell in a grid."""

import itertools

import numpy as np
from numpy.typing import NDArray

from huemap_core.features.keypoints.dct_signature import MEANS, WIDTH

Signatures = NDArray[np.int8]

FILED = 8  # of a DCT signature's numbers
# What hard compression may change, in grey levels. It rounds means most coarsely.
SLACK = np.array([3] * MEANS + [1] * (WIDTH - MEANS))
_CELL = 8 * SLACK[:FILED]
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing
_CORNERS = np.array(list(itertools.product((-1, 1), repeat=FILED))) * SLACK[:FILED]


def codes_of(dct_signatures: NDArray[np.integer]) -> NDArray[np.uint32]:
    """(n,); 0 for a flat picture."""
    cells = np.ascontiguousarray((dct_signatures[:, :FILED] + _CELL // 2) // _CELL, np.int8)
    hashes = (cells.view(np.uint64)[:, 0] + 1) * _MIXER >> 32
    return np.asarray(hashes * dct_signatures.any(axis=1), np.uint32)


def codes_near(dct_signature: Signatures) -> NDArray[np.uint32]:
    """The codes that a recompressed copy may have."""
    return np.unique(codes_of(dct_signature[:FILED] + _CORNERS))


def are_near(dct_signatures: Signatures, dct_signature: Signatures) -> NDArray[np.bool_]:
    gaps = np.abs(dct_signatures.astype(np.int16) - dct_signature)
    return np.asarray((gaps <= SLACK).all(axis=1) & dct_signatures.any(axis=1))
