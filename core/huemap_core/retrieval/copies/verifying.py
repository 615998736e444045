"""Deciding whether a candidate is a copy: first its geometry, then its aligned pixels."""

from collections.abc import Iterable
from typing import TypeGuard

import numpy as np

from huemap_core.features.keypoints.dct_signature import is_flat
from huemap_core.retrieval.copies.changes import changes_in
from huemap_core.retrieval.copies.geometry import Sample, find_warp, rough_warp, snapped
from huemap_core.retrieval.copies.measures import log_odds
from huemap_core.retrieval.copies.overlay import Overlay
from huemap_core.retrieval.copies.relation import Relation, Warp, shares_of

# One picture lies within the other. Two shots of a scene each show something that the other lacks.
LEAST_INSIDE = 0.8
LEAST_SHARE = 0.12  # a smaller part could be a logo
ALIGNED = 0.98  # with this score, no other warp is looked for

UNMOVED = np.eye(3)


def verify(picture: Sample, candidates: Iterable[Sample]) -> list[Relation | None]:
    """Each candidate as a copy of the picture, or None."""
    return [_relate(picture, candidate) for candidate in candidates]


def _relate(first: Sample, second: Sample) -> Relation | None:
    if is_flat(first.rgb) or is_flat(second.rgb):
        return None
    moved, rough = None, rough_warp(first, second)
    if _is_a_move(rough):
        if not (overlay := overlay_of(first, second, rough)):
            return None
        refined = snapped(overlay.refined_warp())
        moved = relate_by(
            first, second, refined if overlay.inner is first else np.linalg.inv(refined)
        )
        if moved and moved.is_reframed:
            return moved
    # Most copies have the same framing, and smooth ones have no keypoints to say so.
    unmoved = relate_by(first, second, UNMOVED)
    if unmoved and (unmoved.score > ALIGNED or not unmoved.changes):
        return unmoved
    if rough is None and _is_a_move(warp := find_warp(first, second)):
        moved = relate_by(first, second, warp)
    return max(filter(None, (unmoved, moved)), key=lambda relation: relation.score, default=None)


def _is_a_move(warp: Warp | None) -> TypeGuard[Warp]:
    return warp is not None and not np.array_equal(warp, UNMOVED)


def relate_by(first: Sample, second: Sample, warp: Warp) -> Relation | None:
    """Return the second picture as a copy of the first, if it is one under this warp."""
    overlay = overlay_of(first, second, warp)
    if overlay is None or log_odds(overlay) < 0:
        return None
    sizes, score = (overlay.inner.size, overlay.outer.size), overlay.bands[0].likeness
    relation = Relation.of(overlay.warp, sizes, score, *changes_in(overlay))
    return relation if overlay.inner is first else relation.inverted()


def overlay_of(first: Sample, second: Sample, warp: Warp) -> Overlay | None:
    """Lay the picture that shows less on the other, unless they share too little."""
    of_first, of_second = shares_of(warp)
    if max(of_first, of_second) < LEAST_INSIDE or min(of_first, of_second) < LEAST_SHARE:
        return None
    if of_first >= of_second:
        return Overlay(first, second, warp)
    return Overlay(second, first, np.linalg.inv(warp))
