"""The scans, the bounds that spare them rows, and the heap in which each keeps its best.

They share a file because numba's cache misses edits to a callee in another. Both scans are exact:
they pass over a row only once part of its cost already exceeds that of the worst row kept.
"""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from huemap_core.features.palette import BLUE_YELLOW, GREEN_RED, SWATCHES
from huemap_core.retrieval.colour_terms import FADED, MISSING_BELOW, MISSING_WEIGHT, RIVALS
from huemap_core.retrieval.sieve.sifting import HOPELESS

Rows = NDArray[np.int64]
Floats = NDArray[np.float32]
Bytes = NDArray[np.uint8]
Ties = NDArray[np.uint64]
Among = NDArray[np.uint64]
f32, u64 = np.float32, np.uint64

ABSENT = 1e9  # the cost of a row that is no match at all
BLOCK = 512  # rows that pass through one colour after another while they are in the cache
BOUND_BLOCK = 4096  # a page of each cell
_TRACE = f32(1e-6)  # of a colour: as good as none
_ROUNDING = 1.0001  # keeps a bound a bound, whatever the order of its sum
_SIMD = {"reassoc", "contract", "nsz", "nnan"}  # lets sums be vectorised, but approximates nothing


@njit(inline="always")
def _worse(ties: Ties, row: Any, cost: Any, other_row: Any, other_cost: Any) -> Any:
    return cost > other_cost or (cost == other_cost and ties[row] > ties[other_row])


@njit
def _offer(rows: Rows, costs: Floats, ties: Ties, row: Any, cost: Any) -> None:
    """Put a row in place of the worst in a heap, which is its root, unless it is worse still."""
    if _worse(ties, row, cost, rows[0], costs[0]):
        return
    at, size = 0, len(rows)
    while 2 * at + 1 < size:
        left, right = 2 * at + 1, min(2 * at + 2, size - 1)
        child = left + _worse(ties, rows[right], costs[right], rows[left], costs[left])
        if not _worse(ties, rows[child], costs[child], row, cost):
            break
        rows[at], costs[at] = rows[child], costs[child]
        at = child
    rows[at], costs[at] = row, cost


@njit(nogil=True, cache=True)
def scan_nearest(
    vectors: NDArray[Any],
    target: NDArray[np.int16],
    among: Among,
    ties: Ties,
    rows: Rows,
    costs: Floats,
) -> None:
    """Fill the heap with the rows of (n, width) bytes that have the least ‖vector − target‖²."""
    for row in among:
        total = np.int32(0)
        for i in range(vectors.shape[1]):
            step = np.int16(np.int16(vectors[row, i]) - target[i])
            total = np.int32(total + np.int32(step) * np.int32(step))
        if f32(total) <= costs[0]:
            _offer(rows, costs, ties, np.int64(row), f32(total))


@njit(inline="always", fastmath=_SIMD, error_model="numpy")
def _share(byte: Any) -> Any:
    return f32(byte) * f32(byte) * f32(1 / 255**2)


@njit(inline="always", fastmath=_SIMD, error_model="numpy")
def _reach(term: Any, dl: Any, da: Any, db: Any) -> Any:
    """u = ‖M d‖² for an offset d from a region's centre; 1 at its edge."""
    along_l = term.l * dl
    along_c, along_h = term.ca * da + term.cb * db, term.ha * da + term.hb * db
    return along_l * along_l + along_c * along_c + along_h * along_h


@njit(inline="always", fastmath=_SIMD, error_model="numpy")
def _towards_rival(term: Any, k: int, dl: Any, da: Any, db: Any) -> Any:
    """1 for an offset that is halfway to another region."""
    return term.rivals[0, k] * dl + term.rivals[1, k] * da + term.rivals[2, k] * db


@njit(fastmath=_SIMD, error_model="numpy")
def _is_own(term: Any, dl: Any, da: Any, db: Any, rivals: int) -> Any:
    """1, or 0 for an offset that is nearer to one of the first `rivals` other regions.

    Left for LLVM to inline: when numba does, the caller's loop is no longer one vector operation.
    """
    own = True
    for k in range(rivals):
        own &= _towards_rival(term, k, dl, da, db) < 1
    return f32(own)


