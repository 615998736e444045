"""The paper's three distances: the mean of φ² in each feature, between a key and every row."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from huemap_core.arrays import Bytes, Floats
from huemap_core.features.regions.row import (
    BLOCKS,
    CELLS,
    FLAGS,
    NODES,
    OBJECT_COLOURS,
    SCENERY_COLOURS,
    SPECTRUM,
)

f32, i32 = np.float32, np.int32

LAYOUT, SCENERY, OBJECTS = range(3)
FULL = 255  # a flag that is surely an object

# The squared difference in bytes that counts as φ² = 1: of one block's three coordinates, and of
# each other feature as a whole. They put the features on one scale, beside the flag's 0 or 1.
SCENERY_BLOCK_SCALE = 140**2
OBJECT_BLOCK_SCALE = 40**2
OBJECT_COLOURS_SCALE = 4 * 255**2
# By request. Texture is what tells two objects of one colour apart, and that is no part of layout;
# "a place like this" is less exacting than "this landscape".
SCENERY_COLOURS_SCALES = 3 * 255**2, 3 * 255**2, 12 * 255**2
SPECTRUM_SCALES = CELLS * 70**2, CELLS * 70**2, CELLS * 36**2

# A block of the key's scenery that an object hides in the row counts as this much of a block, at
# the φ² of unrelated blocks. So a row with few blocks in use does not win for that reason.
HIDDEN_WEIGHT = 0.15
UNRELATED = 0.35


@njit(cache=True, inline="always")
def _squared(row: Bytes, key: Bytes, at: int) -> Any:
    step = i32(i32(row[at]) - i32(key[at]))
    return i32(step * step)


@njit(cache=True, inline="always")
def _part(row: Bytes, key: Bytes, start: int, width: int, scale: int) -> Any:
    total = i32(0)
    for i in range(width):
        total = i32(total + _squared(row, key, start + i))
    return min(f32(total) / f32(scale), f32(1))


@njit(cache=True, inline="always")
def _blocks(row: Bytes, key: Bytes, request: int) -> Any:
    """With flags f and g, a block is scenery in both by 1 − max(f, g), an object in both by
    min(f, g), and in one by (f − g)². For each φ, see the table in docs/refractory.md."""
    scenery = objects = in_use = in_one = in_row_alone = i32(0)
    for i in range(BLOCKS):
        apart = _squared(row, key, i) + _squared(row, key, BLOCKS + i)
        apart = i32(apart + _squared(row, key, 2 * BLOCKS + i))
        own, wanted = i32(row[FLAGS + i]), i32(key[FLAGS + i])
        in_neither, in_both = i32(FULL - max(own, wanted)), min(own, wanted)
        scenery = i32(scenery + in_neither * min(apart, i32(SCENERY_BLOCK_SCALE)))
        objects = i32(objects + in_both * min(apart, i32(OBJECT_BLOCK_SCALE)))
        in_use, in_row_alone = i32(in_use + in_neither), i32(in_row_alone + own - in_both)
        in_one = i32(in_one + _squared(row, key, FLAGS + i))
    colours = scenery / SCENERY_BLOCK_SCALE
    if request == SCENERY:
        hidden = HIDDEN_WEIGHT * in_row_alone
        return f32((colours + UNRELATED * hidden) / (in_use + hidden))
    if request == OBJECTS:
        colours += objects / OBJECT_BLOCK_SCALE
    return f32((colours + in_one / FULL) / (FULL * BLOCKS))


@njit(nogil=True, cache=True, error_model="numpy")
def scan_differences(
    rows: Bytes, key: Bytes, request: int, keywords: Floats, allowed: NDArray[np.bool_]
) -> tuple[Floats, Floats]:
    """(n, WIDTH) rows -> (n,) D²/F', and (n,) the largest of the F' means. Both are at most 1.

    `keywords` is that feature's mean for each row, negative where it is not in use. For `SCENERY`
    the key must have some. A row that is not allowed gets 1.
    """
    means, largest = np.ones(len(rows), f32), np.ones(len(rows), f32)
    for r in range(len(rows)):
        if allowed[r]:
            row = rows[r]
            blocks = _blocks(row, key, request)
            scenery = _part(row, key, SCENERY_COLOURS, NODES, SCENERY_COLOURS_SCALES[request])
            spectrum = _part(row, key, SPECTRUM, CELLS, SPECTRUM_SCALES[request])
            objects, words = f32(0), max(keywords[r], f32(0))
            if request == OBJECTS:
                objects = _part(row, key, OBJECT_COLOURS, NODES, OBJECT_COLOURS_SCALE)
            in_use = 3 + (request == OBJECTS) + (keywords[r] >= 0)
            means[r] = (blocks + scenery + objects + spectrum + words) / f32(in_use)
            largest[r] = max(blocks, scenery, objects, spectrum, words)
    return means, largest
