"""The embeddings: what a picture shows, as a whole, in its scenery and in its objects.

Each pools the network's descriptors, and maps them by a head that larger models have taught. That
of the whole picture is joined with its look, so that one scan of one vector compares both.
"""

import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats, unit
from huemap_core.features import look
from huemap_core.features.canvas import Canvas, resized
from huemap_core.features.fitted import fitted_table
from huemap_core.features.regions.network import GRID, PATCH_GRID, network_output

WHOLE, OF_SCENERY, OF_OBJECTS = "embedding", "scenery_embedding", "objects_embedding"
WIDTH, PART_WIDTH = 256, 64

LOOK_SHARE = 0.4  # of the cosine between two whole pictures
# Every patch counts this much for both kinds, so a picture that lacks one is described as a whole.
LEAST_WEIGHT = 0.02


def of_whole(canvas: Canvas) -> NDArray[np.int8]:
    """Return (WIDTH,), with the numbers that vary most first."""
    shown = project(pooled(canvas, None), fitted_table("embedding_head"))
    return in_bytes(joined(shown, look.compute(canvas)) @ fitted_table("embedding_axes"))


def of_look_alone(looks: NDArray[np.int8]) -> NDArray[np.int8]:
    """Return (n, WIDTH) stand-ins for pictures that the network has not seen yet."""
    return in_bytes(looks.astype(np.float32) @ fitted_table("embedding_axes")[-look.WIDTH :])


def of_scenery(canvas: Canvas) -> NDArray[np.int8]:
    return in_bytes(project(pooled(canvas, False), fitted_table("scenery_head")))


def of_objects(canvas: Canvas) -> NDArray[np.int8]:
    return in_bytes(project(pooled(canvas, True), fitted_table("objects_head")))


def pooled(canvas: Canvas, objects: bool | None) -> Floats:
    """Return the mean descriptor of the objects, of the scenery, or for None of everything."""
    odds, descriptors = network_output(canvas)
    weights = np.ones((PATCH_GRID, PATCH_GRID), np.float32)
    if objects is not None:
        chances = (1 + np.tanh(odds / (2 if objects else -2))) / 2
        cells = PATCH_GRID, GRID // PATCH_GRID
        weights = chances.reshape(*cells, *cells).mean((1, 3)) ** 2
    if canvas.alpha is not None:
        weights *= resized(canvas.alpha, PATCH_GRID, PATCH_GRID) / np.float32(255)
    weights += LEAST_WEIGHT
    return np.asarray(descriptors @ (weights.ravel() / weights.sum()), np.float32)


def project(descriptors: Floats, head: NDArray[np.floating]) -> Floats:
    """Map (..., n) to vectors of length 1, by an (n + 1, width) head that ends with its offset."""
    return unit(descriptors @ head[:-1] + head[-1])


def joined(shown: Floats, looks: NDArray[np.int8]) -> Floats:
    parts = (1 - LOOK_SHARE) ** 0.5 * shown, LOOK_SHARE**0.5 / look.LENGTH * looks
    return np.concatenate(parts, axis=-1, dtype=np.float32)


def in_bytes(vectors: NDArray[np.floating]) -> NDArray[np.int8]:
    return np.asarray(np.rint(look.LENGTH * unit(vectors)), np.int8)
