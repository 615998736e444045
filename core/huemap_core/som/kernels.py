"""The compiled loops. `weights` is `Tree.weights`; `inputs` is (n, width); both are float32."""

import numpy as np
from numba import njit

from huemap_core.arrays import Floats
from huemap_core.som.tree import Nodes

BISECTIONS = 16


@njit(nogil=True, cache=True, fastmath=True)
def _cut_off(squares: Floats, count: int, least: np.float32, kept: int) -> np.float32:
    """A value that the `kept` smallest of `squares[:count]` do not exceed, found by bisection.

    Counting vectorises and never mispredicts a branch, so this is quicker than a heap.
    """
    low, high = least, least
    if kept > 1:
        for i in range(count):
            high = max(high, squares[i])
    if count <= kept or kept == 1:
        return high
    for _ in range(BISECTIONS):
        middle = (low + high) * np.float32(0.5)
        under = 0
        for i in range(count):
            under += squares[i] <= middle
        if under == kept:
            return middle
        if under < kept:
            low = middle
        else:
            high = middle
    return low


@njit(nogil=True, cache=True, fastmath=True)
def descend(weights: Floats, inputs: Floats, kept: int, margin: int, winners: Nodes) -> None:
    """Fill `winners`, (levels, n), with argmin |x − w|² over each level's candidates.

    The candidates are the children of the `kept` best nodes of the level above, and the nodes
    within `margin` of those children.
    """
    room = kept * (2 + 2 * margin) ** 2
    parents = np.empty(kept, np.int32)
    candidates = np.empty(room, np.int32)
    squares = np.empty(room, np.float32)
    for n in range(len(inputs)):
        winners[0, n] = parents[0] = 0
        parent_count, first = 1, 1
        for level in range(1, len(winners)):
            side = 1 << level
            count, least = 0, np.float32(1e30)
            for p in range(parent_count):
                top = 2 * (parents[p] >> (level - 1))
                left = 2 * (parents[p] & (side // 2 - 1))
                for row in range(max(top - margin, 0), min(top + 2 + margin, side)):
                    for column in range(max(left - margin, 0), min(left + 2 + margin, side)):
                        candidates[count] = row * side + column
                        count += 1
            for c in range(count):
                node = np.uint64(first + candidates[c])
                square = np.float32(0)
                for k in range(inputs.shape[1]):
                    gap = inputs[n, k] - weights[node, k]
                    square += gap * gap
                squares[c] = square
                if square < least:
                    least, winners[level, n] = square, candidates[c]
            if level + 1 < len(winners):
                cut_off = _cut_off(squares, count, least, kept)
                parent_count = 0
                for c in range(count):
                    parents[parent_count] = candidates[c]
                    parent_count += squares[c] <= cut_off
                    if parent_count == kept:
                        break
            first += side * side


@njit(nogil=True, cache=True)
def add_to_nodes(sums: Floats, nodes: Nodes, inputs: Floats) -> None:
    """sums[nodes[n]] += inputs[n], as `np.add.at` does, but several times as fast."""
    for n in range(len(inputs)):
        node = np.uint64(nodes[n])
        for k in range(inputs.shape[1]):
            sums[node, k] += inputs[n, k]
