"""Palettes laid out so that one instruction takes a swatch of many rows, in small whole numbers.

Each rounding errs towards more of a colour. So the pass gives the most that a row can have of it,
and the least that the row can cost: a search by colour stays exact.
"""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from huemap_core.arrays import Bytes
from huemap_core.features.lab import LAB_STEP
from huemap_core.features.palette import AREA, BLUE_YELLOW, GREEN_RED, SWATCHES, WIDTH
from huemap_core.retrieval.candidates import Bounds
from huemap_core.retrieval.colour_terms import FADED
from huemap_core.retrieval.instructions import CACHE_LINE, prefetch

# numba's cache misses edits to these: touch this file too.
from huemap_core.retrieval.scans import ABSENT, HOPELESS, SIMD, amount_cost, share_of

f32, u16 = np.float32, np.uint16

TILE = 512  # rows
WHOLE = 235  # a share of 1. Sixteen shares, each rounded up, still add up to a byte
MARGIN = 1.2  # ΔE: what rounding a swatch and a centre can take off their distance
_COST_ROUNDING = 1e-4

# The smallest ball that holds a region. A swatch at a squared distance q counts at most
# min(far − q, full) >> shift, in units of `unit`. A plain name has none.
_BALL = np.dtype(
    [("centre", u16, 3), ("far", u16), ("full", u16), ("shift", u16), ("unit", f32)], align=True
)


def tiles_of(palettes: Bytes) -> Bytes:
    """(n × TILE, WIDTH) -> (n, WIDTH, TILE), with L in ΔE and shares as parts of WHOLE."""
    tiles = np.ascontiguousarray(palettes.reshape(-1, TILE, WIDTH).swapaxes(1, 2))
    levels = np.arange(256)
    lightness = np.rint(levels * LAB_STEP[0]).astype(np.uint8)
    shares = np.ceil(WHOLE * (levels / 255) ** 2).astype(np.uint8)
    for tile in tiles:
        tile[:GREEN_RED], tile[AREA:] = lightness.take(tile[:GREEN_RED]), shares.take(tile[AREA:])
    return tiles


def bounds_to(terms: NDArray[Any], shares: Bytes, tiles: Bytes) -> Bounds:
    """`shares` is the colour shares, as (width, rows)."""
    balls = np.array([_ball_around(term) for term in terms], _BALL)
    return Bounds(_least_costs(shares, tiles, terms, balls), _highest)


def _ball_around(term: Any) -> tuple[Any, ...]:
    if not term["is_region"]:
        return 0, 0, 0, 0, 0
    chroma, hue = np.hypot(term["ca"], term["cb"]), np.hypot(term["ha"], term["hb"])
    radius = 1 / float(min(term["l"] / LAB_STEP[0], chroma, hue))
    faded = FADED**0.5 * radius
    # What a swatch counts is concave in q, so its tangent at the far end lies above it.
    full = (FADED - 1) * radius**2 * (faded + MARGIN) / faded
    shift = max(0, int(full).bit_length() - 7)
    step = 1 << shift
    far = np.ceil((faded + MARGIN) ** 2) + step
    return np.rint(term["centre"] * LAB_STEP), far, full + step, shift, step / full / WHOLE


def _highest(cost: float) -> float:
    return float(_bound_of(f32(min(cost, ABSENT / 2) + _COST_ROUNDING)))


@njit(cache=True, inline="always", fastmath=SIMD, error_model="numpy")
def _bound_of(cost: Any) -> Any:
    """A cost as a byte that never falls as it rises."""
    within = f32(HOPELESS - 1) * (f32(1) - f32(1) / (f32(1) + cost))
    return np.uint8(np.int32(within if cost <= f32(ABSENT / 2) else f32(HOPELESS)))


@njit(inline="always")
def _add_up(tiles: Bytes, tile: int, place: Any, ball: Any, sums: NDArray[np.uint16]) -> None:
    """A distance that overflows its 16 bits comes out too near, which is safe."""
    lightness, a, b = ball.centre[0], ball.centre[1], ball.centre[2]
    far, full, shift = ball.far, ball.full, ball.shift & 7
    sums[:] = 0
    for i in range(SWATCHES):
        share_at = np.uint64(place + i)
        for plane in (0, GREEN_RED, BLUE_YELLOW, np.int64(place)):
            ahead = tiles.ctypes.data + np.uint64(((tile + 1) * WIDTH + plane + i) * TILE)
            for line in range(0, TILE, CACHE_LINE):
                prefetch(ahead + np.uint64(line))
        for row in range(TILE):
            dl = u16(u16(tiles[tile, i, row]) - lightness)
            da = u16(u16(tiles[tile, GREEN_RED + i, row]) - a)
            db = u16(u16(tiles[tile, BLUE_YELLOW + i, row]) - b)
            square = u16(u16(dl * dl) + u16(da * da) + u16(db * db))
            counted = u16(min(u16(far - min(square, far)), full) >> shift)
            sums[row] = u16(sums[row] + u16(counted * u16(tiles[tile, share_at, row])))


@njit(nogil=True, cache=True, fastmath=SIMD, error_model="numpy")
def _least_costs(shares: Bytes, tiles: Bytes, terms: NDArray[Any], balls: NDArray[Any]) -> Bytes:
    """(rows,) as bounds."""
    bounds = np.empty((len(tiles), TILE), np.uint8)
    sums, costs = np.empty(TILE, u16), np.empty(TILE, f32)
    for tile in range(len(tiles)):
        costs[:] = 0
        for t, term in enumerate(terms):
            if term.is_region:
                _add_up(tiles, tile, term.place, balls[t], sums)
                unit, if_none = balls[t].unit, term.exactness * f32(FADED**0.5)
                for row in range(TILE):
                    most = min(f32(sums[row]) * unit, term.wanted)
                    costs[row] += amount_cost(term, most) + if_none * f32(sums[row] == 0)
            else:
                named = shares[term.place, tile * TILE :]
                for row in range(TILE):
                    costs[row] += amount_cost(term, share_of(named[row]))
        for row in range(TILE):
            bounds[tile, row] = _bound_of(costs[row])
    return bounds.ravel()
