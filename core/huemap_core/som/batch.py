"""Batch training, from a coarse level down to the bottom: how the library's maps learn."""

from collections.abc import Callable, Iterator
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from huemap_core.som.kernels import add_to_nodes
from huemap_core.som.search import Search, find_winners
from huemap_core.som.tree import Floats, Tree, subdivide

Sample = Callable[[int], Iterator[Floats]]
"""Gives up to so many inputs, an even sample of them all, in chunks."""

SEARCH = Search(kept=8)
UPPER_RADII = (1.4, 1.2, 1.0, 1.0, 0.9, 0.9)
BOTTOM_RADII = (1.0, 0.8, 0.7)
INPUTS_A_NODE = 6
FEWEST_INPUTS = 8192
CROWDING = 0.0
# The share of one input by which a node holds to its weight, so that one far from all stays put.
INERTIA = 1e-3
TILT = 0.05


def principal_plane(inputs: Floats, level: int) -> Floats:
    """(side, side, width): a grid around zero, along the inputs' two axes of greatest spread."""
    centred = inputs - inputs.mean(axis=0, dtype=np.float64)
    variances, axes = np.linalg.eigh(centred.T @ centred / len(inputs))
    axes = axes[:, -2:] * np.sqrt(np.abs(variances[-2:]))
    axes *= np.where(axes.sum(axis=0) < 0, -1, 1)  # An axis's sign is otherwise left to chance.
    steps = np.linspace(-1, 1, 1 << level)
    plane = steps[:, None, None] * axes[:, 1] + steps[None, :, None] * axes[:, 0]
    return np.asarray(plane, np.float32)


def _blur(grid: NDArray[Any], radius: float) -> Floats:
    size = 2 * int(np.ceil(3 * radius)) + 1
    blurred = cv2.GaussianBlur(grid, (size, size), radius, borderType=cv2.BORDER_CONSTANT)
    return np.asarray(blurred, np.float32).reshape(grid.shape)


def batch_step(grid: Floats, chunks: Iterator[Floats], radius: float) -> Floats:
    """w_i = Σ_x h(i, winner(x)) · x / Σ_x h(i, winner(x)), where h is a Gaussian on the grid."""
    tree = Tree.over(grid)
    sums = np.zeros_like(tree.level(tree.depth))
    counts = np.zeros(len(sums), np.float32)
    for inputs in chunks:
        winners = find_winners(tree, inputs, SEARCH)[-1]
        add_to_nodes(sums, winners, inputs)
        counts += np.bincount(winners, minlength=len(counts))
    counts = counts.reshape(*grid.shape[:2], 1)
    emphasis = np.maximum(counts / counts.mean(), 1e-3) ** np.float32(CROWDING)
    pulls = _blur(sums.reshape(grid.shape) * emphasis, radius) + INERTIA * grid
    return np.asarray(pulls / (_blur(counts * emphasis, radius) + INERTIA))


def refine(grid: Floats, sample: Sample, depth: int) -> Tree:
    """Train a level, subdivide it, train the next, and so on down to level `depth`."""
    while True:
        at_bottom = len(grid) == 1 << depth
        count = max(FEWEST_INPUTS, INPUTS_A_NODE * len(grid) ** 2)
        for radius in BOTTOM_RADII if at_bottom else UPPER_RADII:
            grid = batch_step(grid, sample(count), radius)
        if at_bottom:
            return Tree.over(grid)
        grid = subdivide(grid)
