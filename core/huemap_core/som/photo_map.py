"""A library's map, as an immutable value: the tree, and where each row of the index lies on it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats, Mask, Rows
from huemap_core.features import Columns
from huemap_core.som.kinds import MAPS
from huemap_core.som.main_colours import picture_colours
from huemap_core.som.search import find_winners
from huemap_core.som.tree import Nodes, Tree, ancestors

Hashes = NDArray[np.uint64]

CHUNK_ROWS = 2048
# 256×256 nodes, whose weights take 45 MB in the map by look.
DEEPEST = 8


class Placement(NamedTuple):
    """A placement says where rows lie. A row's upper nodes are those over its bottom node."""

    nodes: Nodes
    """(rows,): the bottom node."""
    distances: NDArray[np.float16]
    """(rows, depth + 1): the distance to the row's node at each level."""
    main_colours: NDArray[np.int8]
    """(rows, 3): the main colour, in CIELAB."""
    is_final: Mask
    """(rows,): whether the row had all its inputs when it was placed."""

    @classmethod
    def blank(cls, rows: int, depth: int) -> Self:
        distances = np.zeros((rows, depth + 1), np.float16)
        colours = np.zeros((rows, 3), np.int8)
        return cls(np.zeros(rows, np.int32), distances, colours, np.zeros(rows, np.bool_))


class Occupancy(NamedTuple):
    """An occupancy says how the live rows are spread over the bottom level."""

    counts: NDArray[np.intp]
    """(side, side): how many each node holds."""
    error: float
    """Their mean distance to their node."""

    @classmethod
    def take(cls, placement: Placement, live: Mask) -> Self:
        side = 1 << (placement.distances.shape[1] - 1)
        counts = np.bincount(placement.nodes[live], minlength=side * side).reshape(side, side)
        return cls(counts, float(placement.distances[:, -1][live].mean(dtype=np.float64)))

    @property
    def pictures(self) -> int:
        return int(self.counts.sum())


@dataclass(frozen=True, eq=False)
class PhotoMap:
    """A photo map is a trained tree, with the place of each of the index's rows on it."""

    by: str
    """A key of `MAPS`."""
    tree: Tree
    placement: Placement
    census: Occupancy
    """The occupancy just after the last training."""
    drift: Floats
    """By level: how far, in sides of the map, the library has drifted since it was laid out."""

    @classmethod
    def empty(cls, by: str) -> Self:
        """Return the map of an empty library."""
        tree = Tree.over(np.zeros((2, 2, MAPS[by].width), np.float32))
        census = Occupancy(np.zeros((2, 2), np.intp), 0.0)
        return cls(by, tree, Placement.blank(0, 1), census, np.zeros(DEEPEST + 1, np.float32))

    @property
    def depth(self) -> int:
        """The bottom level."""
        return self.tree.depth

    @property
    def rows(self) -> int:
        """How many rows, from the first, are placed."""
        return len(self.placement.nodes)

    def nodes_at(self, level: int) -> Nodes:
        """(rows,): each row's node at a level."""
        if not 1 <= level <= self.depth:
            raise ValueError(f"the map has no level {level}: its levels are 1 to {self.depth}")
        return ancestors(self.placement.nodes, self.depth, level)

    def keep_rows(self, rows: Mask | NDArray[np.intp] | slice) -> Self:
        """Return the same map after the index has been cut down to `column[rows]`."""
        return replace(self, placement=Placement._make(array[rows] for array in self.placement))

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {
            "by": np.array([self.by]),
            "weights": self.tree.weights,
            **self.placement._asdict(),
            "counts": self.census.counts,
            "error": np.array([self.census.error]),
            "drift": self.drift,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        """Restore a map. Raises KeyError or ValueError if it was saved in another form."""
        by, tree = arrays["by"].item(), Tree(arrays["weights"])
        if by not in MAPS or tree.weights.shape[1] != MAPS[by].width:
            raise ValueError("the saved map was made from other features")
        placement = Placement._make(arrays[name] for name in Placement._fields)
        census = Occupancy(arrays["counts"], arrays["error"].item())
        return cls(by, tree, placement, census, arrays["drift"])


def find_places(by: str, tree: Tree, columns: Columns, rows: Rows | None = None) -> Placement:
    """Find where some rows of `columns` lie on a tree; by default, all of them."""
    kind = MAPS[by]
    rows = np.arange(len(columns["palette"])) if rows is None else rows
    found = Placement.blank(len(rows), tree.depth)
    for start in range(0, len(rows), CHUNK_ROWS):
        chunk = slice(start, start + CHUNK_ROWS)
        found.is_final[chunk] = kind.is_final(columns, rows[chunk])
        inputs = kind.to_inputs(columns, rows[chunk])
        nodes = found.nodes[chunk] = find_winners(tree, inputs, kind.search)[-1]
        found.main_colours[chunk] = np.rint(picture_colours(columns["palette"][rows[chunk]]).main)
        for level in range(tree.depth + 1):
            over = ancestors(nodes, tree.depth, level)
            found.distances[chunk, level] = tree.distances(level, over, inputs)
    return found


def place(photo_map: PhotoMap, columns: Columns) -> PhotoMap:
    """Return the map with the new rows placed, and those whose inputs have come since."""
    waiting = np.flatnonzero(~photo_map.placement.is_final)
    new = np.arange(photo_map.rows, len(columns["palette"]))
    rows = np.concatenate([waiting[MAPS[photo_map.by].is_final(columns, waiting)], new])
    if not len(rows):
        return photo_map
    found = find_places(photo_map.by, photo_map.tree, columns, rows)
    pairs: Iterable[Any] = zip(
        photo_map.placement, Placement.blank(len(new), photo_map.depth), strict=True
    )
    placement = Placement._make(map(np.concatenate, pairs))
    for name in Placement._fields:
        getattr(placement, name)[rows] = getattr(found, name)
    return replace(photo_map, placement=placement)
