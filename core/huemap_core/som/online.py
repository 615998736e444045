"""Prentis's own training: one input at a time, on every level in turn."""

import numpy as np

from huemap_core.som.batch import principal_plane
from huemap_core.som.kernels import train_steps
from huemap_core.som.search import WIDE, Search
from huemap_core.som.tree import Floats, Tree

STAGES = 200
RATE = 0.01
# Radii are in bottom nodes and halve with each level up, so that all levels bend alike.
FIRST_RADIUS_SHARE = 1 / 6
# At this radius only the winner moves.
LEAST_RADIUS = 0.3


def train_online(
    inputs: Floats,
    depth: int,
    steps: int,
    *,
    search: Search = WIDE,
    correcting: bool = False,
    first_radius: float | None = None,
    last_radius: float = 1.0,
    seed: int = 0,
) -> Tree:
    """Train on (n, width) inputs with the `BASIC` or the `WIDE` search.

    The paper corrects once, afterwards: call `Tree.corrected` on the result. With `correcting`, the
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
            tree = tree.corrected()
    return tree
