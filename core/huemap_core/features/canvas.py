"""A preview, with the pixel samples and weights that several features share."""

from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from huemap_core.features.lab import lab_of

# Samples lie on a Fibonacci lattice. No two share a row or a column, so the area of a stripe is
# measured far more finely than by a grid of as many points.
SAMPLES, LATTICE_STEP = 2584, 1597
_ORDER = np.arange(SAMPLES)
SAMPLE_POINTS = (
    np.stack([_ORDER * LATTICE_STEP % SAMPLES, _ORDER]) + 0.5
) / SAMPLES  # (2, SAMPLES): x, y

CELL_SIDE = 12  # in ΔE
_CELLS_AN_AXIS = 21  # odd, so that grey lies in the middle of a cell

CENTRE_SIGMA = 0.22  # of the picture's side
BORDER_WIDTH = 0.08
BACKDROP_SHARE = 0.03  # a colour that fills this much of the border counts half as subject
EVEN_PART = 0.15  # of the subject is spread evenly, so that an accent in a corner is still found
_CENTRE = np.exp(-((SAMPLE_POINTS - 0.5) ** 2).sum(0) / (2 * CENTRE_SIGMA**2)).astype(np.float32)
_BORDER = np.flatnonzero(np.abs(SAMPLE_POINTS - 0.5).max(0) > 0.5 - BORDER_WIDTH)


class Canvas:
    """A canvas holds one preview, and computes each shared array when a feature first asks."""

    def __init__(self, preview: NDArray[np.uint8]) -> None:
        self.preview = np.ascontiguousarray(preview)

    @cached_property
    def alpha(self) -> NDArray[np.uint8] | None:
        """(h, w) opacity, or None if it is the same everywhere and so weighs nothing."""
        if self.preview.shape[2] == 3:
            return None
        alpha = self.preview[..., 3]
        return None if alpha.min() == alpha.max() else alpha

    @cached_property
    def rgb(self) -> NDArray[np.uint8]:
        """(h, w, 3)."""
        return np.ascontiguousarray(self.preview[..., :3])

    @cached_property
    def _sampled(self) -> NDArray[np.intp]:
        """(SAMPLES,) pixel numbers. Under transparency, each stands for as much visible area."""
        height, width = self.preview.shape[:2]
        if self.alpha is not None:
            visible = np.cumsum(self.alpha, dtype=np.int64)
            along = (_ORDER + SAMPLE_POINTS[0]) / SAMPLES
            return np.asarray(np.searchsorted(visible, along * visible[-1], side="right"), np.intp)
        x, y = (SAMPLE_POINTS * [[width], [height]]).astype(np.intp)
        return np.asarray(y * width + x, np.intp)

    @cached_property
    def sample_rgb(self) -> NDArray[np.uint8]:
        """(SAMPLES, 3)."""
        return self.rgb.reshape(-1, 3).take(self._sampled, axis=0)

    @cached_property
    def sample_lab(self) -> NDArray[np.float32]:
        """(3, SAMPLES): L, a and b."""
        return np.ascontiguousarray(lab_of(self.sample_rgb).T)

    @cached_property
    def sample_cells(self) -> NDArray[np.intp]:
        """(SAMPLES,) the cube of Lab space in which each sample lies."""
        steps = np.rint(self.sample_lab * np.float32(1 / CELL_SIDE))
        strides = np.array([_CELLS_AN_AXIS**2, _CELLS_AN_AXIS, 1], np.float32)
        return np.asarray(strides @ steps + _CELLS_AN_AXIS**2 // 2, np.intp)

    @cached_property
    def subject(self) -> NDArray[np.float32]:
        """(SAMPLES,) how much each sample belongs to the subject; sums to 1.

        It lies near the centre, in colours that the border lacks. A cut-out is all subject.
        """
        if self.alpha is not None:
            return np.full(SAMPLES, 1 / SAMPLES, np.float32)
        cells = self.sample_cells
        on_border = np.bincount(cells[_BORDER], minlength=cells.max() + 1)[cells]
        weights = _CENTRE / (on_border.astype(np.float32) + BACKDROP_SHARE * len(_BORDER))
        shares = (1 - EVEN_PART) * weights / weights.sum() + EVEN_PART / SAMPLES
        return np.asarray(shares, np.float32)


def resized(image: NDArray[np.uint8], width: int, height: int) -> NDArray[np.uint8]:
    """The image at that size, each pixel the mean of those it covers."""
    return np.asarray(cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA), np.uint8)
