"""Deciding whether a candidate is a copy: first its geometry, then its aligned pixels."""

from collections.abc import Iterable

import cv2
import numpy as np

from huemap_core.retrieval.copies.detail import widened
from huemap_core.retrieval.copies.geometry import Sample, find_warp
from huemap_core.retrieval.copies.pixels import Overlay, have_other_strokes
from huemap_core.retrieval.copies.relation import (
    LEVEL_DEGREES,
    WHOLE,
    Change,
    Relation,
    Warp,
    outline_of,
    share_of,
)

# One picture lies within the other. Two shots of a scene each show something that the other lacks.
LEAST_INSIDE = 0.8
LEAST_SHARE = 0.12  # a smaller part could be a logo
LEAST_AGREEMENT = 0.935
OVERLAP_AGREEMENT, SURE_AGREEMENT = 0.955, 0.995
ZOOM, CLOSE_UP = 1.1, 0.4
RETONED = {Change.BRIGHTER, Change.DARKER, Change.CONTRAST}
STAMP_STRIPS = 7
UNCHANGED_SCORE = 0.97
LEAST_FRAME_PIXELS, FRAME_SHADES, FRAME_EVENNESS = 40, 8, 0.85


def verify(picture: Sample, candidates: Iterable[Sample]) -> list[Relation | None]:
    """Each candidate as a copy of the picture, or None."""
    relations = []
    for candidate in candidates:
        relation = _relate(picture, candidate)
        strips = _strips_to_compare(relation) if relation else 0
        is_other = strips and have_other_strokes(picture, candidate, strips)
        relations.append(None if is_other else relation)
    return relations


def _strips_to_compare(relation: Relation) -> int:
    """Print can be compared stroke by stroke only where nothing has moved or blurred it."""
    if relation.is_reframed:
        return 0
    if not relation.changes:
        return int(not relation.is_resized)
    if relation.changes[0] == Change.PARTIAL:
        return STAMP_STRIPS
    return int(relation.changes[0] in {Change.SLIGHT, *RETONED})


def _relate(first: Sample, second: Sample) -> Relation | None:
    # Most copies have the same framing, and smooth ones have no keypoints to say so.
    unmoved = Overlay(first, second, np.eye(3))
    if unmoved.is_unchanged():
        score = UNCHANGED_SCORE + (1 - UNCHANGED_SCORE) * max(0, next(unmoved.agreements()))
        return Relation.of(np.eye(3), (first.size, second.size), score)
    if (warp := find_warp(first, second)) is not None:
        back = np.linalg.inv(warp)
        of_first, of_second = share_of(back), share_of(warp)
        if max(of_first, of_second) >= LEAST_INSIDE and min(of_first, of_second) >= LEAST_SHARE:
            if of_first >= of_second:
                return _judged(first, second, warp, Overlay(first, second, warp))
            relation = _judged(second, first, back, Overlay(second, first, back))
            return relation.inverted() if relation else None
    return _judged(first, second, np.eye(3), unmoved)


def _judged(inner: Sample, outer: Sample, warp: Warp, overlay: Overlay) -> Relation | None:
    agreement = next((each for each in overlay.agreements() if each >= LEAST_AGREEMENT), None)
    if agreement is None:
        return None
    changes = overlay.changes
    if not (changes or overlay.is_rescaled or overlay.is_unchanged()):
        changes = (Change.SLIGHT,)
    if _is_framed(outer, warp):
        changes = (Change.FRAMED, *changes)
    relation = Relation.of(warp, (inner.size, outer.size), UNCHANGED_SCORE * agreement, *changes)
    return relation if agreement >= _needed_agreement(relation, inner) else None


def _needed_agreement(relation: Relation, inner: Sample) -> float:
    """A second shot from the same spot aligns well too, so framing typical of one needs more."""
    is_tilted = abs((relation.turn + 45) % 90 - 45) > LEVEL_DEGREES
    inside, filled = relation.shares
    if inside < WHOLE and {Change.FRAMED, Change.PARTIAL} <= {*relation.changes}:
        return SURE_AGREEMENT  # so can two pages be excused, whose margins pass for a frame
    if inside < WHOLE and Change.FRAMED not in relation.changes:
        if _is_framed(inner, np.linalg.inv(relation.warp)):  # turned, with its corners left blank
            return LEAST_AGREEMENT
        return SURE_AGREEMENT if is_tilted else OVERLAP_AGREEMENT  # two crops are level
    # Cropping adds no pixels and keeps the exposure; zooming a lens does otherwise.
    is_zoomed = relation.scale < 1 / ZOOM and (is_tilted or filled < CLOSE_UP)
    is_zoomed |= is_tilted and relation.sizes[0] == relation.sizes[1]
    is_retoned = set(relation.changes) & {*RETONED, Change.RECOLOURED}
    return SURE_AGREEMENT if is_zoomed and is_retoned else LEAST_AGREEMENT


def _is_framed(outer: Sample, warp: Warp) -> bool:
    """Whether nearly all that lies around the inner picture is of one colour."""
    height, width = outer.rgb.shape[:2]
    inside = np.zeros((height, width), np.uint8)
    cv2.fillConvexPoly(
        inside, np.rint(np.multiply(outline_of(warp), (width, height))).astype(np.int32), 1
    )
    around = outer.rgb[::3, ::3][~widened(inside[::3, ::3] > 0)]
    if len(around) < LEAST_FRAME_PIXELS:
        return False
    gaps = np.abs(around - np.median(around, axis=0)).max(axis=1)
    return bool(np.mean(gaps <= FRAME_SHADES) >= FRAME_EVENNESS)
