"""A picture's broadest shades, by which one too smooth for keypoints still finds its copies."""

import cv2
import numpy as np
from numpy.typing import NDArray

from huemap_core.features.canvas import Canvas, resized

SIDE = 32
MEANS = 3
# Channel, row and column of the cosine transform: the three means first, then ever finer waves.
_WAVES = [(channel, 0, 0) for channel in range(MEANS)]
_WAVES += [(0, row, order - row) for order in range(1, 5) for row in range(order + 1)]
_WAVES += [(channel, row, 1 - row) for channel in (1, 2) for row in (0, 1)]
WIDTH = len(_WAVES)
FLAT = 3  # grey levels of spread, below which a picture shows nothing that could be a copy


def is_flat(rgb: NDArray[np.uint8]) -> bool:
    return bool(np.max(cv2.meanStdDev(rgb)[1]) < FLAT)


def compute(canvas: Canvas) -> NDArray[np.int8]:
    """(WIDTH,) in grey levels; all zeros for a flat picture."""
    if is_flat(canvas.rgb):
        return np.zeros(WIDTH, np.int8)
    small = cv2.cvtColor(resized(canvas.rgb, SIDE, SIDE), cv2.COLOR_RGB2YCrCb)
    waves = np.stack([cv2.dct(plane - np.float32(128)) for plane in cv2.split(small)]) / SIDE
    return np.asarray(np.rint(waves[tuple(np.transpose(_WAVES))]).clip(-127, 127), np.int8)
