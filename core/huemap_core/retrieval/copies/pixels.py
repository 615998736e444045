"""The check of aligned pixels: whether two pictures show the same, and what was changed."""

from collections.abc import Iterator
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats
from huemap_core.features.keypoints.dct_signature import is_flat
from huemap_core.features.keypoints.detection import blurred
from huemap_core.retrieval.copies.detail import CELLS, FINE, NOISE, Detail, cells, widened
from huemap_core.retrieval.copies.geometry import Sample, to_pixels
from huemap_core.retrieval.copies.relation import Change, Warp

CELL_PIXELS = (6, 16)  # the least and most, along a side
RIM = 2  # pixels into which a frame bleeds

SAME_SHADE = 4.0  # grey levels
SAME_SHADE_A_CONTRAST = 0.25
LEAST_LIKENESS = 0.95  # a correlation, which two frames of noise lack
GREY, COLOURFUL = 0.5, 2.5
GREATEST_GAIN = 1.7  # in colourfulness, from a change of brightness
HUE_CELLS = 6  # so many may turn from light to dark by a shift of hue alone
BLURRED = 0.75  # of the detail's energy
PRINT_SPREAD, PAGE_EVEN_SHARE, SAME_STROKES = 1.5, 0.4, 0.7
BLURS = (1.2, 2.2)


class Overlay:
    """An overlay lays an inner picture on its part of an outer one, at the coarser's size."""

    def __init__(self, inner: Sample, outer: Sample, warp: Warp) -> None:
        """`warp` goes from the inner picture to the outer."""
        shrinking = max(inner.size) / max(outer.size)
        self.is_rescaled = np.array_equal(warp, np.eye(3)) and not 2 / 3 < shrinking < 3 / 2
        spans = np.abs(warp[:2, :2])
        outer_sides = np.minimum(outer.size, outer.rgb.shape[1::-1]) @ spans
        sides = np.minimum(np.minimum(inner.size, inner.rgb.shape[1::-1]), outer_sides)
        size = (CELLS * (sides // CELLS).clip(*CELL_PIXELS).astype(int) + 2 * RIM).tolist()
        ours = _fitted(inner.rgb, *size)
        whole = _fitted(outer.rgb, *np.rint(size @ np.abs(np.linalg.inv(warp)[:2, :2])).astype(int))
        sampling = (to_pixels(whole) @ warp @ np.linalg.inv(to_pixels(ours)))[:2]
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        theirs = cv2.warpAffine(whole, sampling, size, None, flags, cv2.BORDER_REPLICATE)
        inside = np.s_[RIM:-RIM, RIM:-RIM]
        self.rgb = ours[inside], np.asarray(theirs, np.uint8)[inside]
        ones = np.ones(whole.shape[:2], np.float32)
        self._shared = cv2.warpAffine(ones, sampling, size, None, flags)[inside] > 0.5
        self._greys = [blurred(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), FINE) for rgb in self.rgb]

    @cached_property
    def _detail(self) -> Detail:
        return Detail(self._greys[0], self._greys[1], self._shared)

    def agreements(self) -> Iterator[float]:
        """How well the detail agrees, up to 1: as it is, then allowing for each change seen."""
        yield self._detail.agreement()
        a, b = self._greys
        if Change.BLURRED in self.changes:
            yield from (Detail(blurred(a, sigma), b, self._shared).agreement() for sigma in BLURS)
        if Change.SHARPER in self.changes:
            yield from (Detail(a, blurred(b, sigma), self._shared).agreement() for sigma in BLURS)
        if self.is_rescaled:  # a small copy may be compressed so hard that only coarse detail lasts
            yield Detail(blurred(a, BLURS[0]), blurred(b, BLURS[0]), self._shared).agreement()
        if Change.RECOLOURED in self.changes:  # a shift of hue keeps the brightest channel
            a, b = (blurred(np.maximum.reduce(cv2.split(rgb)), FINE) for rgb in self.rgb)
            yield Detail(a, b, self._shared).agreement()

    def is_unchanged(self) -> bool:
        """Whether every cell has the same shades, but for what compression does."""
        a, b = self._greys
        contrast = np.sqrt(np.maximum(cells(a * a) - cells(a) ** 2, 0))
        if (cells((a - b) ** 2) > (SAME_SHADE + SAME_SHADE_A_CONTRAST * contrast) ** 2).any():
            return False
        if any(is_flat(rgb) for rgb in self.rgb) or self.changes or self._detail.conflicts():
            return False
        ours, theirs = (blurred(rgb, 2 * FINE) for rgb in self.rgb)
        return bool(cv2.matchTemplate(ours, theirs, cv2.TM_CCOEFF_NORMED).item() >= LEAST_LIKENESS)

    @cached_property
    def changes(self) -> tuple[Change, ...]:
        """What the outer picture is, against the inner."""
        covered = self._detail.covered
        plain = ~widened(covered)
        change = self._change_in(plain) if plain.any() else None
        is_partial = covered.sum() > (HUE_CELLS if change == Change.RECOLOURED else 0)
        return tuple(filter(None, (change, Change.PARTIAL if is_partial else None)))

    def _change_in(self, plain: NDArray[np.bool_]) -> Change | None:
        colours = [cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb) for rgb in self.rgb]
        a, b = (cells(each)[plain, 1:] - 128 for each in colours)
        ours, theirs = (float(np.median(np.abs(chroma).max(axis=1))) for chroma in (a, b))
        if min(ours, theirs) < GREY and max(ours, theirs) > COLOURFUL:
            return Change.GREY if theirs < ours else Change.IN_COLOUR
        gain = np.clip((theirs + 1) / (ours + 1), 1 / GREATEST_GAIN, GREATEST_GAIN)
        if np.median(np.abs(b - gain * a).max(axis=1)) > SAME_SHADE:
            return Change.RECOLOURED
        a, b = (cells(grey)[plain] for grey in self._greys)
        if abs(brightening := float(np.mean(b - a))) > SAME_SHADE:
            return Change.BRIGHTER if brightening > 0 else Change.DARKER
        if np.abs(b - a).mean() > SAME_SHADE / 2:
            return Change.CONTRAST
        if abs(theirs - ours) > SAME_SHADE:
            return Change.RECOLOURED
        before, after = self._detail.energies[:, plain].mean(axis=1) + NOISE
        if not BLURRED < after / before < 1 / BLURRED:
            return Change.BLURRED if after < before else Change.SHARPER
        return None


