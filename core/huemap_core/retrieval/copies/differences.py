"""Looking at two originals where their previews cannot tell: at print, and at small changes."""

from contextlib import suppress
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats
from huemap_core.features.keypoints.detection import blurred
from huemap_core.retrieval.copies.changes import SAME_SHADE, SPOT
from huemap_core.retrieval.copies.geometry import to_pixels
from huemap_core.retrieval.copies.relation import Change, Relation, Size

Pixels = NDArray[np.uint8]

# Originals are compared with at most this long a side, at which small print is still legible.
LONG_SIDE = 2600
TILE = 32  # pixels
PAPER = 0.3  # the share of a page that is blank, at least
INK = 64  # grey levels by which print stands out, at least
# Other print differs by this share of its contrast. Compression and resizing leave less.
OTHER_PRINT = 0.16

_SQUARE = np.ones((3, 3), np.uint8)


def may_be_page(preview: Pixels) -> bool:
    """Return whether a preview has the large blank parts that a screenshot or a receipt has."""
    return bool(np.mean(_contrast(_grey(preview[..., :3])) <= 1) > PAPER)


def have_other_print(first: Pixels, second: Pixels, relation: Relation) -> bool:
    """Return whether two pages differ anywhere, or two pictures hold other print in one place."""
    if {Change.BLURRED, Change.SHARPER, Change.RECOLOURED} & {*relation.changes} and (
        not relation.is_resized
    ):
        return False
    ours, theirs = _at_one_scale(_grey(first), _grey(second), relation)
    # Most pictures with blank parts are photos of the sky, and aligning takes long.
    if not (one := _Print(ours)).fills_page and not one.is_near.any():
        return False
    theirs, shared = _laid_on(ours, theirs, relation)
    strongest = np.maximum(_spread(np.maximum(_contrast(ours), _contrast(theirs))), INK)
    differs = _gaps(ours, theirs, shared, relation) > OTHER_PRINT * strongest
    if not differs.any():
        return False
    other = _Print(theirs)
    # A logo brings a ground of its own, while other words stand on the same.
    is_rewritten = (
        one.is_near & other.is_near & _is_even(_spread(cv2.absdiff(one.ground, other.ground)))
    )
    return (one.fills_page and other.fills_page) or bool(np.any(differs & is_rewritten))


