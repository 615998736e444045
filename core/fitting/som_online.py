"""Prentis's own training: one input at a time, on every level in turn."""

import numpy as np
from numba import njit

from huemap_core.arrays import Floats
from huemap_core.som.batch import principal_plane
from huemap_core.som.kernels import descend
from huemap_core.som.search import SearchWidth
from huemap_core.som.tree import Tree

BASIC = SearchWidth(kept=1)
WIDE = SearchWidth(kept=1, margin=1)

STAGES = 200
RATE = 0.01
# Radii are in bottom nodes and halve with each level up, so that all levels bend alike.
FIRST_RADIUS_SHARE = 1 / 6
# At this radius only the winner moves.
LEAST_RADIUS = 0.3
# A Gaussian neighbourhood is cut off at this many radii, where it has fallen to 4%.
REACH = 2.5


@njit(fastmath=True)
def train_steps(
    weights: Floats, inputs: Floats, kept: int, margin: int, rate: float, radii: Floats
) -> None:
    """One step an input, on every level: w += rate · exp(−d² / 2r²) · (x − w).

    d is a node's distance on the grid from its level's winner, and r is `radii[level]`.
    """
    winners = np.empty((len(radii), 1), np.int32)
    falloff = np.empty((len(radii), 1 << len(radii)), np.float32)
    for level in range(len(radii)):
        for d in range(1 << level):
            falloff[level, d] = np.exp(-0.5 * (d / radii[level]) ** 2)
    for n in range(len(inputs)):
        descend(weights, inputs[n : n + 1], kept, margin, winners)
        first = 0
        for level in range(len(radii)):
            side, reach = 1 << level, int(REACH * radii[level])
            i, j = winners[level, 0] >> level, winners[level, 0] & (side - 1)
            for row in range(max(i - reach, 0), min(i + reach + 1, side)):
                for column in range(max(j - reach, 0), min(j + reach + 1, side)):
                    pull = falloff[level, abs(row - i)] * falloff[level, abs(column - j)]
                    pull *= np.float32(rate)
                    node = np.uint64(first + row * side + column)
                    for k in range(inputs.shape[1]):
                        weights[node, k] += pull * (inputs[n, k] - weights[node, k])
            first += side * side


def corrected(tree: Tree) -> Tree:
    """Apply Prentis's multi-resolution correction (his equation 2)."""
    return Tree.over(tree.grid(tree.depth))


def train_online(
    inputs: Floats,
    depth: int,
    steps: int,
    *,
    search: SearchWidth = WIDE,
    correcting: bool = False,
    first_radius: float | None = None,
    last_radius: float = 1.0,
    seed: int = 0,
) -> Tree:
    """Train on (n, width) inputs with the `BASIC` or the `WIDE` search.

    The paper corrects once, afterwards: call `corrected` on the result. With `correcting`, the
    tree is corrected after every stage, so the bottom learns from the search it will be used with.
    """
    random = np.random.default_rng(seed)
    tree = Tree.over(inputs.mean(axis=0) + principal_plane(inputs, depth))
    scales = 0.5 ** np.arange(depth, -1, -1)
    for radius in np.geomspace(first_radius or FIRST_RADIUS_SHARE * 2**depth, last_radius, STAGES):
        radii = np.maximum(radius * scales, LEAST_RADIUS).astype(np.float32)
        chosen = inputs[random.integers(len(inputs), size=steps // STAGES)]
        train_steps(tree.weights, chosen, search.kept, search.margin, RATE, radii)
        if correcting:
            tree = corrected(tree)
    return tree
