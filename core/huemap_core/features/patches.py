"""Describes each patch of a 16×16 grid by its texture at three scales, its colour and its place."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats
from huemap_core.features.naming import BASIC_NAMES, name_shares

SIDE = 128  # of the square that is described: no finer than an embedded thumbnail
GRID = 16
CHANNELS = 45

# In grey levels.
NOISE = 1.5  # contrast below which a patch is simply smooth
FAINT = 4.0  # keeps a ratio of two faint contrasts near zero
TYPICAL_CONTRAST = 9.0
TYPICAL_CHROMA = 2.0  # after the root below
_LAB_GAINS = np.array([[0.5], [2], [2]], np.float32)  # bring L, a and b near that contrast

# These give each kind of channel its say beside the logarithms of contrast.
SLOPE_WEIGHT = 0.7
LIGHTNESS_WEIGHT = 0.015
CHROMA_WEIGHT = 0.3
COLOUR_CONTRAST_WEIGHT = 0.7
NAME_WEIGHT = 0.6
PLACE_WEIGHT = 0.6

# 3×3 filters: an edge and a ridge across each of four directions, then a spot.
_PIXEL = np.eye(9, dtype=np.float32)
_AHEAD, _CENTRE, _BEHIND = _PIXEL[5:], _PIXEL[4], _PIXEL[3::-1]
_FILTERS = np.vstack([_AHEAD - _BEHIND, _AHEAD + _BEHIND - 2 * _CENTRE, _CENTRE - 1 / 9])
_EDGES, _EDGES_AND_RIDGES, _DOWNWARDS, _SPOT = slice(4), slice(8), 2, 8

PATCH_Y, PATCH_X = ((np.mgrid[:GRID, :GRID].reshape(2, -1) + 0.5) * 2 / GRID - 1).astype(np.float32)
"""(GRID²,) each, in −1..1."""
_PLACES = PLACE_WEIGHT * np.stack([PATCH_Y, np.abs(PATCH_Y) - 0.5, np.abs(PATCH_X) - 0.5])


def describe_patches(rgb: NDArray[np.uint8]) -> Floats:
    """(h, w, 3) sRGB -> (CHANNELS, GRID²), each channel near zero for a typical patch."""
    square = _halved(cv2.resize(rgb, (2 * SIDE, 2 * SIDE)))
    fine = np.asarray(cv2.cvtColor(square, cv2.COLOR_RGB2GRAY), np.float32)
    medium = np.asarray(cv2.pyrDown(fine), np.float32)
    coarse = np.asarray(cv2.pyrDown(medium), np.float32)
    return np.vstack(
        [
            _texture(fine),
            _texture(medium),
            _texture(coarse)[_EDGES],
            _colour(_halved(square)),
            _PLACES,
        ]
    )


def _texture(grey: Floats) -> Floats:
    """(10, GRID²): edges, ridges, whether it brightens downwards, and whether spots are bright."""
    side = len(grey)
    padded = cv2.copyMakeBorder(grey, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    # One block for both: apart, malloc would return them to the kernel after every picture.
    neighbours, responses = np.empty((2, 9, side, side), np.float32)
    for i, (y, x) in enumerate(np.ndindex(3, 3)):
        neighbours[i] = padded[y : y + side, x : x + side]
    np.matmul(_FILTERS, neighbours.reshape(9, -1), out=responses.reshape(9, -1))
    slope, spot = _pooled(responses[[_DOWNWARDS, _SPOT]])
    energy = _pooled(np.abs(responses, out=responses))
    return np.vstack(
        [
            _log_contrast(energy[_EDGES_AND_RIDGES]),
            SLOPE_WEIGHT * slope / (energy[_DOWNWARDS] + FAINT),
            spot / (energy[_SPOT] + NOISE),
        ]
    )


def _colour(rgb: NDArray[np.uint8]) -> Floats:
    """(18, GRID²): the deviation and the mean of L, a and b, the chroma, and the basic names."""
    lab = np.array(cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab).transpose(2, 0, 1), np.float32, order="C")
    lab -= 128
    mean = _pooled(lab)
    deviation = np.sqrt(np.maximum(_pooled(lab * lab) - mean * mean, 0))
    # A root spreads out the muted colours, which most of a photo has.
    opponents = np.sign(mean[1:]) * (np.sqrt(np.abs(mean[1:]) + 4) - 2)
    small = _halved(rgb)
    names = name_shares(small.reshape(-1, 3)).T[: len(BASIC_NAMES)]
    return np.vstack(
        [
            COLOUR_CONTRAST_WEIGHT * _log_contrast(deviation * _LAB_GAINS),
            LIGHTNESS_WEIGHT * mean[0],
            CHROMA_WEIGHT * opponents,
            CHROMA_WEIGHT * (np.hypot(*opponents) - TYPICAL_CHROMA),
            NAME_WEIGHT * np.sqrt(_pooled(names.reshape(-1, *small.shape[:2]))),
        ]
    )


def _log_contrast(contrast: Floats) -> Floats:
    return np.asarray(np.log((contrast + NOISE) / TYPICAL_CONTRAST), np.float32)


def _pooled(planes: Floats) -> Floats:
    """(n, side, side) -> (n, GRID²), the mean of each patch. OpenCV is quickest by halves."""
    stacked = planes.reshape(-1, planes.shape[2])
    while stacked.shape[1] > GRID:
        stacked = _halved(stacked)
    return stacked.reshape(len(planes), -1)


def _halved(image: NDArray[Any]) -> NDArray[Any]:
    return cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
