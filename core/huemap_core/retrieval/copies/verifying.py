"""Deciding whether a candidate is a copy: first its geometry, then its aligned pixels."""

from collections.abc import Iterable

import numpy as np

from huemap_core.retrieval.copies.geometry import Sample, find_warp
from huemap_core.retrieval.copies.pixels import Overlay
from huemap_core.retrieval.copies.relation import Relation, Warp, share_of

# One picture lies within the other. Two shots of a scene each show something that the other lacks.
LEAST_INSIDE = 0.8
LEAST_SHARE = 0.12  # a smaller part could be a logo
LEAST_AGREEMENT = 0.85
UNCHANGED_SCORE = 0.95


def verify(picture: Sample, candidates: Iterable[Sample]) -> list[Relation | None]:
    """Each candidate as a copy of the picture, or None."""
    return [_relate(picture, candidate) for candidate in candidates]


def _relate(first: Sample, second: Sample) -> Relation | None:
    # Most copies have the same framing, and smooth ones have no keypoints to say so.
    unmoved = Overlay(first, second, np.eye(3))
    if unmoved.is_unchanged():
        score = UNCHANGED_SCORE + (1 - UNCHANGED_SCORE) * max(0, unmoved.agreement())
        return _relation(first, second, np.eye(3), score, ())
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
    if (agreement := overlay.agreement()) < LEAST_AGREEMENT:
        return None
    changes = () if overlay.is_unchanged() else overlay.changes() or ("retouched",)
    return _relation(inner, outer, warp, UNCHANGED_SCORE * agreement, changes)


def _relation(
    first: Sample, second: Sample, warp: Warp, score: float, changes: tuple[str, ...]
) -> Relation:
    coefficients = tuple(warp[:2].ravel().round(5).tolist())
    return Relation(coefficients, (first.size, second.size), round(score, 4), changes)
