"""The paper's three distances: the mean of φ² in each feature, between a key and every row."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from huemap_core.arrays import Bytes, Floats, Rows
from huemap_core.features.regions.row import (
    BLOCKS,
    CELLS,
    FLAGS,
    NODES,
    OBJECT_COLOURS,
    SCENERY_COLOURS,
    SPECTRUM,
)

Embeddings = NDArray[np.int8]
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
EMBEDDING_SCALE = 2 * 127**2  # between two that have nothing in common

NOT_IN_USE = -1.0
BOUND_STEPS = 254

# A block of the key's scenery that an object hides in the row counts as this much of a block, at
# the φ² of unrelated blocks. So a row with few blocks in use does not win for that reason.
HIDDEN_WEIGHT = 0.15
UNRELATED = 0.35
# A key with fewer blocks of scenery is filled up with blocks that agree, lest a few decide all.
LEAST_SCENERY = 10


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
    min(f, g), and in one by (f − g)². For each φ, see docs/methods/refractory.md."""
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
        # Each block of the key's scenery is either in use or hidden.
        filled = max(LEAST_SCENERY * FULL - int(in_use + in_row_alone), 0)
        return f32((colours + UNRELATED * hidden) / (in_use + hidden + filled))
    if request == OBJECTS:
        colours += objects / OBJECT_BLOCK_SCALE
    return f32((colours + in_one / FULL) / (FULL * BLOCKS))


@njit(cache=True, inline="always")
def _embeddings_apart(vectors: Embeddings, row: Any, key: Embeddings) -> Any:
    """Return φ², or NOT_IN_USE if either vector is all zeros, as it is until it is computed."""
    apart = own = wanted = i32(0)
    for i in range(len(key)):
        step = i32(i32(vectors[row, i]) - i32(key[i]))
        apart = i32(apart + step * step)
        own, wanted = i32(own | vectors[row, i]), i32(wanted | key[i])
    return min(f32(apart) * f32(1 / EMBEDDING_SCALE), f32(1)) if own and wanted else f32(NOT_IN_USE)


@njit(nogil=True, cache=True)
def bound_differences(vectors: Embeddings, key: Embeddings, bounds: Bytes) -> None:
    """Lower each row's bound to its embedding's φ², in `BOUND_STEPS`. D² is no less than that."""
    for row in range(len(bounds)):
        apart = max(_embeddings_apart(vectors, row, key), f32(0))
        bounds[row] = min(bounds[row], np.uint8(apart * f32(BOUND_STEPS)))


@njit(nogil=True, cache=True, error_model="numpy")
def scan_differences(
    rows: Bytes, key: Bytes, vectors: Embeddings, key_vector: Embeddings, request: int,
    keywords: Floats, among: Rows,
) -> tuple[Floats, Floats]:  # fmt: skip
    """Return D²/F' for the rows `among`, and the largest of their F' means. Both are at most 1.

    `rows` is (n, WIDTH), and `vectors` their embeddings. `keywords` is that feature's mean for each
    of `among`, or NOT_IN_USE.
    """
    means, largest = np.empty(len(among), f32), np.empty(len(among), f32)
    for at, r in enumerate(among):
        row = rows[r]
        blocks = _blocks(row, key, request)
        scenery = _part(row, key, SCENERY_COLOURS, NODES, SCENERY_COLOURS_SCALES[request])
        spectrum = _part(row, key, SPECTRUM, CELLS, SPECTRUM_SCALES[request])
        objects, shown = f32(0), _embeddings_apart(vectors, r, key_vector)
        if request == OBJECTS:
            objects = _part(row, key, OBJECT_COLOURS, NODES, OBJECT_COLOURS_SCALE)
        in_use = 3 + (request == OBJECTS) + (shown >= 0) + (keywords[at] >= 0)
        words = max(keywords[at], f32(0))
        means[at] = (blocks + scenery + objects + spectrum + words + max(shown, f32(0))) / f32(
            in_use
        )
        # The embedding has no say here: it is far for any two views of a small thing.
        largest[at] = max(blocks, scenery, objects, spectrum, words)
    return means, largest
