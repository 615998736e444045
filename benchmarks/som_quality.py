"""Measures of a tree, against a full search of a level."""

import numpy as np

from huemap_core.arrays import Floats
from huemap_core.som.search import SearchWidth, find_winners
from huemap_core.som.tree import Nodes, Tree

DISTANCES_AT_ONCE = 1 << 22


def two_nearest(weights: Floats, inputs: Floats) -> Nodes:
    """(nodes, width), (n, width) -> (2, n): the nearest and next nearest node, by full search."""
    exact = weights.astype(np.float64)
    half_squares = (exact * exact).sum(axis=1) / 2
    nearest = np.empty((2, len(inputs)), np.int32)
    step = max(1, DISTANCES_AT_ONCE // len(weights))
    for start in range(0, len(inputs), step):
        scores = inputs[start : start + step] @ exact.T - half_squares
        for found in nearest[:, start : start + step]:
            found[:] = scores.argmax(axis=1)
            scores[np.arange(len(scores)), found] = -np.inf
    return nearest


def tree_search_quality(tree: Tree, inputs: Floats, search: SearchWidth, level: int) -> float:
    """The share of inputs for which the tree search finds a node as near as a full search does."""
    found = find_winners(tree, inputs, search)[level]
    best = two_nearest(tree.level(level), inputs)[0]
    return float(
        np.mean(tree.distances(level, found, inputs) <= tree.distances(level, best, inputs))
    )


def quantisation_error(tree: Tree, inputs: Floats, level: int) -> float:
    """The mean distance from an input to its nearest node."""
    return float(tree.distances(level, two_nearest(tree.level(level), inputs)[0], inputs).mean())


def topographic_error(tree: Tree, inputs: Floats, level: int) -> float:
    """The share of inputs whose two nearest nodes are not next to each other."""
    best, second = two_nearest(tree.level(level), inputs)
    return float(np.mean(steps_apart(best, second, level) > 1))


def steps_apart(nodes: Nodes, others: Nodes, level: int) -> Nodes:
    """How many steps on the grid, diagonal ones included, lie between pairs of nodes."""
    gaps = np.subtract(np.divmod(nodes, 1 << level), np.divmod(others, 1 << level))
    return np.asarray(np.abs(gaps).max(axis=0))
