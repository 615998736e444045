"""What the classifier sees of each patch: the look's descriptor, straightness and rarity."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from huemap_core.features.patches import GRID, describe_patches

Floats = NDArray[np.float32]

SIDE = 256
SCALES = 3
FAINT = 6.0  # a Sobel response that is only noise
HUE_REACH, COLOUR_REACH = 5.0, 12.0  # in ΔE: how near two colours are that count as the same
RARE = 0.01
_TO_DELTA_E = np.array([0.4, 1, 1], np.float32)  # from Lab bytes

_OFF_CENTRE = np.abs(np.mgrid[:GRID, :GRID] - (GRID - 1) / 2).reshape(2, -1)
_PARTS = np.stack([np.ones(GRID**2), _OFF_CENTRE.max(0) > GRID / 2 - 1], axis=1)
_WHOLE_AND_BORDER = (_PARTS / _PARTS.sum(0)).astype(np.float32)
_PLACES = np.mgrid[:GRID, :GRID].reshape(2, -1).T.astype(np.float32) / GRID


def patch_cues(rgb: NDArray[np.uint8]) -> Floats:
    """(h, w, 3) sRGB -> (GRID, GRID, cues)."""
    grey = squared(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), SIDE)
    cues = [describe_patches(rgb).T.reshape(GRID, GRID, -1), _rarity(rgb)]
    for _ in range(SCALES):
        cues.append(_straightness(grey))
        grey = cv2.pyrDown(grey)
    return np.concatenate(cues, axis=2, dtype=np.float32)


def _rarity(rgb: NDArray[np.uint8]) -> Floats:
    """(GRID, GRID, 8) how much of the picture and of its border has the patch's colour, and how
    widely that colour is spread across and down. A thing's colours keep to one place."""
    lab = cv2.cvtColor(squared(rgb, GRID), cv2.COLOR_RGB2Lab).reshape(-1, 3) - np.float32(128)
    cues = []
    for points in (lab[:, 1:] / HUE_REACH, lab * _TO_DELTA_E / COLOUR_REACH):
        halves = (points * points).sum(1) / 2
        alike = np.exp(np.maximum(points @ points.T - halves - halves[:, None], -20))
        shares = alike @ _WHOLE_AND_BORDER
        means, squares = (alike @ _PLACES**power / alike.sum(1)[:, None] for power in (1, 2))
        cues += [np.log(shares + RARE), np.sqrt(np.abs(squares - means**2) + RARE**2)]
    return np.hstack(cues).reshape(GRID, GRID, -1)


def _straightness(grey: NDArray[np.uint8]) -> Floats:
    """(GRID, GRID, 6), from the gradient's length m and angle θ.

    Parallel edges add up in m·e^2iθ, and edges at right angles too in m·e^4iθ. Made things also
    have a few strong edges between smooth faces, where foliage has many middling ones.
    """
    across, down = cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)
    energy = across * across + down * down + 1
    length = np.sqrt(energy)
    cos2, sin2 = (across * across - down * down) / length, 2 * across * down / length
    cos4, sin4 = (cos2 * cos2 - sin2 * sin2) / length, 2 * cos2 * sin2 / length
    planes = [squared(each, 2 * GRID) for each in (length, energy, cos2, sin2, cos4, sin4)]
    planes.append(np.hypot(planes[2], planes[3]))
    length, energy, cos2, sin2, cos4, sin4, locally = (squared(each, GRID) for each in planes)
    length += FAINT
    shares = np.dstack([np.hypot(cos2, sin2), locally, np.hypot(cos4, sin4), cos4])
    sparseness = np.log((np.sqrt(energy) + FAINT) / length)
    return np.dstack([shares / length[..., None], sparseness, np.log(length)])


def squared(image: NDArray[Any], side: int) -> NDArray[Any]:
    """The image as a square, each pixel near the mean of those it covers. Halving is quickest."""
    start = side
    while start * 1.5 < max(image.shape[:2]) and start < SIDE:
        start *= 2
    if image.shape[:2] != (start, start):
        image = cv2.resize(image, (start, start))
    while len(image) > side:
        image = cv2.resize(image, None, fx=0.5, fy=0.5)
    return image
