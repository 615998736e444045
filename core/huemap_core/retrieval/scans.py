"""The scans over the rows of a library, and the heap in which each keeps its best.

They share a file because numba's cache misses edits to a callee in another. Both scans are exact:
they pass over a row only once part of its cost already exceeds that of the worst row kept.
"""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from huemap_core.arrays import Bytes, Floats, Mask, Rows
from huemap_core.features.palette import BLUE_YELLOW, GREEN_RED, SWATCHES
from huemap_core.retrieval.colour_terms import FADED, MISSING_BELOW, MISSING_WEIGHT, RIVALS
from huemap_core.retrieval.instructions import prefetch

HashPrefixes = NDArray[np.uint64]
Among = NDArray[np.uint64]
f32, u64 = np.float32, np.uint64

ABSENT = 1e9  # the cost of a row that is no match at all
HOPELESS = 255  # the bound that a prefilter gives such a row
BLOCK = 512  # rows that pass through one colour after another while they are in the cache
AHEAD = 24  # rows that are being fetched while one is scanned
_TRACE = f32(1e-6)  # of a colour: as good as none
_ROUNDING = 1.0001  # keeps a bound a bound, whatever the order of its sum
SIMD = {"reassoc", "contract", "nsz", "nnan"}  # lets sums be vectorised, but approximates nothing

# LLVM does the inlining. numba's own takes far longer, and the first search waits for it.
_inlined = njit(forceinline=True, fastmath=SIMD, error_model="numpy")


@_inlined
def _worse(hash_prefix: HashPrefixes, row: Any, cost: Any, other_row: Any, other_cost: Any) -> Any:
    return cost > other_cost or (cost == other_cost and hash_prefix[row] > hash_prefix[other_row])


@njit
def _offer(rows: Rows, costs: Floats, hash_prefix: HashPrefixes, row: Any, cost: Any) -> None:
    """Put a row in place of the worst in a heap, which is its root, unless it is worse still."""
    if _worse(hash_prefix, row, cost, rows[0], costs[0]):
        return
    at, size = 0, len(rows)
    while 2 * at + 1 < size:
        left, right = 2 * at + 1, min(2 * at + 2, size - 1)
        child = left + _worse(hash_prefix, rows[right], costs[right], rows[left], costs[left])
        if not _worse(hash_prefix, rows[child], costs[child], row, cost):
            break
        rows[at], costs[at] = rows[child], costs[child]
        at = child
    rows[at], costs[at] = row, cost


@_inlined
def _fetch(column: NDArray[Any], among: Among, at: Any) -> None:
    """Rows far apart would each wait for memory in turn."""
    start = column.ctypes.data + among[min(at, len(among) - 1)] * u64(column.shape[1])
    prefetch(start)
    prefetch(start + u64(column.shape[1] - 1))


@njit(nogil=True, cache=True)
def scan_nearest(
    vectors: NDArray[Any],
    target: NDArray[np.int16],
    among: Among,
    hash_prefix: HashPrefixes,
    rows: Rows,
    costs: Floats,
) -> None:
    """Fill the heap with the rows of (n, width) bytes that have the least ‖vector − target‖²."""
    for at, row in enumerate(among):
        _fetch(vectors, among, at + AHEAD)
        total = np.int32(0)
        for i in range(vectors.shape[1]):
            step = np.int16(np.int16(vectors[row, i]) - target[i])
            total = np.int32(total + np.int32(step) * np.int32(step))
        if f32(total) <= costs[0]:
            _offer(rows, costs, hash_prefix, np.int64(row), f32(total))


@_inlined
def share_of(byte: Any) -> Any:
    return f32(byte) * f32(byte) * f32(1 / 255**2)


@_inlined
def _reach(term: Any, dl: Any, da: Any, db: Any) -> Any:
    """u = ‖M d‖² for an offset d from a region's centre; 1 at its edge."""
    along_l = term.l * dl
    along_c, along_h = term.ca * da + term.cb * db, term.ha * da + term.hb * db
    return along_l * along_l + along_c * along_c + along_h * along_h


@_inlined
def _is_own(term: Any, dl: Any, da: Any, db: Any, rivals: int) -> Any:
    """1, or 0 for an offset that is nearer to one of the first `rivals` other regions."""
    own = True
    for k in range(rivals):
        own &= term.rivals[0, k] * dl + term.rivals[1, k] * da + term.rivals[2, k] * db < 1
    return f32(own)


