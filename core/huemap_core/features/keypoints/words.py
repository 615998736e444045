"""Keypoints as they are stored: a 32-bit code and a four-byte pose each.

A code holds the signs of the descriptor, the steadiest in the highest bit. Its first WORD_BITS are
the visual word, and the rest tell apart the keypoints that share a word.
"""

import numpy as np
from numpy.typing import NDArray

from huemap_core.features.canvas import Canvas
from huemap_core.features.keypoints.description import Keypoints, find_keypoints

STORED = 148
WIDTH = 2 * STORED  # the codes, then the poses; zeros follow the last keypoint in both
WORD_BITS = 20
SIZE_STEPS = 16  # an octave

StoredKeypoints = NDArray[np.uint32]

BIT_VALUES = (1 << np.arange(31, -1, -1)).astype(np.uint32)


def codes_of(keypoints: Keypoints) -> NDArray[np.uint32]:
    """(n,), never 0."""
    return np.asarray(np.maximum((keypoints.descriptors > 0) @ BIT_VALUES, 1), np.uint32)


def poses_of(keypoints: Keypoints, long_side: int) -> NDArray[np.uint32]:
    """(n,), as the bytes x, y, angle and 2 · log size + mirrored. The long side is 256 units."""
    unit = long_side / 256
    angles = np.rint(keypoints.angles * (128 / np.pi)) % 256
    sizes = np.rint(SIZE_STEPS * (2 + np.log2(keypoints.sigmas / unit))).clip(0, 127)
    poses = np.column_stack([keypoints.points / unit, angles, 2 * sizes + keypoints.mirrored])
    return np.ascontiguousarray(poses, np.uint8).view(np.uint32).ravel()


def restored(row: StoredKeypoints, long_side: int) -> Keypoints:
    """Return a stored row's keypoints, as nearly as they were kept. A descriptor is its bits."""
    codes, poses = row.reshape(2, STORED)[:, row[:STORED] > 0]
    parts = np.ascontiguousarray(poses).view(np.uint8).reshape(-1, 4)
    unit = np.float32(long_side / 256)
    return Keypoints(
        (parts[:, :2] + np.float32(0.5)) * unit,
        unit * 2 ** ((parts[:, 3] >> 1) / np.float32(SIZE_STEPS) - 2),
        parts[:, 2] * np.float32(np.pi / 128),
        parts[:, 3] & 1 > 0,
        (codes[:, None] & BIT_VALUES > 0).astype(np.float32),
    )


def compute(canvas: Canvas) -> StoredKeypoints:
    keypoints = find_keypoints(canvas.rgb, STORED)
    row = np.zeros((2, STORED), np.uint32)
    row[:, : len(keypoints.sigmas)] = (
        codes_of(keypoints),
        poses_of(keypoints, max(canvas.rgb.shape)),
    )
    return row.ravel()
