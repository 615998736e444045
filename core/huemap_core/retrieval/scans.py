"""The scans over every row, and the heap in which each keeps its best.

They share a file because numba's cache misses edits to a callee in another.
"""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from huemap_core.features.palette import AREA, BLUE_YELLOW, GREEN_RED, SUBJECT, SWATCHES

Rows = NDArray[np.int64]
Floats = NDArray[np.float32]
Ties = NDArray[np.uint64]
f32 = np.float32

TERM = np.dtype(
    [
        ("column", np.int32),  # in `colour_shares`, or -1 for a region of Lab
        ("share", f32),  # of the area, or -1 for "present in the subject"
        ("weight", f32),  # of an error in the amount
        ("exactness", f32),  # weight of the offset from the centre
        ("centre", f32, 3),  # in Lab bytes
        ("axes", f32, 6),  # upper triangle of M: u = ‖M (x − centre)‖² is 1 at the region's edge
    ]
)
FADED = 3.0  # u at which a colour stops counting
LEAST_PRESENT = 0.004  # less of the subject than this, and a colour is plainly absent
LEAST_COVERED = 0.2  # likewise, of the area that the query asks for
ABSENT = 1e9
_PER_BYTE_SQUARED = 1 / 255**2


@njit(cache=True)
def _sift(rows: Rows, costs: Floats, ties: Ties, size: int, row: int, cost: float) -> None:
    """Put a row in place of the root of a heap whose root is its worst entry."""
    at = 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        other = min(child + 1, size - 1)
        if (costs[other], ties[rows[other]]) > (costs[child], ties[rows[child]]):
            child = other
        if (costs[child], ties[rows[child]]) <= (cost, ties[row]):
            break
        rows[at], costs[at] = rows[child], costs[child]
        at = child
    rows[at], costs[at] = row, cost


@njit(cache=True)
def _offer(rows: Rows, costs: Floats, ties: Ties, row: int, cost: float) -> Any:
    """Keep a row if it beats the worst that is kept. Returns the cost to beat from now on."""
    if (cost, ties[row]) < (costs[0], ties[rows[0]]):
        _sift(rows, costs, ties, len(rows), row, cost)
    return costs[0]


@njit(cache=True)
def _best_first(rows: Rows, costs: Floats, ties: Ties) -> tuple[Rows, Floats]:
    """Heapsort, dropping the places that were never filled."""
    kept = 0
    for size in range(len(rows) - 1, -1, -1):
        worst_row, worst = rows[0], costs[0]
        _sift(rows, costs, ties, size, rows[size], costs[size])
        rows[size], costs[size] = worst_row, worst
        kept += worst < ABSENT
    return rows[:kept], costs[:kept]


@njit(nogil=True, cache=True)
def scan_nearest(
    vectors: NDArray[Any], target: NDArray[np.int16], allowed: NDArray[np.bool_], ties: Ties,
    limit: int,
) -> tuple[Rows, Floats]:  # fmt: skip
    """The allowed rows of (n, width) bytes with the least ‖vector − target‖², and those costs."""
    rows = np.zeros(min(limit, len(allowed)), np.int64)
    costs = np.full(len(rows), ABSENT, f32)
    to_beat = f32(ABSENT)
    for row in range(len(allowed) if limit else 0):
        if allowed[row]:
            total = np.int32(0)
            for i in range(vectors.shape[1]):
                step = np.int16(np.int16(vectors[row, i]) - target[i])
                total = np.int32(total + np.int32(step) * np.int32(step))
            if f32(total) <= to_beat:
                to_beat = _offer(rows, costs, ties, row, f32(total))
    return _best_first(rows, costs, ties)


@njit(cache=True, fastmath=True, inline="always")
def _reach(term: Any, lightness: Any, a: Any, b: Any) -> Any:
    """u = ‖M (x − centre)‖² of a colour in Lab bytes."""
    m = term.axes
    dl, da, db = f32(lightness) - term.centre[0], f32(a) - term.centre[1], f32(b) - term.centre[2]
    x, y, z = m[0] * dl + m[1] * da + m[2] * db, m[3] * da + m[4] * db, m[5] * db
    return x * x + y * y + z * z


