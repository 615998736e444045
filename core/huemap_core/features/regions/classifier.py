"""A small convolutional network that gives each part of a picture its odds of being man-made."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from huemap_core.features.canvas import resized
from huemap_core.features.fitted import TABLES

NETWORK = TABLES / "object_classifier.onnx"
SIDE = 192  # of the square that it sees
GRID = 24  # of its answers


def network_input(rgb: NDArray[np.uint8], side: int = SIDE) -> NDArray[np.float32]:
    """(h, w, 3) sRGB -> (3, side, side), spread about 0 as for any network that knows ImageNet."""
    planes = resized(rgb, side, side).transpose(2, 0, 1).astype(np.float32, order="C")
    return np.asarray(planes / 58 - 2, np.float32)


def object_odds(rgb: NDArray[np.uint8]) -> NDArray[np.float32]:
    """(h, w, 3) sRGB -> (GRID, GRID) log odds. Not for two threads at once."""
    network = _network()
    network.setInput(network_input(rgb)[None])
    return np.array(network.forward()[0, 0], np.float32)


@cache
def _network() -> cv2.dnn.Net:
    return cv2.dnn.readNetFromONNX(np.fromfile(NETWORK, np.uint8))