@njit(inline="always", fastmath=_SIMD, error_model="numpy")
def _nearness(reach: Any) -> Any:
    """1 − u / FADED, and how much a swatch there counts: fully up to u = 1, not past FADED."""
    nearness = max(f32(0), f32(1) - reach * f32(1 / FADED))
    return nearness, min(f32(1), nearness * f32(FADED / (FADED - 1)))


@njit(inline="always", fastmath=_SIMD, error_model="numpy")
def _gather(palettes: Bytes, row: Any, term: Any, rivals: int) -> Any:
    """How much of a region a palette has, and the offset of that colour from the centre.

    The offset is a mean that weighs shares by nearness⁸, so a second colour nearby hardly pulls it.
    """
    amount = pull = sum_l = sum_a = sum_b = f32(0)
    for i in range(SWATCHES):
        dl = f32(palettes[row, i]) - term.centre[0]
        da = f32(palettes[row, GREEN_RED + i]) - term.centre[1]
        db = f32(palettes[row, BLUE_YELLOW + i]) - term.centre[2]
        share = _share(palettes[row, term.place + u64(i)]) * _is_own(term, dl, da, db, rivals)
        nearness, counted = _nearness(_reach(term, dl, da, db))
        amount += share * counted
        weight = share * nearness**8
        pull += weight
        sum_l += weight * dl
        sum_a += weight * da
        sum_b += weight * db
    scale = f32(1) / max(pull, f32(1e-30))
    return amount, sum_l * scale, sum_a * scale, sum_b * scale


@njit(inline="always", fastmath=_SIMD, error_model="numpy")
def _amount_cost(term: Any, amount: Any) -> Any:
    """Least at the wanted amount. Too much costs only for a share, as much as too little."""
    if term.is_share:
        missing = f32(1) - (amount + _TRACE) / (f32(MISSING_BELOW) * term.wanted + _TRACE)
        cost = term.weight * abs(amount - term.wanted) + f32(MISSING_WEIGHT) * max(f32(0), missing)
    else:
        cost = term.weight * max(f32(0), np.sqrt(term.wanted / (amount + _TRACE)) - f32(1))
    return cost + f32(ABSENT) * f32(amount < term.least)


@njit(inline="always", fastmath=_SIMD, error_model="numpy")
def _region_cost(palettes: Bytes, row: Any, term: Any) -> Any:
    """The cost of the amount, plus exactness × the radii from the centre to the mean colour."""
    amount, dl, da, db = _gather(palettes, row, term, RIVALS)
    reach = _reach(term, dl, da, db) if amount > _TRACE else f32(FADED)
    return _amount_cost(term, amount) + term.exactness * np.sqrt(reach)


@njit(cache=True, fastmath=_SIMD, error_model="numpy")
def measure_regions(palettes: Bytes, terms: NDArray[Any], found: Floats) -> None:
    """Fill (terms, 4) with what `_gather` finds in the first palette."""
    for t in range(len(terms)):
        found[t, 0], found[t, 1], found[t, 2], found[t, 3] = _gather(palettes, 0, terms[t], RIVALS)


@njit(inline="always")
def _keep(alive: Any, spent: Floats, ahead: Floats, count: Any, to_beat: Any) -> Any:
    """Close up the rows whose cost so far, with what surely lies ahead, could still win."""
    kept = u64(0)
    for i in range(count):
        is_hopeful = spent[i] + ahead[i] <= to_beat
        alive[kept], spent[kept] = alive[i], spent[i]
        kept += u64(is_hopeful)
    return kept


