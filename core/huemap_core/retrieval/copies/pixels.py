"""The check of aligned pixels: whether two pictures agree in detail, and what was changed."""

from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from huemap_core.features.canvas import resized
from huemap_core.features.keypoints.gist import is_flat
from huemap_core.retrieval.copies.geometry import Sample, to_pixels
from huemap_core.retrieval.copies.relation import Warp

Floats = NDArray[np.float32]

CELLS = 12  # along each side
CELL_PIXELS = (6, 16)  # the least and most, along a side
FINE, COARSE = 1.0, 2.5  # the band of detail that is compared, as sigmas
NOISE = 1.0  # in that band, as a variance
CLIPPED = 250
# What may lie over a copy, in cells: a logo, or a caption along a side.
OVERLAYS = ((4, 5), (5, 4), (2, CELLS), (CELLS, 2))
DOUBT = 0.5  # cells' worth of disagreement that evidence has to outweigh

SAME_SHADE = 4.0  # grey levels
SAME_SHADE_A_CONTRAST = 0.25
GREY = 2.5
BLURRED = 0.6


def _blurred(image: NDArray[np.generic], sigma: float) -> Floats:
    side = 2 * int(2.5 * sigma + 0.5) + 1
    return np.asarray(cv2.GaussianBlur(image.astype(np.float32), (side, side), sigma), np.float32)


def _cells(image: Floats) -> Floats:
    return np.asarray(cv2.resize(image, (CELLS, CELLS), interpolation=cv2.INTER_AREA), np.float32)


def _without_heaviest_overlay(weights: Floats) -> NDArray[np.bool_]:
    """(CELLS, CELLS): false in the place of the overlay that would cover the most weight."""
    sums = cv2.integral(weights)
    options = []
    for rows, columns in OVERLAYS:
        strips = sums[rows:] - sums[:-rows]
        covered = strips[:, columns:] - strips[:, :-columns]
        top, left = divmod(int(covered.argmax()), covered.shape[1])
        options.append((covered[top, left], top, top + rows, left, left + columns))
    _, top, bottom, left, right = max(options)
    rest = np.ones((CELLS, CELLS), bool)
    rest[top:bottom, left:right] = False
    return rest


class Overlay:
    """An inner picture, and the same part of an outer one, at the resolution of the coarser."""

    def __init__(self, inner: Sample, outer: Sample, warp: Warp) -> None:
        """`warp` goes from the inner picture to the outer."""
        spans = np.abs(warp[:2, :2])
        outer_sides = np.minimum(outer.size, outer.rgb.shape[1::-1]) @ spans
        sides = np.minimum(np.minimum(inner.size, inner.rgb.shape[1::-1]), outer_sides)
        size = (CELLS * np.rint(sides / CELLS).clip(*CELL_PIXELS).astype(int)).tolist()
        ours = _fitted(inner.rgb, *size)
        whole = _fitted(outer.rgb, *np.rint(size @ np.abs(np.linalg.inv(warp)[:2, :2])).astype(int))
        sampling = (to_pixels(whole) @ warp @ np.linalg.inv(to_pixels(ours)))[:2]
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        theirs = cv2.warpAffine(whole, sampling, size, None, flags, cv2.BORDER_REPLICATE)
        self.rgb = ours, np.asarray(theirs, np.uint8)
        self._shared = cv2.warpAffine(
            np.ones(whole.shape[:2], np.float32), sampling, size, None, flags
        )

    @cached_property
    def _greys(self) -> list[Floats]:
        return [_blurred(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), FINE) for rgb in self.rgb]

    @cached_property
    def _moments(self) -> tuple[Floats, Floats, Floats]:
        """By cell: the mean of a², b² and a·b, for the two pictures' detail a and b."""
        # A change of tone may burn out either picture, which leaves nothing to compare.
        lost = [(grey > CLIPPED) | (grey < 255 - CLIPPED) for grey in self._greys]
        shown = cv2.erode(self._shared * (lost[0] == lost[1]), None)
        a, b = ((grey - _blurred(grey, COARSE)) * shown for grey in self._greys)
        return _cells(a * a), _cells(b * b), _cells(a * b)

    @cached_property
    def _correlations(self) -> tuple[Floats, Floats]:
        """By cell: how well the detail correlates, and how much detail there is, both to 1."""
        aa, bb, ab = self._moments
        detail = np.maximum(aa, bb)
        return ab / np.sqrt(aa * bb + 1e-4), detail**2 / (detail**2 + (2 * NOISE) ** 2)

    def agreement(self) -> float:
        """The mean correlation, forgiving a logo on one picture and discounting one on both."""
        correlation, evidence = self._correlations
        evidence = evidence * _without_heaviest_overlay(evidence * (1 - correlation))
        rest = evidence * _without_heaviest_overlay(evidence * correlation)
        return min(float((w * correlation).sum() / (w.sum() + DOUBT)) for w in (evidence, rest))

    def is_unchanged(self) -> bool:
        """Whether every cell has the same shades, but for what compression does."""
        if any(is_flat(rgb) for rgb in self.rgb):
            return False
        a, b = self._greys
        contrast = np.sqrt(np.maximum(_cells(a * a) - _cells(a) ** 2, 0))
        slack = SAME_SHADE + SAME_SHADE_A_CONTRAST * contrast
        return bool((_cells((a - b) ** 2) <= slack**2).all()) and not self._recolouring()

    def changes(self) -> tuple[str, ...]:
        """What the outer picture is, against the inner."""
        words = self._recolouring()
        correlation, evidence = self._correlations
        aa, bb, _ = self._moments
        covered = (correlation < 0.5) & (np.maximum(aa, bb) > 25 * NOISE)
        plain = ~cv2.dilate(covered.astype(np.uint8), None).astype(bool)
        plain = plain if plain.any() else ~plain
        a, b = (_cells(grey)[plain] for grey in self._greys)
        if not words and abs(brightening := float(np.mean(b - a))) > SAME_SHADE:
            words.append("brighter" if brightening > 0 else "darker")
        elif not words and np.abs(b - a).mean() > SAME_SHADE / 2:
            words.append("contrast changed")
        sharpening = (bb[plain].sum() + NOISE) / (aa[plain].sum() + NOISE)
        sharpening *= (a.var() + NOISE) / (b.var() + NOISE)
        if not BLURRED < sharpening < 1 / BLURRED:
            words.append("blurred" if sharpening < 1 else "sharper")
        if covered.any():
            words.append("partly changed")
        return tuple(words)

    def _recolouring(self) -> list[str]:
        a, b = (
            cv2.cvtColor(resized(rgb, CELLS, CELLS), cv2.COLOR_RGB2YCrCb)[..., 1:] - np.float32(128)
            for rgb in self.rgb
        )
        ours, theirs = (float(np.median(np.abs(chroma).max(axis=2))) for chroma in (a, b))
        if min(ours, theirs) < 0.5 and max(ours, theirs) > GREY:
            return ["grey" if theirs < ours else "in colour"]
        # A change of brightness scales colourfulness too.
        gain = np.clip((theirs + 1) / (ours + 1), 0.6, 1 / 0.6)
        return ["recoloured"] if np.median(np.abs(b - gain * a).max(axis=2)) > SAME_SHADE else []


def _fitted(rgb: NDArray[np.uint8], width: int, height: int) -> NDArray[np.uint8]:
    """Resized, without the cost of an exact area mean where that would show no difference."""
    if 2 * width < rgb.shape[1] or 2 * height < rgb.shape[0]:
        return resized(rgb, width, height)
    return np.asarray(cv2.resize(rgb, (width, height)), np.uint8)
