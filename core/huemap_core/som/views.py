"""What a map shows of the rows that a mask allows: a level's nodes, and a node's pictures.

Masks and hashes have an entry for each placed row.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats, Mask
from huemap_core.features import Columns
from huemap_core.som.node_colours import node_colours
from huemap_core.som.photo_map import Hashes, PhotoMap, find_places
from huemap_core.som.tree import ancestors

NO_ROW = -1
# A few steep cliffs would otherwise flatten the rest of the U-matrix.
HIGHEST_QUANTILE = 0.99
# Steps smaller than this are rounding, and are not stretched into hills.
FLAT = 1e-3
COMFORTABLE_COUNT = 20
LARGEST_OVERVIEW = 5


@dataclass(frozen=True, eq=False)
class Summary:
    """A summary describes the nodes of a level, or of a window of it, by [row, column]."""

    level: int
    counts: NDArray[np.intp]
    colours: NDArray[np.uint8]
    """The main colour of one of a node's pictures, or the colour around an empty node, in sRGB."""
    closest: NDArray[np.intp]
    """The index's row of the picture nearest to the node, or `NO_ROW`."""
    heights: Floats
    """The U-matrix, from 0 to 1."""

    def window(self, rows: slice, columns: slice) -> Self:
        part = rows, columns
        return replace(
            self,
            counts=self.counts[part],
            colours=self.colours[part],
            closest=self.closest[part],
            heights=self.heights[part],
        )


class Node(NamedTuple):
    """A node is one cell of one level's grid."""

    level: int
    row: int
    column: int


def _closeness(photo_map: PhotoMap, level: int, rows: NDArray[np.intp], hashes: Hashes) -> Hashes:
    """Return keys that order rows by distance to their node, then by hash.

    The bits of a float that is not negative sort as the float does.
    """
    distances = photo_map.placement.distances[:, level][rows].view(np.uint16)
    return np.asarray(distances.astype(np.uint64) << 48 | hashes[rows] >> 16, np.uint64)


def summarise(photo_map: PhotoMap, level: int, allowed: Mask, hashes: Hashes) -> Summary:
    """Describe every node of a level. Raises ValueError, naming the range, if there is none."""
    rows = np.flatnonzero(allowed)
    nodes = photo_map.nodes_at(level)[rows]
    side, size = 1 << level, 1 << 2 * level

    counts = np.bincount(nodes, minlength=size).reshape(side, side)
    colours = node_colours(nodes, photo_map.placement.main_colours.take(rows, axis=0), level)

    keys = _closeness(photo_map, level, rows, hashes)
    least = np.full(size, np.iinfo(np.uint64).max, np.uint64)
    np.minimum.at(least, nodes, keys)
    first = np.flatnonzero(keys == least[nodes])
    closest = np.full(size, NO_ROW, np.intp)
    closest[nodes[first]] = rows[first]

    u_matrix = photo_map.tree.u_matrices[level] - photo_map.tree.u_matrices[level].min()
    heights = np.minimum(u_matrix / max(float(np.quantile(u_matrix, HIGHEST_QUANTILE)), FLAT), 1)
    return Summary(level, counts, colours, closest.reshape(side, side), heights)


def _members(photo_map: PhotoMap, node: Node, allowed: Mask) -> NDArray[np.intp]:
    nodes, side = photo_map.nodes_at(node.level), 1 << node.level
    if not (0 <= node.row < side and 0 <= node.column < side):
        raise ValueError(
            f"level {node.level} has no node at row {node.row}, column {node.column}: "
            f"both run from 0 to {side - 1}"
        )
    return np.flatnonzero((nodes == node.row * side + node.column) & allowed)


def node_rows(photo_map: PhotoMap, node: Node, allowed: Mask, hashes: Hashes) -> NDArray[np.intp]:
    """Return a node's rows, closest first. Raises ValueError if there is no such node."""
    rows = _members(photo_map, node, allowed)
    return rows[np.argsort(_closeness(photo_map, node.level, rows, hashes))]


def rows_by_node(
    photo_map: PhotoMap, level: int, window: tuple[slice, slice], allowed: Mask, hashes: Hashes
) -> list[NDArray[np.intp]]:
    """Return the rows of each node in a window of a level, as `node_rows` would one by one."""
    nodes, side = photo_map.nodes_at(level), 1 << level
    wanted = np.arange(side * side).reshape(side, side)[window].ravel()
    is_wanted = np.zeros(side * side, np.bool_)
    is_wanted[wanted] = True
    rows = np.flatnonzero(is_wanted.take(nodes) & allowed)
    rows = rows[np.lexsort((_closeness(photo_map, level, rows, hashes), nodes[rows]))]
    return np.split(rows, np.searchsorted(nodes[rows], wanted))[1:]


def default_level(photo_map: PhotoMap) -> int:
    """Choose a level with about a screenful of photos a node, but no larger than a terminal."""
    pictures = max(photo_map.census.pictures, 1)
    level = round(np.log2(pictures / COMFORTABLE_COUNT) / 2)
    return int(min(max(level, 2), LARGEST_OVERVIEW, photo_map.depth))


def locate(photo_map: PhotoMap, features: Columns, allowed: Mask) -> dict[Node, int]:
    """Answer Prentis's query: one picture's node at each level, top first, with its count.

    `features` holds arrays of one row, as `compute_features` gives them.
    """
    bottom = find_places(photo_map.by, photo_map.tree, features).nodes
    path = [
        Node(level, *divmod(ancestors(bottom, photo_map.depth, level).item(), 1 << level))
        for level in range(1, photo_map.depth + 1)
    ]
    return {node: len(_members(photo_map, node, allowed)) for node in path}


def best_filled(counts: dict[Node, int], wanted: int) -> Node:
    """Choose the deepest of `locate`'s nodes whose count is nearest to `wanted`, as a ratio."""

    def misfit(node: Node) -> tuple[float, int]:
        low, high = sorted((counts[node], wanted))
        return -low / max(high, 1), -node.level

    return min(counts, key=misfit)
