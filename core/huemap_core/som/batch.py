"""Batch training, from a coarse level down to the bottom: how the library's maps learn."""

from collections.abc import Callable, Iterable, Iterator

import cv2
import numpy as np

from huemap_core.som.kernels import add_to_nodes
from huemap_core.som.search import Search, find_winners
from huemap_core.som.tree import Floats, Tree, subdivide

Sample = Callable[[int], Iterator[Floats]]
"""Gives up to so many inputs, an even sample of them all, in chunks."""

SEARCH = Search(kept=8)
# 4×4 is the smallest grid that has an inside to bend.
TOP = 2
# The neighbourhood's radius in nodes, a pass. Upper levels stay stiff, so the map does not fold.
UPPER_RADII = (1.4, 1.2, 1.0, 1.0, 0.9, 0.9)
BOTTOM_RADII = (1.0, 0.8, 0.7)
SETTLING_RADII = (0.7, 0.7)
INPUTS_A_NODE = 6
FEWEST_INPUTS = 8192
# A node holds to its weight with this share of one input's pull, so one far from all stays put.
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


def _blur(grid: Floats, radius: float) -> Floats:
    size = 2 * int(np.ceil(3 * radius)) + 1
    blurred = cv2.GaussianBlur(grid, (size, size), radius, borderType=cv2.BORDER_CONSTANT)
    return np.asarray(blurred, np.float32).reshape(grid.shape)


def batch_step(tree: Tree, chunks: Iterable[Floats], radius: float) -> Tree:
    """w_i = Σ h(i, winner(x)) · x / Σ h(i, winner(x)) on the bottom level, then correction.

    The sums run over the inputs x, and h is a Gaussian on the grid.
    """
    grid = tree.grid(tree.depth)
    sums = np.zeros_like(tree.level(tree.depth))
    counts = np.zeros(len(sums), np.float32)
    for inputs in chunks:
        winners = find_winners(tree, inputs, SEARCH)[-1]
        add_to_nodes(sums, winners, inputs)
        counts += np.bincount(winners, minlength=len(counts))
    sums = _blur(sums.reshape(grid.shape), radius)
    sums += INERTIA * grid
    sums /= _blur(counts.reshape(*grid.shape[:2], 1), radius) + INERTIA
    return Tree.over(sums)


def settle(grid: Floats, sample: Sample, radii: Iterable[float] = SETTLING_RADII) -> Tree:
    """Train one level, with a pass for each radius."""
    tree = Tree.over(grid)
    for radius in radii:
        tree = batch_step(tree, sample(max(FEWEST_INPUTS, INPUTS_A_NODE * 4**tree.depth)), radius)
    return tree


def refine(grid: Floats, sample: Sample, depth: int) -> Tree:
    """Train a level, subdivide it, train the next, and so on down to level `depth`."""
    first = len(grid).bit_length() - 1
    if first <= TOP:
        # Move the grid onto the inputs, and tilt it so that nodes which coincide can part.
        inputs = next(sample(FEWEST_INPUTS))
        shift = inputs.mean(axis=0) - grid.mean(axis=(0, 1))
        grid = grid + shift + TILT * principal_plane(inputs, first)
    for level in range(first, depth):
        grid = subdivide(settle(grid, sample, UPPER_RADII).grid(level))
    return settle(grid, sample, BOTTOM_RADII)
