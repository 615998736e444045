"""Finding keypoints: the peaks of the Hessian's determinant over position and scale."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats

LEVELS = 3  # an octave
FINEST_SIGMA = 1.15  # of an octave's first level, in its own pixels
PREVIEW_SIGMA = 0.5
SMALLEST_OCTAVE = 20
FAINTEST = 0.35  # in grey levels; fainter peaks are JPEG's doing
REACH = 7.0  # the radius of the patch around a keypoint, in its sigmas
# A crop shows as large what was small, so large keypoints are kept though they are fainter.
SIZE_BIAS = 0.7
# Strength is judged partly against the surroundings, so that a crop of a calm part has keypoints.
SURROUNDINGS_SIGMA = 24
SURROUNDINGS_BIAS = 0.7

_SIGMAS = FINEST_SIGMA * 2 ** (np.arange(LEVELS + 2) / LEVELS)
_STEPS = np.sqrt(np.diff(_SIGMAS**2))
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class Peaks(NamedTuple):
    """These are keypoints before they are described, best first."""

    points: Floats
    """(n, 2): x and y in the preview's pixels."""
    sigmas: Floats
    """(n,) in the preview's pixels."""
    octaves: NDArray[np.intp]
    levels: NDArray[np.intp]


def scale_space(grey: Floats) -> list[Floats]:
    """By octave: (LEVELS + 2, h, w), ever more blurred. Each octave keeps every second pixel."""
    octaves: list[Floats] = []
    first = blurred(grey, (FINEST_SIGMA**2 - PREVIEW_SIGMA**2) ** 0.5)
    while not octaves or min(first.shape) >= SMALLEST_OCTAVE:
        stack = np.empty((LEVELS + 2, *first.shape), np.float32)
        stack[0] = first
        for level, step in enumerate(_STEPS):
            stack[level + 1] = blurred(stack[level], step)
        octaves.append(stack)
        first = stack[LEVELS, ::2, ::2]
    return octaves


def find_peaks(space: list[Floats], limit: int) -> Peaks:
    found = [_peaks_of(stack) for stack in space]
    octaves = np.repeat(np.arange(len(found)), [each.shape[1] for each in found])
    level, y, x, strength = np.concatenate(found, axis=1)
    points = np.stack([x, y], axis=1) * 2.0 ** octaves[:, None]
    sigmas = FINEST_SIGMA * 2 ** (octaves + level / LEVELS)
    size = np.array(space[0].shape[:0:-1])
    inside = np.minimum(points, size - 1 - points).min(axis=1) / (REACH * sigmas)
    scores = strength * sigmas**SIZE_BIAS * np.minimum(inside, 1) ** 2
    scores /= _surroundings(points, strength, size) ** SURROUNDINGS_BIAS
    best = np.argsort(-scores, kind="stable")
    best = best[inside[best] > 0.4][:limit]
    return Peaks(
        points[best].astype(np.float32),
        sigmas[best].astype(np.float32),
        octaves[best],
        np.rint(level[best]).astype(np.intp),
    )


def blurred(image: NDArray[Any], sigma: float) -> Floats:
    side = 2 * int(3 * sigma + 0.5) + 1
    return np.asarray(
        cv2.GaussianBlur(np.asarray(image, np.float32), (side, side), sigma), np.float32
    )


def _peaks_of(stack: Floats) -> Floats:
    """(4, n): level, y, x and strength of the peaks of σ⁴ · |Lxx · Lyy − Lxy²|."""
    _, height, width = stack.shape
    tall = stack.reshape(-1, width)  # one call serves all levels; the seams are masked below
    xx, yy, xy = (cv2.Sobel(tall, cv2.CV_32F, *order) for order in ((2, 0), (0, 2), (1, 1)))
    response = cv2.absdiff(cv2.multiply(xx, yy, dst=xx), cv2.multiply(xy, xy, dst=xy), dst=xx)
    response = np.asarray(response, np.float32).reshape(stack.shape)
    response *= (_SIGMAS[:, None, None] ** 4 / 16).astype(np.float32)
    response[:, [0, -1]] = response[:, :, [0, -1]] = 0
    highest = cv2.dilate(response.reshape(-1, width), _NEIGHBOURS, dst=yy).ravel()
    flat, plane = response.ravel(), height * width
    at = plane + np.flatnonzero(flat[plane:-plane] == highest[plane:-plane])
    at = at[
        flat[at] > np.maximum(np.maximum(highest[at - plane], highest[at + plane]), FAINTEST**2)
    ]
    strides = np.array([[plane], [width], [1]])
    before, peak, after = flat[at - strides], flat[at], flat[at + strides]
    vertex = (after - before) / (4 * peak - 2 * (before + after) + 1e-6)  # of a parabola
    places = np.stack(np.unravel_index(at, stack.shape)) + vertex
    return np.vstack([places, np.sqrt(peak)], dtype=np.float32)


def _surroundings(points: Floats, strength: Floats, size: NDArray[np.intp]) -> Floats:
    """(n,): how much strength lies around each point."""
    cell = SURROUNDINGS_SIGMA // 2
    x, y = (points // cell).astype(np.intp).T
    grid = np.zeros(size[::-1] // cell + 1, np.float32)
    np.add.at(grid, (y, x), strength)
    return np.asarray(blurred(grid, SURROUNDINGS_SIGMA / cell)[y, x])