@njit(nogil=True, cache=True, fastmath=_SIMD, error_model="numpy")
def scan_colours(
    shares: Bytes,
    palettes: Bytes,
    terms: NDArray[Any],
    among: Among,
    ties: Ties,
    rows: Rows,
    costs: Floats,
) -> None:
    """Fill the heap with the rows that have the least Σ over terms of amount cost + offset cost.

    For each term, a quick pass bounds the cost from the most that a row can have of the colour.
    """
    alive, spent, ahead = np.empty(BLOCK, u64), np.empty(BLOCK, f32), np.empty(BLOCK, f32)
    for start in range(0, len(among), BLOCK):
        to_beat = min(costs[0], f32(ABSENT / 2))
        block = among[start : start + BLOCK]
        count = u64(len(block))
        for i in range(count):
            alive[i], spent[i] = block[i], 0
        for term in terms:
            if term.is_region:
                for i in range(count):
                    ahead[i] = _gather(palettes, alive[i], term, 0)[0]
            else:
                for i in range(count):
                    ahead[i] = _share(shares[alive[i], term.place])
            for i in range(count):
                ahead[i] = _amount_cost(term, min(ahead[i] * f32(_ROUNDING), term.wanted))
            count = _keep(alive, spent, ahead, count, to_beat)
            for i in range(count):
                if term.is_region:
                    spent[i] += _region_cost(palettes, alive[i], term)
                else:
                    spent[i] += _amount_cost(term, _share(shares[alive[i], term.place]))
        for i in range(count):
            if spent[i] <= to_beat:
                _offer(rows, costs, ties, np.int64(alive[i]), spent[i])


@njit(nogil=True, cache=True, fastmath=_SIMD, error_model="numpy")
def weigh_cells(
    spots: Floats, radius: float, cell_of_spot: Bytes, terms: NDArray[Any], weights: Floats
) -> None:
    """Fill (terms, cells) with the most that a swatch of each cell can count for a region.

    A swatch lies within `radius`, along each axis, of one of its cell's (3, n) spots.
    """
    counted, r = np.empty(len(cell_of_spot), f32), f32(radius)
    for t, term in enumerate(terms):
        if term.is_region:
            slack = np.sqrt(max(_reach(term, r, r, r), _reach(term, r, r, -r)))
            leeway = np.empty(RIVALS, f32)
            for k in range(RIVALS):
                leeway[k] = r * (
                    abs(term.rivals[0, k]) + abs(term.rivals[1, k]) + abs(term.rivals[2, k])
                )
            for i in range(len(counted)):
                dl, da = spots[0, i] - term.centre[0], spots[1, i] - term.centre[1]
                db = spots[2, i] - term.centre[2]
                radii = max(f32(0), np.sqrt(_reach(term, dl, da, db)) - slack)
                counted[i] = _nearness(radii * radii)[1]
                for k in range(RIVALS):
                    counted[i] *= f32(_towards_rival(term, k, dl, da, db) < f32(1) + leeway[k])
            for i, cell in enumerate(cell_of_spot):
                if counted[i] > weights[t, cell]:
                    weights[t, cell] = counted[i]


@njit(cache=True, inline="always", fastmath=_SIMD, error_model="numpy")
def gap_of(cost: Any) -> Any:
    """A cost as a byte that never falls as it rises."""
    within = f32(HOPELESS - 1) * (f32(1) - f32(1) / (f32(1) + cost))
    return np.uint8(np.int32(within if cost <= f32(ABSENT / 2) else f32(HOPELESS)))


@njit(nogil=True, cache=True, fastmath=_SIMD, error_model="numpy")
def bound_colours(amounts: Bytes, weights: Floats, terms: NDArray[Any]) -> Bytes:
    """For each row of (cells, rows) amounts, the gap of the least cost that they leave possible."""
    gaps = np.empty(amounts.shape[1], np.uint8)
    most, least_cost = np.empty(BOUND_BLOCK, f32), np.empty(BOUND_BLOCK, f32)
    for start in range(0, len(gaps), BOUND_BLOCK):
        block = gaps[start : start + BOUND_BLOCK]
        least_cost[:] = 0
        for t, term in enumerate(terms):
            most[:] = 0
            for cell, weight in enumerate(weights[t]):
                if weight:
                    column = amounts[cell, start : start + BOUND_BLOCK]
                    for i in range(len(block)):
                        most[i] += weight * _share(column[i])
            enough = term.wanted if term.is_region else f32(1)  # a name's amount is known exactly
            if_none = term.exactness * f32(FADED**0.5)
            for i in range(len(block)):
                least_cost[i] += _amount_cost(term, min(most[i], enough)) + if_none * f32(
                    most[i] == 0
                )
        for i in range(len(block)):
            block[i] = gap_of(least_cost[i] * f32(1 / _ROUNDING))
    return gaps
