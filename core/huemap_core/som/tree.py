"""The tree of maps: level l is a 2^l × 2^l grid, and node (i, j) is over the four nodes under it.

A node is numbered row * 2^l + column within its level. Level 0 is a single node over them all.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats

Nodes = NDArray[np.int32]


def nodes_above(level: int) -> int:
    """Count the nodes of the levels above this one."""
    return ((1 << 2 * level) - 1) // 3


def ancestors(nodes: Nodes, level: int, upper_level: int) -> Nodes:
    """Return the nodes of an upper level that lie over these nodes of `level`."""
    steps = level - upper_level
    rows, columns = nodes >> level, nodes & ((1 << level) - 1)
    return (rows >> steps << upper_level | columns >> steps).astype(np.int32, copy=False)


def coarsen(grid: Floats) -> Floats:
    """(2s, 2s, ...) -> (s, s, ...): the mean of each node's four children."""
    pairs = grid[::2] + grid[1::2]
    return np.asarray((pairs[:, ::2] + pairs[:, 1::2]) / 4, np.float32)


def subdivide(grid: Floats) -> Floats:
    """(s, s, width) -> (2s, 2s, width): each child leans towards the neighbours on its side."""
    side = 2 * len(grid)
    finer = cv2.resize(grid, (side, side), interpolation=cv2.INTER_LINEAR)
    return np.asarray(finer, np.float32).reshape(side, side, -1)


@dataclass(frozen=True, eq=False)
class Tree:
    """A tree holds the weights of every level, from the top down, as one (nodes, width) array."""

    weights: Floats

    @classmethod
    def over(cls, bottom: Floats) -> Self:
        """Make the tree whose every upper node is the mean of the nodes of `bottom` under it."""
        grids = [bottom]
        while len(grids[0]) > 1:
            grids.insert(0, coarsen(grids[0]))
        return cls(np.concatenate([grid.reshape(-1, bottom.shape[2]) for grid in grids]))

    @property
    def depth(self) -> int:
        """The bottom level."""
        return (len(self.weights).bit_length() - 1) // 2

    def level(self, level: int) -> Floats:
        """(4^level, width): the weights of a level by node."""
        return self.weights[nodes_above(level) : nodes_above(level + 1)]

    def grid(self, level: int) -> Floats:
        """(2^level, 2^level, width): the weights of a level by row and column."""
        return self.level(level).reshape(1 << level, 1 << level, -1)

    def distances(self, level: int, nodes: Nodes, inputs: Floats) -> Floats:
        """(n,): |x − w|, from each input to its node of a level."""
        gaps = self.level(level)[nodes] - inputs
        return np.asarray(np.sqrt(np.einsum("ij,ij->i", gaps, gaps)))

    @cached_property
    def u_matrices(self) -> tuple[Floats, ...]:
        """By level: each node's mean distance to the nodes above, below and beside it."""
        return tuple(_u_matrix(self.grid(level)) for level in range(self.depth + 1))


def _u_matrix(grid: Floats) -> Floats:
    total = np.zeros(grid.shape[:2], np.float32)
    neighbours = np.zeros_like(total)
    for before, after in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
        steps = grid[after] - grid[before]
        lengths = np.sqrt(np.einsum("ijk,ijk->ij", steps, steps))
        for end in (before, after):
            total[end] += lengths
            neighbours[end] += 1
    return np.asarray(total / np.maximum(neighbours, 1), np.float32)
