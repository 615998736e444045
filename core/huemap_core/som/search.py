"""Finding an input's winner, the nearest node, at every level of a tree."""

from typing import NamedTuple

import numpy as np

from huemap_core.arrays import Floats
from huemap_core.som.kernels import descend
from huemap_core.som.tree import Nodes, Tree


class SearchWidth(NamedTuple):
    """A search width says how much of the tree is looked at to find a winner."""

    kept: int
    """How many nodes of a level have their children searched."""
    margin: int = 0
    """How many rings of nodes around those children are searched too."""


def find_winners(tree: Tree, inputs: Floats, search: SearchWidth) -> Nodes:
    """(n, width) -> (depth + 1, n): each input's winner at each level."""
    winners = np.empty((tree.depth + 1, len(inputs)), np.int32)
    descend(tree.weights, np.ascontiguousarray(inputs), search.kept, search.margin, winners)
    return winners
