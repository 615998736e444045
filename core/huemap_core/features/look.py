"""The look vector: how texture, colour and place go together across a picture.

The patches' descriptors are pooled into their second moments, whose matrix root evens out the
common and the rare. A fitted linear map keeps what tells scenes apart and survives a second shot.
"""

import numpy as np
from numpy.typing import NDArray

from huemap_core.features.canvas import Canvas
from huemap_core.features.fitted import fitted_table
from huemap_core.features.patches import CHANNELS, PATCH_X, PATCH_Y, describe_patches

WIDTH = 128
LENGTH = 127  # of every vector, so that no component can overflow its byte

CENTRE_SIGMA = 0.8  # in half sides
MOMENT_FLOOR = 1e-3  # keeps the root from magnifying noise
MOMENT_POWER = 1 / 8

_WEIGHTS = np.exp(-(PATCH_X**2 + PATCH_Y**2) / (2 * CENTRE_SIGMA**2))
_ROOT_WEIGHTS = np.sqrt(_WEIGHTS / _WEIGHTS.sum())
_UPPER = np.ravel_multi_index(np.triu_indices(CHANNELS + 1), (CHANNELS + 1, CHANNELS + 1))


def compute(canvas: Canvas) -> NDArray[np.int8]:
    """(WIDTH,) of length LENGTH, so that distances and dot products give the same order."""
    return project(pooled_moments(canvas.rgb), fitted_table("look_projection"))


def pooled_moments(rgb: NDArray[np.uint8]) -> NDArray[np.float32]:
    """The upper triangle of (Σ w x xᵀ + εI)^⅛, where x is a patch's descriptor and a 1."""
    weighted = np.vstack([describe_patches(rgb) * _ROOT_WEIGHTS, _ROOT_WEIGHTS])
    values, vectors = np.linalg.eigh(weighted @ weighted.T)
    root = (vectors * (values + MOMENT_FLOOR) ** MOMENT_POWER) @ vectors.T
    return np.asarray(root.take(_UPPER), np.float32)


def project(moments: NDArray[np.float32], projection: NDArray[np.float32]) -> NDArray[np.int8]:
    """(..., n) moments -> (..., WIDTH), by an (n + 1, WIDTH) map whose last row is its offset."""
    vectors = moments @ projection[:-1] + projection[-1]
    lengths = np.sqrt((vectors * vectors).sum(-1, keepdims=True))
    return np.asarray(np.rint(vectors * (LENGTH / lengths)), np.int8)
