"""Describing a keypoint so that turning, mirroring, scaling and toning leave it the same.

The patch is sampled on rings, and ring r becomes harmonics c[r, m] = Σ_φ patch(r, φ) · e^(−imφ).
Turning the patch by θ multiplies c[r, m] by e^(−imθ), and mirroring it conjugates c[r, m].
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats
from huemap_core.features.fitted import fitted_table
from huemap_core.features.keypoints.detection import REACH, Peaks, find_peaks, scale_space

RINGS, SPOKES, HARMONICS = 6, 20, 7
WIDTH = 32

_RADII = (np.arange(RINGS) + 0.7) / (RINGS - 0.3)
_SPOKES = np.exp(2j * np.pi * np.arange(SPOKES) / SPOKES)
_OFFSETS = (REACH * _RADII[:, None] * _SPOKES).ravel().astype(np.complex64)
_ORDERS = np.arange(HARMONICS)
_FOURIER = (_SPOKES[:, None] ** -_ORDERS).astype(np.complex64).view(np.float32)
_RING_WEIGHTS = (_RADII * np.exp(-(_RADII**2))).astype(np.float32)


class Keypoints(NamedTuple):
    """These are a picture's keypoints, best first."""

    points: Floats
    """(n, 2): x and y in the preview's pixels."""
    sigmas: Floats
    angles: Floats
    """(n,) in radians: towards the patch's brighter side."""
    mirrored: NDArray[np.bool_]
    """(n,) whether the patch was mirrored to describe it."""
    descriptors: Floats
    """(n, WIDTH), in units of what an edit changes; the steadiest numbers come first."""


def grey_of(preview: NDArray[np.uint8]) -> Floats:
    return cv2.cvtColor(preview, cv2.COLOR_RGB2GRAY).astype(np.float32)


def find_keypoints(preview: NDArray[np.uint8], limit: int) -> Keypoints:
    space = scale_space(grey_of(preview))
    peaks = find_peaks(space, limit)
    harmonics, angles = upright_harmonics(space, peaks)
    table = fitted_table("keypoint_projection")
    even = harmonics.real @ table[:-1].real + table[-1].real
    odd = harmonics.imag @ table[:-1].imag
    # Of a patch and its mirror image, describe the one whose first odd number is positive.
    mirrored = odd[:, 0] < 0
    descriptors = even[:, 1:] + np.where(mirrored[:, None], -odd[:, 1:], odd[:, 1:])
    return Keypoints(peaks.points, peaks.sigmas, angles, mirrored, descriptors)


def upright_harmonics(space: list[Floats], peaks: Peaks) -> tuple[NDArray[np.complex64], Floats]:
    """(n, RINGS · HARMONICS) of unit length and turned upright, and the (n,) angles undone."""
    rings = _patches(space, peaks).reshape(-1, SPOKES)
    harmonics = (rings @ _FOURIER).view(np.complex64).reshape(-1, RINGS, HARMONICS)
    harmonics[:, :, 0] -= harmonics[:, :, 0].mean(axis=1, keepdims=True)
    angles = -np.angle(harmonics[:, :, 1] @ _RING_WEIGHTS)
    harmonics *= np.exp(1j * angles[:, None, None] * _ORDERS.astype(np.float32))
    flat = harmonics.reshape(-1, RINGS * HARMONICS)
    return flat / (np.linalg.norm(flat, axis=1, keepdims=True) + np.float32(1e-6)), angles


def _patches(space: list[Floats], peaks: Peaks) -> Floats:
    """(n, RINGS · SPOKES), each from the level at which its keypoint was found."""
    patches = np.empty((len(peaks.sigmas), len(_OFFSETS)), np.float32)
    spots = peaks.points.view(np.complex64) + peaks.sigmas[:, None] * _OFFSETS
    for octave in set(peaks.octaves.tolist()):
        chosen = peaks.octaves == octave
        _, height, width = space[octave].shape
        here = spots[chosen] * np.float32(0.5**octave)
        tops = (peaks.levels[chosen, None] * height).astype(np.float32)
        x, y = here.real.clip(0, width - 1), here.imag.clip(0, height - 1) + tops
        patches[chosen] = cv2.remap(space[octave].reshape(-1, width), x, y, cv2.INTER_LINEAR)
    return patches
