"""Divides a picture into K-means regions, and judges each to be an object or scenery."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats
from huemap_core.features.canvas import Canvas, resized
from huemap_core.features.regions.network import network_output

SIDE = 40  # of the square of pixels that is divided
SEEDS = 8  # a side: regions start as squares, so no chance is involved
REGIONS = SEEDS**2
ROUNDS = 4
PLACE_WEIGHT = 1.2  # the picture's side, beside the cone's height of 1
SURE = 4.0  # log odds beyond which a patch has no greater say in its region

_PLACES = np.mgrid[:SIDE, :SIDE].reshape(2, -1).T
_SQUARES = (_PLACES * SEEDS // SIDE) @ [SEEDS, 1]


class Segments(NamedTuple):
    """These are the regions of like colour that a picture is split into."""

    colours: Floats
    """(SIDE², 3) each pixel in the HSV cone."""
    opacity: Floats
    """(SIDE²,) in 0..1."""
    labels: NDArray[np.intp]
    """(SIDE²,) each pixel's region."""
    region_colours: Floats
    """(REGIONS, 3)."""
    odds: Floats
    """(REGIONS,) the log odds that it is man-made."""

    @property
    def is_object(self) -> NDArray[np.bool_]:
        return self.odds > 0

    @property
    def areas(self) -> Floats:
        """(REGIONS,) the share of the visible picture."""
        visible = np.bincount(self.labels, self.opacity, REGIONS)
        return np.asarray(visible / max(visible.sum(), 1), np.float32)


def segment(canvas: Canvas) -> Segments:
    colours = cone_of(resized(canvas.rgb, SIDE, SIDE))
    opacity = np.ones(SIDE**2, np.float32)
    if canvas.alpha is not None:
        opacity *= resized(canvas.alpha, SIDE, SIDE).ravel() / 255
    points = np.hstack([colours, _PLACES * (PLACE_WEIGHT / SIDE)], dtype=np.float32)
    labels, centres = k_means(points, _SQUARES, ROUNDS)
    odds = cv2.resize(network_output(canvas).odds.clip(-SURE, SURE), (SIDE, SIDE))
    votes = odds.ravel() * opacity - SURE * (1 - opacity)  # empty space is no object
    verdicts = np.bincount(labels, votes, REGIONS) / np.bincount(labels, None, REGIONS).clip(min=1)
    return Segments(colours, opacity, labels, centres[:, :3], verdicts.astype(np.float32))


def cone_of(rgb: NDArray[np.uint8]) -> Floats:
    """(h, w, 3) sRGB -> (h·w, 3) in 0..1: ½ + ½·SV·cos H, ½ + ½·SV·sin H, and V."""
    hsv = cv2.cvtColor(rgb.astype(np.float32) / 255, cv2.COLOR_RGB2HSV)
    hue, saturation, value = hsv.reshape(-1, 3).T
    angle, radius = np.radians(hue), saturation * value / 2
    cone = [0.5 + radius * np.cos(angle), 0.5 + radius * np.sin(angle), value]
    return np.stack(cone, axis=1, dtype=np.float32)


def k_means(
    points: Floats, labels: NDArray[np.intp], rounds: int
) -> tuple[NDArray[np.intp], Floats]:
    """Lloyd's algorithm on (n, width) points from first labels. Returns labels and their means."""
    count = int(labels.max()) + 1
    _, found, centres = cv2.kmeans(
        points,
        count,
        labels.astype(np.int32)[:, None],
        (cv2.TERM_CRITERIA_MAX_ITER, rounds, 0),
        1,
        cv2.KMEANS_USE_INITIAL_LABELS,
    )
    return found.ravel().astype(np.intp), np.asarray(centres, np.float32)