def have_other_strokes(first: Sample, second: Sample, strips: int) -> bool:
    """Whether two pages of one size hold different print, too small for cells to tell apart.

    They must do so in half of the strips or more, so with several, a stamp is forgiven.
    """
    if first.size != second.size or first.rgb.shape != second.rgb.shape:
        return False
    a, b = (
        cv2.cvtColor(each.rgb, cv2.COLOR_RGB2GRAY).astype(np.float32) for each in (first, second)
    )
    differing = map(_other_strokes, np.array_split(a, strips), np.array_split(b, strips))
    return 2 * sum(differing) >= strips


def _other_strokes(a: Floats, b: Floats) -> bool:
    for axis in (0, 1):
        ours, theirs = np.diff(a, axis=axis).ravel(), np.diff(b, axis=axis).ravel()
        spreads = ours.std(), theirs.std()
        is_print = min(spreads) > PRINT_SPREAD and np.mean(ours == 0) > PAGE_EVEN_SHARE
        if is_print and np.mean(ours * theirs) < SAME_STROKES * np.prod(spreads):
            return True
    return False


def _fitted(rgb: NDArray[np.uint8], width: int, height: int) -> NDArray[np.uint8]:
    """Resized, without the cost of an exact area mean where that would show no difference."""
    is_far = 2 * width < rgb.shape[1] or 2 * height < rgb.shape[0]
    method = cv2.INTER_AREA if is_far else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(rgb, (width, height), interpolation=method), np.uint8)
