"""Sorts vectors on a grid, after FLAS (Barthel, Hezel, Jung and Schall, 2023).

A round blurs the grid, which gives each cell a target, and then moves vectors between nearby cells
to bring them nearer to their targets. The blur narrows from round to round.

The cells are numbered row by row, and only the last row may be short.
"""

import cv2
import numpy as np
from numba import njit
from numpy.typing import NDArray

from huemap_core.arrays import Floats

Order = NDArray[np.uint32]
u64 = np.uint64

# Over the rounds, the blur's radius shrinks from this share of the grid's long side to one cell.
ROUNDS, FIRST_RADIUS = 56, 0.46
# A wider blur than this share of a side would wipe out the start's order along that side.
WIDEST_RADIUS = 0.75
# Each target keeps this share of the last one, so that the detail does not undo the broad order.
TARGET_MEMORY = 0.65
# In a round, each cell tries so many partners, within this share of the radius.
TRIES, REACH, LEAST_REACH = 7, 0.6, 2
# Vectors are padded to a multiple of this width, so that the kernel's loop is all SIMD.
LANES = 16
# Knuth's linear congruential generator: its upper bits are the same on every machine.
_MULTIPLIER, _INCREMENT = u64(6364136223846793005), u64(1442695040888963407)


def order_by_places(places: NDArray[np.intp], columns: int) -> Order:
    """Deal (n, 2) places, each a y and an x, into rows from the top, and each row from the left."""
    downwards = np.argsort(places[:, 0], kind="stable")
    rows = np.arange(len(places)) // columns
    return downwards[np.lexsort((places[downwards, 1], rows))].astype(np.uint32)


def sort_grid(vectors: Floats, start: Order, columns: int) -> Order:
    """Return which of the (n, width) vectors lies in each cell, beginning from `start`."""
    order, count = start.copy(), len(start)
    rows = -(-count // columns)
    padded = np.zeros((count, -(-vectors.shape[1] // LANES) * LANES), np.float32)
    padded[:, : vectors.shape[1]] = vectors
    # For the blur, the cells that the last row lacks repeat those above them.
    cells = np.arange(rows * columns)
    cells[count:] -= columns
    targets, random = np.zeros((rows, columns, padded.shape[1]), np.float32), 1
    for radius in np.geomspace(max(FIRST_RADIUS * max(rows, columns), 1), 1, ROUNDS).tolist():
        grid = padded.take(order[cells], axis=0).reshape(targets.shape)
        size = [2 * int(min(radius, WIDEST_RADIUS * side)) + 1 for side in (columns, rows)]
        blurred = cv2.blur(grid, size, borderType=cv2.BORDER_REFLECT)
        cv2.addWeighted(targets, TARGET_MEMORY, blurred, 1 - TARGET_MEMORY, 0, dst=targets)
        reach = max(LEAST_REACH, round(REACH * radius))
        flat = targets.reshape(len(cells), -1)
        random = _exchange(padded, flat, order, columns, reach, u64(random))
    return order


@njit(nogil=True, cache=True, fastmath=True)
def _exchange(
    vectors: Floats, targets: Floats, order: Order, columns: int, reach: int, random: np.uint64
) -> int:
    """Pair each cell with random ones within reach, and swap two vectors where Σ |x − t|² falls.

    That is where (x_a − x_b) · (t_i − t_j) < 0. FLAS solves the assignment of nine cells at once,
    but in the same time, pairs reach a better order. Returns the generator's next state.
    """
    count, span = len(order), u64(2 * reach + 1)
    rows = -(-count // columns)
    for _ in range(TRIES):
        for row in range(rows):
            for column in range(min(columns, count - row * columns)):
                random = random * _MULTIPLIER + _INCREMENT
                down = np.int64((random >> u64(48)) * span >> u64(16)) - reach
                right = np.int64((random >> u64(32) & u64(0xFFFF)) * span >> u64(16)) - reach
                other_row = min(max(row + int(down), 0), rows - 1)
                other_column = min(max(column + int(right), 0), columns - 1)
                i = u64(row * columns + column)
                j = u64(min(other_row * columns + other_column, count - 1))
                a, b = order[i], order[j]
                agreement = np.float32(0)
                for first in range(0, vectors.shape[1], LANES):
                    for lane in range(LANES):
                        k = u64(first + lane)
                        gap = vectors[a, k] - vectors[b, k]
                        agreement += gap * (targets[i, k] - targets[j, k])
                order[i], order[j] = (b, a) if agreement < 0 else (a, b)
    return random  # type: ignore[return-value]
