"""Prentis's own training: one input at a time, on every level in turn."""

import numpy as np

from huemap_core.som.batch import principal_plane
from huemap_core.som.kernels import train_steps
from huemap_core.som.search import WIDE, Search
from huemap_core.som.tree import Floats, Tree

STAGES = 50
FIRST_RATE, LAST_RATE = 0.3, 0.02
# In nodes. A level that starts narrower than this shatters into patches, whatever comes after.
FIRST_RADIUS_SHARE = 1 / 16


def train_online(
    inputs: Floats,
    depth: int,
    steps: int,
    *,
    search: Search = WIDE,
    last_radius: float = 1.0,
    first_share: float = FIRST_RADIUS_SHARE,
    seed: int = 0,
) -> Tree:
    """The basic algorithm with `search=BASIC`, or with wide search. `Tree.corrected` adds MRC."""
    random = np.random.default_rng(seed)
    tree = Tree.over(inputs.mean(axis=0) + principal_plane(inputs, depth))
    sides = 2.0 ** np.arange(depth + 1)
    last = np.minimum(last_radius, np.maximum(0.3, last_radius * sides / sides[-1]))
    first = np.maximum(first_share * sides, np.maximum(last, 0.7))
    rates = np.geomspace(FIRST_RATE, LAST_RATE, STAGES)
    for rate, radii in zip(rates, np.geomspace(first, last, STAGES, dtype=np.float32), strict=True):
        chosen = inputs[random.integers(len(inputs), size=steps // STAGES)]
        train_steps(tree.weights, chosen, search.kept, search.margin, rate, radii)
    return tree
