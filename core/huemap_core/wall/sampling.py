"""Chooses the photos of a wall that cannot hold them all."""

import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Rows

# 2⁶⁴ over the golden ratio: its multiples spread evenly over the range of a hash.
_GOLDEN_STEP = np.uint64(0x9E3779B97F4A7C15)


def fair_sample(hashes: NDArray[np.uint64], count: int) -> Rows:
    """Return the positions of up to `count` photos, given their pictures' hashes.

    Those with the lowest hashes are taken, so the sample hardly changes as more photos come. The
    files of one picture are spread out first, or else all or none of them would be taken.
    """
    order = np.argsort(hashes, kind="stable")
    ordered = hashes[order]
    repeats = np.arange(len(order)) - np.searchsorted(ordered, ordered)
    return order[np.argsort(ordered + repeats.astype(np.uint64) * _GOLDEN_STEP)[:count]]
