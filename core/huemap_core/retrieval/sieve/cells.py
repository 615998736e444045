"""Palettes as the amount of each of some cells of colour, stored cell by cell.

A search reads only the cells that its colours reach. Each counts as if all of it lay at the cell's
best spot, which gives the most that a row can have of a colour, and so the least that it can cost.
"""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numba import njit
from numpy.typing import NDArray

from huemap_core.features.lab import LAB_STEP
from huemap_core.features.palette import AREA, BLUE_YELLOW, GREEN_RED, SUBJECT, SWATCHES
from huemap_core.retrieval.scans import ABSENT, bound_colours, gap_of, weigh_cells
from huemap_core.retrieval.sieve.sifting import Gaps

Bytes = NDArray[np.uint8]

CELLS = 128
SPOT = 4  # Lab bytes along each side of the cubes that cells are made of
_SPOT_RADIUS = (SPOT - 1) / 2
_SPOTS = (256 // SPOT,) * 3
_SAMPLED_ROWS = 1024
_ROUNDS = cv2.TERM_CRITERIA_MAX_ITER, 15, 0


class Cells(NamedTuple):
    spots: NDArray[np.float32]
    """(3, spots) the middle of each cube that holds a swatch, in Lab bytes."""
    cell_of_spot: Bytes
    amounts: Bytes
    """(CELLS + colour shares, rows) 255 √share, rounded up; then the colour shares as they are."""


def cells_of(shares: Bytes, palettes: Bytes) -> Cells:
    """The cells are the library's own: finer where it has more swatches."""
    spots = np.argwhere(_occupied(palettes))
    middles = (spots * SPOT + _SPOT_RADIUS).astype(np.float32)
    sample = palettes[:: len(palettes) // _SAMPLED_ROWS + 1]
    swatches = sample[:, :AREA].reshape(-1, 3, SWATCHES).swapaxes(1, 2).reshape(-1, 3)
    points = np.vstack([middles, swatches]) * LAB_STEP
    none = np.empty(0, np.int32)
    _, labels, _ = cv2.kmeans(
        points, min(CELLS, len(spots)), none, _ROUNDS, 1, cv2.KMEANS_PP_CENTERS
    )
    cell_of_spot = labels[: len(spots), 0].astype(np.uint8)
    grid = np.zeros(_SPOTS, np.uint8)
    grid[tuple(spots.T)] = cell_of_spot
    amounts = np.zeros((CELLS + shares.shape[1], len(palettes)), np.uint8)
    _add_up(shares, palettes, grid, amounts)
    return Cells(np.ascontiguousarray(middles.T), cell_of_spot, amounts)


def gaps_to(terms: NDArray[Any], cells: Cells) -> Gaps:
    weights = np.zeros((len(terms), len(cells.amounts)), np.float32)
    weigh_cells(cells.spots, _SPOT_RADIUS, cells.cell_of_spot, terms, weights)
    named = np.flatnonzero(~terms["is_region"])
    weights[named, CELLS + terms["place"][named]] = 1
    return Gaps(bound_colours(cells.amounts, weights, terms), _widest)


def _widest(cost: float) -> float:
    return float(gap_of(np.float32(min(cost, ABSENT / 2))))


@njit(inline="always")
def _spot_of(palette: Bytes, i: int) -> Any:
    return palette[i] // SPOT, palette[GREEN_RED + i] // SPOT, palette[BLUE_YELLOW + i] // SPOT


@njit(nogil=True, cache=True)
def _occupied(palettes: Bytes) -> NDArray[np.bool_]:
    occupied = np.zeros(_SPOTS, np.bool_)
    for palette in palettes:
        for i in range(SWATCHES):
            occupied[_spot_of(palette, i)] = True
    return occupied


@njit(nogil=True, cache=True)
def _add_up(shares: Bytes, palettes: Bytes, grid: Bytes, amounts: Bytes) -> None:
    """A swatch counts by the greater of its shares, of the area and of the subject."""
    for row, palette in enumerate(palettes):
        for i in range(SWATCHES):
            cell = grid[_spot_of(palette, i)]
            own, before = (
                float(max(palette[AREA + i], palette[SUBJECT + i])),
                float(amounts[cell, row]),
            )
            amounts[cell, row] = min(255, np.ceil(np.sqrt(own * own + before * before)))
        for i in range(shares.shape[1]):
            amounts[CELLS + i, row] = shares[row, i]
