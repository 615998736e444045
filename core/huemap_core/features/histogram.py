"""GalSOM's colour histogram: 64 RGB bins, four a channel."""

import cv2
import numpy as np
from numpy.typing import NDArray

from huemap_core.features.canvas import Canvas
from huemap_core.features.lab import to_bytes

LEVELS = 4
WIDTH = LEVELS**3
LENGTH = 255  # of every vector


def compute(canvas: Canvas) -> NDArray[np.uint8]:
    """(64,): round(255 √share) of bin 16 r + 4 g + b, so Euclidean distance is Hellinger's."""
    if canvas.alpha is None:
        counts = cv2.calcHist([canvas.rgb], [0, 1, 2], None, [LEVELS] * 3, [0, 256] * 3).ravel()
    else:
        bins = (canvas.rgb // (256 // LEVELS)) @ np.array([LEVELS**2, LEVELS, 1])
        counts = np.bincount(bins.ravel(), canvas.alpha.ravel(), WIDTH)
    return to_bytes(LENGTH * np.sqrt(counts / counts.sum(), dtype=np.float64))
