"""A picture's sixteen main colours, with how much of its area and of its subject each covers."""

import numpy as np
from numpy.typing import NDArray

from huemap_core.features.canvas import SAMPLES, Canvas
from huemap_core.features.lab import LAB_STEP, LAB_ZERO, to_bytes

SWATCHES = 16
# The vector is five planes of SWATCHES bytes, so that a scan handles all swatches at once.
PLANES = 5
LIGHTNESS, GREEN_RED, BLUE_YELLOW, AREA, SUBJECT = range(0, PLANES * SWATCHES, SWATCHES)
WIDTH = PLANES * SWATCHES


def compute(canvas: Canvas) -> NDArray[np.uint8]:
    """(WIDTH,): planes of L, a and b bytes, 255 √(share of area) and 255 √(share of subject)."""
    cells = canvas.sample_cells
    counts = np.bincount(cells)
    used = np.flatnonzero(counts)
    sums = [np.bincount(cells, each)[used] for each in (*canvas.sample_lab, canvas.subject)]
    totals = np.stack([*sums[:3], counts[used], sums[3]])  # (PLANES, cells)
    if len(used) > SWATCHES:
        totals = totals @ group_colours(totals[:3] / totals[3], totals[3], SWATCHES)
        totals = totals[:, totals[3] > 0]

    planes = np.zeros((PLANES, SWATCHES))
    planes[:3, : totals.shape[1]] = totals[:3] / totals[3] / LAB_STEP[:, None] + LAB_ZERO[:, None]
    totals[3] /= SAMPLES
    planes[3:, : totals.shape[1]] = 255 * np.sqrt(totals[3:])
    return to_bytes(planes.ravel())


def group_colours(
    lab: NDArray[np.float64], weights: NDArray[np.float64], groups: int
) -> NDArray[np.float64]:
    """(n, groups) of 0 and 1: which group each of (3, n) colours joins, heaviest leader first.

    Leaders are the colours that would cost most to merge into a heavier one, weight × ΔE², so a
    small accent keeps a group of its own. Every other colour joins the nearest leader.
    """
    squares = (lab * lab).sum(0)
    distances = squares[:, None] + squares - 2 * lab.T @ lab
    rank = weights - np.arange(len(weights)) * 1e-9  # no two equal
    to_heavier = np.where(rank > rank[:, None], distances, np.inf).min(1)
    leaders = np.argsort(-weights * to_heavier, kind="stable")[:groups]
    return np.asarray(np.eye(groups)[distances[:, leaders].argmin(1)], np.float64)


def unpack(vector: NDArray[np.uint8]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The swatches in use: (n, 3) Lab and (n,) shares of the area."""
    planes = vector.reshape(PLANES, SWATCHES).astype(np.float64)
    planes = planes[:, planes[3] > 0]
    return (planes[:3].T - LAB_ZERO) * LAB_STEP, (planes[3] / 255) ** 2