@_inlined
def _gather(palettes: Bytes, row: Any, term: Any, rivals: int) -> Any:
    """How much of a region a palette has, and the offset of that colour from the centre.

    A swatch's share counts in full up to u = 1 and fades out at FADED. The offset is a mean that
    weighs shares by (1 − u / FADED)⁸, so that a second colour nearby hardly pulls it.
    """
    amount = pull = sum_l = sum_a = sum_b = f32(0)
    for i in range(SWATCHES):
        dl = f32(palettes[row, i]) - term.centre[0]
        da = f32(palettes[row, GREEN_RED + i]) - term.centre[1]
        db = f32(palettes[row, BLUE_YELLOW + i]) - term.centre[2]
        share = share_of(palettes[row, term.place + u64(i)]) * _is_own(term, dl, da, db, rivals)
        nearness = max(f32(0), f32(1) - _reach(term, dl, da, db) * f32(1 / FADED))
        amount += share * min(f32(1), nearness * f32(FADED / (FADED - 1)))
        weight = share * nearness**8
        pull += weight
        sum_l += weight * dl
        sum_a += weight * da
        sum_b += weight * db
    scale = f32(1) / max(pull, f32(1e-30))
    return amount, sum_l * scale, sum_a * scale, sum_b * scale


@_inlined
def amount_cost(term: Any, amount: Any) -> Any:
    """Least at the wanted amount. Too much costs only for a share, as much as too little."""
    if term.is_share:
        missing = f32(1) - (amount + _TRACE) / (f32(MISSING_BELOW) * term.wanted + _TRACE)
        cost = term.weight * abs(amount - term.wanted) + f32(MISSING_WEIGHT) * max(f32(0), missing)
    else:
        cost = term.weight * max(f32(0), np.sqrt(term.wanted / (amount + _TRACE)) - f32(1))
    return cost + f32(ABSENT) * f32(amount < term.least)


@_inlined
def _region_cost(palettes: Bytes, row: Any, term: Any) -> Any:
    """The cost of the amount, plus exactness × the radii from the centre to the mean colour."""
    amount, dl, da, db = _gather(palettes, row, term, RIVALS)
    reach = _reach(term, dl, da, db) if amount > _TRACE else f32(FADED)
    return amount_cost(term, amount) + term.exactness * np.sqrt(reach)


@njit(cache=True, fastmath=SIMD, error_model="numpy")
def measure_regions(palettes: Bytes, terms: NDArray[Any], found: Floats) -> None:
    """Fill (terms, 4) with what `_gather` finds in the first palette."""
    for t in range(len(terms)):
        found[t, 0], found[t, 1], found[t, 2], found[t, 3] = _gather(palettes, 0, terms[t], RIVALS)


@_inlined
def _keep(alive: Any, spent: Floats, ahead: Floats, count: Any, to_beat: Any) -> Any:
    """Close up the rows whose cost so far, with what surely lies ahead, could still win."""
    kept = u64(0)
    for i in range(count):
        is_hopeful = spent[i] + ahead[i] <= to_beat
        alive[kept], spent[kept] = alive[i], spent[i]
        kept += u64(is_hopeful)
    return kept


@njit(nogil=True, cache=True, fastmath=SIMD, error_model="numpy")
def scan_colours(
    shares: Bytes,
    palettes: Bytes,
    terms: NDArray[Any],
    among: Among,
    hash_prefix: HashPrefixes,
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
            if block[-1] - block[0] > 2 * count:
                _fetch(palettes, block, np.int64(i))
        for term in terms:
            if term.is_region:
                for i in range(count):
                    ahead[i] = _gather(palettes, alive[i], term, 0)[0]
            else:
                for i in range(count):
                    ahead[i] = share_of(shares[alive[i], term.place])
            for i in range(count):
                ahead[i] = amount_cost(term, min(ahead[i] * f32(_ROUNDING), term.wanted))
            count = _keep(alive, spent, ahead, count, to_beat)
            for i in range(count):
                if term.is_region:
                    spent[i] += _region_cost(palettes, alive[i], term)
                else:
                    spent[i] += amount_cost(term, share_of(shares[alive[i], term.place]))
        for i in range(count):
            if spent[i] <= to_beat:
                _offer(rows, costs, hash_prefix, np.int64(alive[i]), spent[i])


@njit(nogil=True, cache=True, fastmath=SIMD, error_model="numpy")
def count_colours(
    shares: Bytes, palettes: Bytes, terms: NDArray[Any], allowed: Mask, bounds: Bytes, enough: int
) -> int:
    """Count the allowed rows that have the least amount of every term, up to `enough`."""
    alive, found = np.empty(BLOCK, u64), 0
    for start in range(0, len(allowed), BLOCK):
        count = u64(0)
        for row in range(u64(start), u64(min(start + BLOCK, len(allowed)))):
            alive[count] = row
            count += u64(allowed[row] & (row >= len(bounds) or bounds[row] != HOPELESS))
        for term in terms:
            if term.least > 0:
                kept = u64(0)
                for i in range(count):
                    alive[kept] = row = alive[i]
                    if term.is_region:
                        _fetch(palettes, alive[:count], np.int64(i) + AHEAD)
                        kept += u64(_gather(palettes, row, term, RIVALS)[0] >= term.least)
                    else:
                        kept += u64(share_of(shares[row, term.place]) >= term.least)
                count = kept
        found += int(count)
        if found >= enough:
            return enough
    return found
