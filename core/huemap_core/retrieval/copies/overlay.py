"""Two pictures laid on each other, and how well their detail agrees cell by cell."""

from functools import cached_property
from itertools import pairwise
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
        self._to_pixels = to_pixels(ours)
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
        planes = list(map(highest_channel, self.rgb))
        return self._bands_of(planes, SIGMAS[:2])[0]

    def refined_warp(self) -> Warp:
        """Return the warp after one Gauss-Newton step in shift, zoom and turn."""
        (fine,) = self._bands_of(self.greys, SIGMAS[:2])
        ours, theirs = fine.details
        # Cells that show something else, such as a logo, have no say.
        trust = fine.correlations.clip(0) ** 4 * fine.weights / (fine.energies[0] + NOISE)
        gain = np.sqrt((fine.energies[0] + _TINY) / (fine.energies[1] + _TINY))
        x, y = slopes_of(ours)
        down, across = ((np.mgrid[:CELLS, :CELLS] + 0.5).T * ours.shape / CELLS + RIM - 0.5).T
        one, zero = np.ones_like(down), np.zeros_like(down)
        # This is how each cell moves in x and y, for each of the four parameters.
        moves = np.array([[one, zero, across, -down], [zero, one, down, across]])
        tensor = np.array([[cells(a * b) for a in (x, y)] for b in (x, y)])
        pull = np.array([cells(a * ours) - gain * cells(a * theirs) for a in (x, y)])
        normal = np.einsum("ipyx,ijyx,jqyx->pq", moves, tensor * trust, moves)
        wanted = np.einsum("ipyx,iyx->p", moves, pull * trust)
        right, below, zoom, turn = np.linalg.lstsq(normal, wanted)[0]
        step = np.array([[1 + zoom, -turn, right], [turn, 1 + zoom, below], [0, 0, 1]])
        return np.asarray(self.warp @ np.linalg.inv(self._to_pixels) @ step @ self._to_pixels)

    def _bands_of(self, planes: list[NDArray[Any]], sigmas: tuple[float, ...]) -> list[Band]:
        ours, theirs = (
            [(b - a) * self.shared for a, b in pairwise(blurred(plane, sigma) for sigma in sigmas)]
            for plane in planes
        )
        return list(map(Band, ours, theirs))


def cells(image: NDArray[Any]) -> Floats:
    """(CELLS, CELLS, ...): the mean of each cell."""
    return np.asarray(cv2.resize(image, (CELLS, CELLS), interpolation=cv2.INTER_AREA), np.float32)


def slopes_of(plane: Floats) -> tuple[Floats, Floats]:
    x, y = (cv2.Sobel(plane, -1, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    return np.asarray(x, np.float32), np.asarray(y, np.float32)


def highest_channel(image: NDArray[Any]) -> NDArray[Any]:
    """Return `image.max(axis=2)`, at which numpy is slow."""
    first, second, third = cv2.split(image)
    return np.asarray(np.maximum(np.maximum(first, second), third))


def _fitted(rgb: NDArray[np.uint8], width: int, height: int) -> NDArray[np.uint8]:
    """Resized, without the cost of an exact area mean where that would show no difference."""
    is_far = 2 * width < rgb.shape[1] or 2 * height < rgb.shape[0]
    method = cv2.INTER_AREA if is_far else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(rgb, (width, height), interpolation=method), np.uint8)
