"""Naming what became of a copy's pixels. Nothing here decides whether it is a copy."""

import cv2
import numpy as np

from huemap_core.features.keypoints.detection import blurred
from huemap_core.retrieval.copies.overlay import NOISE, SIGMAS, Overlay, cells, highest_channel
from huemap_core.retrieval.copies.relation import Change, outline_of

SAME_SHADE = 4.0  # grey levels
SAME_SHARPNESS = 0.75  # as a ratio of the fine detail's energies
# A spot has changed if it differs by this many times as much as compression makes most differ.
SPOT = 4.0

_SQUARE = np.ones((3, 3), np.uint8)


def changes_in(overlay: Overlay) -> tuple[Change, ...]:
    """Return what the outer picture is, against the inner."""
    overall = _overall_change(overlay)
    found = {Change.FRAMED: _is_framed(overlay), overall: True}
    # Other changes leave spots of their own, such as where a colour is clipped.
    found[Change.PARTIAL] = _is_covered(overlay) if overall else _has_spot(overlay)
    return tuple(change for change, applies in found.items() if change and applies)


def _overall_change(overlay: Overlay) -> Change | None:
    """Medians are taken over the cells with detail, so neither a logo nor a blank ground counts."""
    energies = overlay.bands[0].energies
    shown = energies.min(axis=0) >= min(NOISE, np.quantile(energies.min(axis=0), 0.85))
    a, b = (
        cells(cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb).astype(np.float32))[shown]
        for rgb in overlay.rgb
    )
    chromas = a[..., 1:] - 128, b[..., 1:] - 128
    ours, theirs = (float(np.median(np.abs(chroma).max(axis=1))) for chroma in chromas)
    if min(ours, theirs) < 1 / 2 and max(ours, theirs) > SAME_SHADE / 2:
        return Change.GREY if theirs < ours else Change.IN_COLOUR
    # A change of brightness scales the colours along with it.
    turned = chromas[1] - (theirs + 1) / (ours + 1) * chromas[0]
    if np.median(np.abs(turned).max(axis=1)) > SAME_SHADE:
        return Change.RECOLOURED
    brightening = b[..., 0] - a[..., 0]
    if abs(typical := np.median(brightening)) > SAME_SHADE:
        return Change.BRIGHTER if typical > 0 else Change.DARKER
    if np.median(np.abs(brightening)) > SAME_SHADE / 2:
        return Change.CONTRAST
    if abs(theirs - ours) > SAME_SHADE:
        return Change.RECOLOURED
    before, after = energies[:, shown] + NOISE
    if not SAME_SHARPNESS < (ratio := np.median(after / before)) < 1 / SAME_SHARPNESS:
        return Change.BLURRED if ratio < 1 else Change.SHARPER
    return None


def _has_spot(overlay: Overlay) -> bool:
    ours, theirs = (rgb.astype(np.float32) for rgb in overlay.rgb)
    gaps = highest_channel(np.abs(blurred(ours - theirs, SIGMAS[0]))) * overlay.shared
    # Resampling moves an edge a little, and compression smears its colours.
    edges = np.minimum(*(cv2.morphologyEx(rgb, cv2.MORPH_GRADIENT, _SQUARE) for rgb in overlay.rgb))
    beyond = gaps - highest_channel(edges) / SPOT
    return bool(beyond.max() > SPOT * max(SAME_SHADE, np.quantile(gaps[::2, ::2], 0.85)))


def _is_covered(overlay: Overlay) -> bool:
    """Return whether some cells plainly show something else."""
    fine = overlay.bands[0]
    is_foreign = np.maximum(fine.correlations, overlay.brightest.correlations) < 1 / 2
    return bool(np.sum(is_foreign & (fine.energies.max(axis=0) > SAME_SHADE**2)) > SPOT)


def _is_framed(overlay: Overlay) -> bool:
    """Return whether what lies around the inner picture is nearly all of one colour."""
    rgb = overlay.outer.rgb[::3, ::3]
    inside = np.zeros(rgb.shape[:2], np.uint8)
    corners = np.multiply(outline_of(overlay.warp), rgb.shape[1::-1])
    cv2.fillConvexPoly(inside, np.rint(corners).astype(np.int32), 1)
    around = rgb[cv2.dilate(inside, _SQUARE) == 0]
    if len(around) < max(rgb.shape):
        return False
    gaps = np.abs(around - np.median(around, axis=0)).max(axis=1)
    return bool(np.quantile(gaps, 0.85) <= 2 * SAME_SHADE)