@njit(cache=True, fastmath=True, inline="always")
def _counted(reach: Any, root_share: Any) -> Any:
    """A swatch's share: in full where u ≤ 1, fading to nothing at u = FADED."""
    membership = min(f32(1), max(f32(0), (f32(FADED) - reach) * f32(1 / (FADED - 1))))
    return membership * f32(root_share) * f32(root_share) * f32(_PER_BYTE_SQUARED)


@njit(cache=True, fastmath=True, error_model="numpy", inline="always")
def _shortfall(term: Any, amount: Any) -> Any:
    """The cost of having too little of a colour. It never rises with the amount."""
    if term.share >= 0:
        return term.weight * max(f32(0), term.share - amount)
    if amount < f32(LEAST_PRESENT):
        return f32(ABSENT)
    return term.weight * max(f32(0), np.sqrt(-term.share / amount) - f32(1))


@njit(cache=True, fastmath=True, error_model="numpy")
def measure_regions(palette: NDArray[np.uint8], terms: NDArray[Any], found: Floats) -> None:
    """Give each swatch to its nearest region. Fills (terms, 4): Σ share × (L, a, b, 1)."""
    found[:] = 0
    for i in range(SWATCHES):
        lightness, a, b = palette[i], palette[GREEN_RED + i], palette[BLUE_YELLOW + i]
        nearest, least = -1, f32(FADED)
        for t in range(len(terms)):
            reach = _reach(terms[t], lightness, a, b)
            if terms[t].column < 0 and reach < least:
                nearest, least = t, reach
        if nearest >= 0:
            share = _counted(least, palette[(AREA if terms[nearest].share >= 0 else SUBJECT) + i])
            found[nearest, 0] += share * lightness
            found[nearest, 1] += share * a
            found[nearest, 2] += share * b
            found[nearest, 3] += share


@njit(cache=True, fastmath=True, error_model="numpy")
def _colour_cost(
    shares: NDArray[np.uint8], palette: NDArray[np.uint8], terms: NDArray[Any], found: Floats
) -> Any:
    """Σ over terms of the shortfall, the excess over a share, and the mean colour's offset."""
    measure_regions(palette, terms, found)
    cost = wanted = covered = f32(0)
    for t in range(len(terms)):
        term, amount = terms[t], found[t, 3]
        if term.column >= 0:
            amount = _counted(f32(0), shares[term.column])
        elif amount > 0:
            reach = _reach(term, found[t, 0] / amount, found[t, 1] / amount, found[t, 2] / amount)
            cost += term.exactness * np.sqrt(reach)
        else:
            cost += term.exactness * f32(FADED**0.5)
        cost += _shortfall(term, amount)
        if term.share >= 0:
            cost += term.weight * max(f32(0), amount - term.share)
            wanted += term.share
            covered += min(amount, term.share)
    return cost if covered >= f32(LEAST_COVERED) * wanted else f32(ABSENT)


@njit(nogil=True, cache=True, fastmath=True, error_model="numpy")
def scan_colours(
    shares: NDArray[np.uint8], palettes: NDArray[np.uint8], terms: NDArray[Any],
    allowed: NDArray[np.bool_], ties: Ties, limit: int,
) -> tuple[Rows, Floats]:  # fmt: skip
    """The allowed rows with the least `_colour_cost`, and those costs."""
    rows = np.zeros(min(limit, len(allowed)), np.int64)
    costs = np.full(len(rows), ABSENT, f32)
    found = np.empty((len(terms), 4), f32)
    to_beat = f32(ABSENT)
    for row in range(len(allowed) if limit else 0):
        if allowed[row]:
            cost = _colour_cost(shares[row], palettes[row], terms, found)
            if cost <= to_beat and cost < ABSENT:
                to_beat = _offer(rows, costs, ties, row, cost)
    return _best_first(rows, costs, ties)
