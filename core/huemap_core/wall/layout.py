"""Lays pictures out on a wall: its shape, what is compared, and the start from the map."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats, Rows
from huemap_core.features import Columns, colour_grid
from huemap_core.som import MAPS, PhotoMap
from huemap_core.som.main_colours import picture_colours
from huemap_core.wall.sorting import order_by_places, sort_grid

# A last row that is a quarter empty is as bad as an aspect ratio that is off by about a half.
SHORT_ROW_COST = 1.6
# From afar a photo is its mean colour. From nearer, its main colour shows, and then whether its
# sky and ground line up with its neighbours'.
MEAN_WEIGHTS = np.array([1, 1.3, 1.3], np.float32)
MAIN_WEIGHTS = np.array([0.1, 0.45, 0.45], np.float32)
QUARTER_WEIGHT = 0.35
# Look vectors are cut down to their widest axes among the wall's pictures, to sort them quickly.
LOOK_AXES = 32


class Wall(NamedTuple):
    """A wall is a grid that is filled row by row, so that only its last row can be short."""

    rows: int
    columns: int
    order: NDArray[np.uint32]
    """For each cell, the position of its picture in the list that was laid out."""


def lay_out_wall(photo_map: PhotoMap, features: Columns, rows: Rows, aspect: float) -> Wall:
    """Lay out rows of the index by what the map compares, about `aspect` times as wide as high.

    The result depends on the order of `rows`, so pass them in an order of their own, such as by
    hash. A row may come several times.
    """
    if not len(rows):
        return Wall(0, 0, np.zeros(0, np.uint32))
    columns = columns_for(len(rows), aspect)
    start = order_by_places(map_places(photo_map, rows), columns)
    order = sort_grid(WALL_VECTORS[photo_map.by](features, rows), start, columns)
    return Wall(math.ceil(len(rows) / columns), columns, order)


def columns_for(count: int, aspect: float) -> int:
    """Choose a width near to the aspect ratio that leaves the last row full, or nearly so."""
    columns = np.arange(1, count + 1)
    rows = -(-count // columns)
    misshape = np.abs(np.log(columns / rows / aspect))
    return int(columns[np.argmin(misshape + SHORT_ROW_COST * (rows * columns - count) / columns)])


def map_places(photo_map: PhotoMap, rows: Rows) -> NDArray[np.intp]:
    """Return (n, 2): the row and column of each picture's bottom node."""
    nodes = photo_map.placement.nodes[rows].astype(np.intp)
    return np.stack(np.divmod(nodes, 1 << photo_map.depth), axis=1)


def _colour_vectors(features: Columns, rows: Rows) -> Floats:
    """Return (n, 15): the mean colour, the main colour, and how the four quarters differ."""
    colours = picture_colours(features["palette"][rows])
    half = colour_grid.SIDE // 2
    grids = colour_grid.unpack(features["colour_grid"][rows])
    quarters = grids.reshape(-1, 2, half, 2, half, 3).mean(axis=(2, 4)).reshape(-1, 4, 3)
    # Of the four quarters' differences from their mean, these three say everything.
    contrasts = np.array([[1, 1, -1, -1], [1, -1, 1, -1], [1, -1, -1, 1]], np.float32) / 2
    return np.hstack(
        [
            colours.mean * MEAN_WEIGHTS,
            colours.blended * MAIN_WEIGHTS,
            QUARTER_WEIGHT * (contrasts @ quarters).reshape(-1, 9),
        ]
    )


def _look_vectors(features: Columns, rows: Rows) -> Floats:
    looks = MAPS["look"].to_inputs(features, rows)
    looks -= looks.mean(axis=0)
    axes = np.linalg.eigh(looks.T @ looks)[1]
    return np.asarray(looks @ axes[:, -LOOK_AXES:], np.float32)


WALL_VECTORS: Mapping[str, Callable[[Columns, Rows], Floats]] = {
    "colour": _colour_vectors,
    "look": _look_vectors,
}
