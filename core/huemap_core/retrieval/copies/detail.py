"""Comparing the fine detail of two aligned grey pictures, cell by cell."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats
from huemap_core.features.keypoints.detection import blurred

CELLS = 12  # along each side
FINE, COARSE = 1.0, 2.5  # the band of detail that is compared, as sigmas
NOISE, BOLD = 2.0, 25.0  # in that band, as mean squares
CLIPPED = 5  # grey levels from black or white
# What may lie over a copy, in cells: a logo, or a caption along a side.
OVERLAYS = ((5, 6), (6, 5), (3, CELLS), (CELLS, 3))
FOREIGN = 0.5  # a correlation below which a cell shows something else
LEAST_EVIDENCE = 3  # in cells
LEAST_EVIDENCE_BESIDE_LOGOS = 5
LEAST_COMPRESSED_CORRELATION = 0.85
FAINT_SLACK = 0.2  # what is left beside a small subject is faint, and correlates less
DOUBT = 0.1  # cells' worth of disagreement that evidence has to outweigh

_SQUARE = np.ones((3, 3), np.uint8)


def cells(image: NDArray[Any]) -> Floats:
    """(CELLS, CELLS, ...): the mean of each cell."""
    return np.asarray(cv2.resize(image, (CELLS, CELLS), interpolation=cv2.INTER_AREA), np.float32)


def widened(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return np.asarray(cv2.dilate(mask.astype(np.uint8), _SQUARE), bool)


class Detail:
    """This is the fine detail of two grey pictures, blurred by FINE, where `shared` is true."""

    def __init__(self, first: Floats, second: Floats, shared: NDArray[np.bool_]) -> None:
        # A change of tone may burn out either picture, which leaves nothing to compare.
        lost = [(grey < CLIPPED) | (grey > 255 - CLIPPED) for grey in (first, second)]
        shown = ~widened(~shared | (lost[0] != lost[1]))
        a, b = ((grey - blurred(grey, COARSE)) * shown for grey in (first, second))
        self._first = a
        self.energies = np.stack([cells(a * a), cells(b * b)])
        self.correlations = cells(a * b) / np.sqrt(self.energies.prod(axis=0) + 1e-4)

    def agreement(self) -> float:
        """The cells' mean correlation, weighted by their detail; 0 if there is too little.

        It forgives a logo on one picture, and discounts a logo or a frame on both.
        """
        correlations, energy = self.correlations, self.energies.max(axis=0)
        evidence = energy**2 / (energy**2 + max(NOISE, float(np.median(energy)) / 2) ** 2)
        evidence *= np.maximum(_roundness(self._first), (1 - correlations) / 2)
        foreign = widened(correlations < FOREIGN)
        kept = evidence * ~(foreign & _heaviest_overlay(evidence * foreign * (1 - correlations)))
        rest = kept * ~_heaviest_overlay(kept * correlations)
        is_unproven = self.covered.any() and rest.sum() < LEAST_EVIDENCE_BESIDE_LOGOS
        if kept.sum() < LEAST_EVIDENCE or is_unproven:
            return 0.0
        whole, beside = (float((w * correlations).sum() / (w.sum() + DOUBT)) for w in (kept, rest))
        return min(whole, beside + FAINT_SLACK * max(0, 1 - 2 * float(rest.sum() / kept.sum())))

    @property
    def covered(self) -> NDArray[np.bool_]:
        """The cells in which one picture plainly shows something else."""
        return np.asarray((self.correlations < FOREIGN) & (self.energies.max(axis=0) > BOLD))

    def conflicts(self) -> bool:
        """Whether the detail differs where both have some. Compression removes it, but no more."""
        both = self.correlations[self.energies.min(axis=0) > NOISE]
        return len(both) > CELLS and bool(np.median(both) < LEAST_COMPRESSED_CORRELATION)


def _roundness(detail: Floats) -> Floats:
    """By cell: 0 where the detail runs one way, as along a frame, and 1 where it runs every way."""
    x, y = (np.asarray(cv2.Sobel(detail, -1, *order), np.float32) for order in ((1, 0), (0, 1)))
    xx, yy, xy = cells(x * x), cells(y * y), cells(x * y)
    return np.asarray(np.clip(10 * (xx * yy - xy**2) / ((xx + yy) ** 2 + 1e-4), 0, 1))


def _heaviest_overlay(weights: Floats) -> NDArray[np.bool_]:
    """(CELLS, CELLS): the place of the overlay that would cover the most weight."""
    sums = cv2.integral(weights)
    options = []
    for rows, columns in OVERLAYS:
        strips = sums[rows:] - sums[:-rows]
        covered = strips[:, columns:] - strips[:, :-columns]
        top, left = divmod(int(covered.argmax()), covered.shape[1])
        options.append((covered[top, left], top, top + rows, left, left + columns))
    _, top, bottom, left, right = max(options)
    place = np.zeros((CELLS, CELLS), bool)
    place[top:bottom, left:right] = True
    return place
