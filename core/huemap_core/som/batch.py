"""Batch training, from a coarse level down to the bottom: how the library's maps learn."""

from collections.abc import Callable, Iterable, Iterator

import cv2
import numpy as np

from huemap_core.arrays import Floats
from huemap_core.som.kernels import add_to_nodes
from huemap_core.som.search import SearchWidth, find_winners
from huemap_core.som.tree import Nodes, Tree, subdivide

Sample = Callable[[int], Iterator[Floats]]
"""Gives up to so many inputs, an even sample of them all, in chunks."""
AssignedInputs = Iterable[tuple[Floats, Nodes]]
"""Chunks of inputs, each with their bottom nodes."""

SEARCH = SearchWidth(kept=8)
# 4×4 is the smallest grid that has an inside to bend.
FIRST_TRAINED_LEVEL = 2
# The neighbourhood's radius in nodes, a pass. Upper levels stay stiff, so the map does not fold.
UPPER_RADII = (1.4, 1.1, 1.0, 0.9)
BOTTOM_RADII = (1.0, 0.8, 0.7)
INPUTS_A_NODE = 6
FEWEST_INPUTS = 8192
# A node holds to its weight with this share of one input's pull, so one far from all stays put.
INERTIA = 1e-3
TILT = 0.05


def sample_size(level: int) -> int:
    return max(FEWEST_INPUTS, INPUTS_A_NODE << 2 * level)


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


def batch_step(tree: Tree, assigned: AssignedInputs, radius: float) -> Tree:
    """w_i = Σ h(i, winner(x)) · x / Σ h(i, winner(x)) on the bottom level, then correction.

    The sums run over the inputs x, and h is a Gaussian on the grid.
    """
    grid = tree.grid(tree.depth)
    sums = np.zeros_like(tree.level(tree.depth))
    counts = np.zeros(len(sums), np.float32)
    for inputs, winners in assigned:
        add_to_nodes(sums, winners, inputs)
        counts += np.bincount(winners, minlength=len(counts))
    sums = _blur(sums.reshape(grid.shape), radius)
    sums += INERTIA * grid
    sums /= _blur(counts.reshape(*grid.shape[:2], 1), radius) + INERTIA
    return Tree.over(sums)


def fine_tune(tree: Tree, assigned: AssignedInputs, depth: int) -> Tree:
    """Make one gentle pass in which inputs keep their nodes, so that next to nothing moves.

    If `depth` is one level more than the tree has, each input takes the nearest child of its node.
    """
    if depth > tree.depth:
        tree = Tree.over(subdivide(tree.grid(tree.depth)))
        assigned = ((inputs, _nearest_children(tree, inputs, nodes)) for inputs, nodes in assigned)
    return batch_step(tree, assigned, BOTTOM_RADII[-1])


def _nearest_children(tree: Tree, inputs: Floats, parents: Nodes) -> Nodes:
    side = 1 << tree.depth
    rows, columns = np.divmod(parents, side // 2)
    children = 2 * (rows * side + columns) + np.array([[0], [1], [side], [side + 1]], np.int32)
    nearest = np.argmin([tree.distances(tree.depth, each, inputs) for each in children], axis=0)
    return np.asarray(np.choose(nearest, children))


def _train_level(grid: Floats, sample: Sample, radii: Iterable[float]) -> Tree:
    tree = Tree.over(grid)
    count = sample_size(tree.depth)
    for radius in radii:
        assigned = ((inputs, find_winners(tree, inputs, SEARCH)[-1]) for inputs in sample(count))
        tree = batch_step(tree, assigned, radius)
    return tree


def refine(grid: Floats, sample: Sample, depth: int) -> Tree:
    """Train a level, subdivide it, train the next, and so on down to level `depth`."""
    first = len(grid).bit_length() - 1
    if first <= FIRST_TRAINED_LEVEL:
        # Move the grid onto the inputs, tilt it so that equal nodes can part, and order it.
        inputs = next(sample(FEWEST_INPUTS))
        shift = inputs.mean(axis=0) - grid.mean(axis=(0, 1))
        tilted = grid + shift + TILT * principal_plane(inputs, first)
        grid = _train_level(tilted, sample, UPPER_RADII).grid(first)
    for level in range(first, depth):
        grid = subdivide(_train_level(grid, sample, UPPER_RADII).grid(level))
    return _train_level(grid, sample, BOTTOM_RADII)