class _Print:
    """Print is strong edges on an even ground. An object's outline parts two grounds instead."""

    def __init__(self, grey: Pixels) -> None:
        # A median takes long, and every second pixel tells the ground as well.
        coarse = cv2.medianBlur(grey[::2, ::2], TILE // 2 + 1)
        nearest = cv2.INTER_NEAREST_EXACT
        self.ground = np.asarray(
            cv2.resize(coarse, grey.shape[::-1], interpolation=nearest), np.uint8
        )
        is_ink = _contrast(grey) > INK
        is_bare = _share_of_tile(_is_even(cv2.absdiff(grey, self.ground))) > 1 / 2
        is_level = _share_of_tile(_contrast(self.ground) > 1) < PAPER
        is_print = is_ink & is_bare & is_level
        self.is_near = _share_of_tile(is_print) > 1 / TILE
        self.fills_page = bool(is_print.sum() > is_ink.sum() / 2)


def side_for_spots(size: Size) -> int:
    """Halve a long side until it is within LONG_SIDE. A JPEG's decoder does that at no cost."""
    side = max(size)
    while side > LONG_SIDE:
        side //= 2
    return side


def has_retouched_spot(first: Pixels, second: Pixels, relation: Relation) -> bool:
    """Return whether a few pixels differ far more than the rest, as when red eyes are fixed."""
    ours, theirs, shared = _aligned(first, second, relation)
    # In a strong colour, the faint channel of sRGB swings widely with no change to be seen.
    gaps = _gaps(_lab(ours), _lab(theirs), shared, relation)
    return bool(gaps.max() > SPOT * max(SAME_SHADE, float(np.quantile(gaps[::3, ::3], 0.995))))


def places_of_difference(
    first: Pixels, second: Pixels, relation: Relation, count: int
) -> list[tuple[float, float]]:
    """Return where the two differ most, the most first, as x and y from 0 to 1 in the first."""
    gaps = _gaps(*_aligned(first, second, relation), relation)
    height, width = gaps.shape
    gaps, places = blurred(gaps, 2), []
    for _ in range(count):
        _, most, _, (x, y) = cv2.minMaxLoc(gaps)
        if most > 0:
            places.append(((x + 0.5) / width, (y + 0.5) / height))
            cv2.circle(gaps, (x, y), max(height, width) // count // 2, 0, cv2.FILLED)
    return places


def _aligned(first: Pixels, second: Pixels, relation: Relation) -> tuple[Pixels, Pixels, Pixels]:
    """Return both in the first's frame, at the coarser's size, and a mask of what they share."""
    ours, theirs = _at_one_scale(first, second, relation)
    return ours, *_laid_on(ours, theirs, relation)


def _at_one_scale(first: Pixels, second: Pixels, relation: Relation) -> tuple[Pixels, Pixels]:
    scale = relation.between(first.shape[1::-1], second.shape[1::-1]).scale
    if np.array_equal(relation.warp, np.eye(3)):
        return _fitted(first, second) if scale < 1 else _fitted(second, first)[::-1]
    return _shrunk(first, scale), _shrunk(second, 1 / scale)


def _laid_on(ours: Pixels, theirs: Pixels, relation: Relation) -> tuple[Pixels, Pixels]:
    """Return the second picture in the first's frame, and a mask of what they share."""
    if np.array_equal(relation.warp, np.eye(3)):
        return theirs, np.ones(ours.shape[:2], np.uint8)
    size = ours.shape[1::-1]
    warp = to_pixels(theirs) @ relation.warp @ np.linalg.inv(to_pixels(ours))
    sampling: NDArray[Any] = warp[:2].astype(np.float32)
    whole = np.ones(theirs.shape[:2], np.uint8)
    # A warp that was found between previews is a few pixels off between originals.
    until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 1e-4)
    for smoothing in (15, 3):
        with suppress(cv2.error):
            _, sampling = cv2.findTransformECC(
                _grey(ours),
                _grey(theirs),
                sampling.copy(),
                cv2.MOTION_AFFINE,
                until,
                whole,
                smoothing,
            )
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    shared = cv2.erode(cv2.warpAffine(whole, sampling, size, None, flags), _SQUARE, iterations=4)
    moved = cv2.warpAffine(theirs, sampling, size, None, flags, cv2.BORDER_REPLICATE)
    return np.asarray(moved, np.uint8), np.asarray(shared, np.uint8)


def _fitted(large: Pixels, small: Pixels) -> tuple[Pixels, Pixels]:
    """Shrink the first to the second's size, in the way that the second seems to have been made."""
    ways = (cv2.INTER_AREA, cv2.INTER_LINEAR, cv2.INTER_NEAREST_EXACT)
    shrunk = (cv2.resize(large, small.shape[1::-1], interpolation=way) for way in ways)
    return np.asarray(min(shrunk, key=lambda each: cv2.norm(each, small)), np.uint8), small


def _gaps(ours: Pixels, theirs: Pixels, shared: Pixels, relation: Relation) -> Floats:
    """(h, w): how much the two differ, once a change of tone is undone."""
    gaps = []
    for a, b in zip(cv2.split(ours), cv2.split(theirs), strict=True):
        if set(relation.changes) <= {Change.PARTIAL, Change.FRAMED, Change.UNFRAMED}:
            gaps.append(_gap(a, b))
        else:
            # A tone curve that burns shades out can be followed in one direction only.
            gaps.append(np.minimum(_gap(a, _toned(b, a, shared)), _gap(b, _toned(a, b, shared))))
    return np.asarray(np.max(gaps, axis=0) * shared, np.float32)


def _gap(one: NDArray[Any], other: NDArray[Any]) -> Floats:
    return np.abs(blurred(one.astype(np.float32) - other, 1.2))


def _toned(plane: NDArray[Any], like: NDArray[Any], shared: Pixels) -> NDArray[Any]:
    """Give each shade the mean of the shades that the other has in its places."""
    shades = plane[shared > 0]
    sums, counts = (np.bincount(shades, weights, 256) for weights in (like[shared > 0], None))
    return np.asarray((sums / np.maximum(counts, 1))[plane], np.float32)


def _shrunk(image: Pixels, factor: float) -> Pixels:
    size = [max(1, round(side * min(factor, 1))) for side in image.shape[1::-1]]
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)


def _grey(image: Pixels) -> Pixels:
    return image if image.ndim == 2 else np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY))


def _lab(image: Pixels) -> Pixels:
    return np.asarray(cv2.cvtColor(image, cv2.COLOR_RGB2Lab), np.uint8)


def _contrast(grey: Pixels) -> Pixels:
    return np.asarray(cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, _SQUARE), np.uint8)


def _spread(image: NDArray[Any]) -> Pixels:
    """Give each pixel the highest value in the tile around it."""
    return np.asarray(cv2.dilate(image, np.ones((TILE, TILE), np.uint8)), np.uint8)


def _share_of_tile(mask: NDArray[np.bool_]) -> Floats:
    return np.asarray(cv2.blur(mask.astype(np.float32), (TILE, TILE)), np.float32)


def _is_even(gaps: NDArray[Any]) -> NDArray[np.bool_]:
    return np.asarray(gaps <= 2 * SAME_SHADE)
