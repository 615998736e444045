"""Conversions between sRGB and CIELAB, where Euclidean distance is the colour difference ΔE."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

# Lab in bytes, as OpenCV packs it: byte = value / LAB_STEP + LAB_ZERO.
LAB_STEP = np.array([100 / 255, 1, 1], np.float32)
LAB_ZERO = np.array([0, 128, 128], np.float32)


def lab_of(rgb: ArrayLike) -> NDArray[np.float32]:
    """(n, 3) sRGB in 0..255 -> (n, 3) Lab."""
    unit = np.asarray(rgb, np.float32).reshape(1, -1, 3) / np.float32(255)
    return np.asarray(cv2.cvtColor(unit, cv2.COLOR_RGB2Lab)[0], np.float32)


def rgb_of(lab: ArrayLike) -> NDArray[np.uint8]:
    """(n, 3) Lab -> (n, 3) sRGB in 0..255, clipped to the gamut."""
    unit = cv2.cvtColor(np.asarray(lab, np.float32).reshape(1, -1, 3), cv2.COLOR_Lab2RGB)[0]
    return to_bytes(unit * 255)


def to_bytes(values: NDArray[Any]) -> NDArray[np.uint8]:
    """The nearest whole numbers in 0..255."""
    return np.asarray(np.minimum(np.maximum(values + 0.5, 0), 255), np.uint8)
