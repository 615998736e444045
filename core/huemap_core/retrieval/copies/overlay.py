"""Two pictures laid on each other, and how well their detail agrees cell by cell."""

from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats
from huemap_core.features.keypoints.detection import blurred
from huemap_core.retrieval.copies.geometry import Sample, to_pixels
from huemap_core.retrieval.copies.relation import Warp

CELLS = 12  # along each side
RIM = 2  # pixels into which a frame bleeds
# The fine band of detail lies between the first two of these sigmas, and the coarse one above it.
SIGMAS = (1.0, 2.5, 5.0)
NOISE = 2.0  # what compression leaves in a band, as a mean square

_TINY = 1e-4


class Band:
    """A band is the detail of one size in two grey pictures. Its arrays are (CELLS, CELLS)."""

    def __init__(self, ours: Floats, theirs: Floats) -> None:
        self.details = ours, theirs
        self.energies = np.stack([cells(ours * ours), cells(theirs * theirs)])
        self._products = cells(ours * theirs)
        self.correlations = self._products / np.sqrt(self.energies.prod(axis=0) + _TINY)
        # A cell says little unless one of the pictures has more than noise in it.
        energy = self.energies.max(axis=0)
        self.weights = (energy**2 + _TINY) / (energy**2 + NOISE**2)

    @property
    def likeness(self) -> float:
        """The cells' mean correlation, in which two empty cells count as alike."""
        spreads = np.sqrt((self.energies + NOISE).prod(axis=0))
        return float(np.mean((self._products + NOISE) / spreads).clip(0, 1))


class Overlay:
    """An overlay lays an inner picture on its part of an outer one, at the coarser's size."""

    def __init__(self, inner: Sample, outer: Sample, warp: Warp) -> None:
        """`warp` goes from the inner picture to the outer."""
        self.inner, self.outer, self.warp = inner, outer, warp
        outer_sides = np.minimum(outer.size, outer.rgb.shape[1::-1]) @ np.abs(warp[:2, :2])
        sides = np.minimum(np.minimum(inner.size, inner.rgb.shape[1::-1]), outer_sides)
        cell_pixels = (sides // CELLS).clip(CELLS // 2, CELLS).astype(int)
        size = (CELLS * cell_pixels + 2 * RIM).tolist()
        ours = _fitted(inner.rgb, *size)
        whole = _fitted(outer.rgb, *np.rint(size @ np.abs(np.linalg.inv(warp)[:2, :2])).astype(int))
        sampling = (to_pixels(whole) @ warp @ np.linalg.inv(to_pixels(ours)))[:2]
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        theirs = cv2.warpAffine(whole, sampling, size, None, flags, cv2.BORDER_REPLICATE)
        inside = np.s_[RIM:-RIM, RIM:-RIM]
        self.rgb = ours[inside], np.asarray(theirs, np.uint8)[inside]
        ones = np.ones(whole.shape[:2], np.uint8)
        covered = cv2.warpAffine(ones, sampling, size, None, flags)
        self.shared = cv2.erode(covered, np.ones((2 * RIM + 1,) * 2, np.uint8))[inside] > 0
        self.greys = [cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY) for rgb in self.rgb]

    @cached_property
    def bands(self) -> list[Band]:
        """The fine band and the coarse one, of the shades of grey."""
        return self._bands_of(self.greys, SIGMAS)

    @cached_property
    def brightest(self) -> Band:
        """The fine band of each pixel's brightest channel, which a shift of hue keeps."""
        planes = [np.maximum.reduce(cv2.split(rgb)) for rgb in self.rgb]
        return self._bands_of(planes, SIGMAS[:2])[0]

    def _bands_of(self, planes: list[NDArray[Any]], sigmas: tuple[float, ...]) -> list[Band]:
        ours, theirs = (
            np.diff([blurred(plane, sigma) for sigma in sigmas], axis=0) * self.shared
            for plane in planes
        )
        return list(map(Band, ours, theirs))


def cells(image: NDArray[Any]) -> Floats:
    """(CELLS, CELLS, ...): the mean of each cell."""
    return np.asarray(cv2.resize(image, (CELLS, CELLS), interpolation=cv2.INTER_AREA), np.float32)


def _fitted(rgb: NDArray[np.uint8], width: int, height: int) -> NDArray[np.uint8]:
    """Resized, without the cost of an exact area mean where that would show no difference."""
    is_far = 2 * width < rgb.shape[1] or 2 * height < rgb.shape[0]
    method = cv2.INTER_AREA if is_far else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(rgb, (width, height), interpolation=method), np.uint8)
