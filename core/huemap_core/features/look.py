"""The look vector."""

import numpy as np
from numpy.typing import NDArray

from huemap_core.features import histogram
from huemap_core.features.canvas import Canvas, resized

WIDTH = 128
LENGTH = 254


def compute(canvas: Canvas) -> NDArray[np.int8]:
    """(128,): the colour histogram beside an 8×8 layout of lightness."""
    layout = resized(canvas.rgb, 8, 8).mean(2).ravel() - 127.5
    vector = np.concatenate([histogram.compute(canvas), layout / 3])
    return np.asarray(np.rint(vector * LENGTH / np.linalg.norm(vector)).clip(-127, 127), np.int8)
