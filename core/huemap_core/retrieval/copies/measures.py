"""The measures of an overlay, and the fitted model that tells from them whether it shows a copy.

`core/fitting/fit_copies.py` fits the model, and must be run again when a measure changes.
"""

import numpy as np

from huemap_core.arrays import Floats
from huemap_core.features.fitted import fitted_table
from huemap_core.retrieval.copies.overlay import NOISE, Band, Overlay, cells, slopes_of
from huemap_core.retrieval.copies.relation import Relation

# A logo spoils the worst cells alone, while a second shot is a little off in all of them.
_QUARTILES = np.array([0.25, 0.5, 0.75])
# Logarithms are taken of a measure plus this, so that perfection is not infinitely far away.
_FLOOR = 1e-3


def log_odds(overlay: Overlay) -> float:
    """Return a number that is positive for a copy. The model has one hidden layer."""
    table = fitted_table("copy_model")
    # A column is one hidden unit: its weights, its bias, and its weight in the result.
    weights, biases, outputs = table[:-2], table[-2], table[-1]
    return float(np.tanh(measures_of(overlay) @ weights + biases) @ outputs)


def measures_of(overlay: Overlay) -> Floats:
    fine, coarse = overlay.bands
    best = np.maximum(fine.correlations, overlay.brightest.correlations)
    roundness, drift = _roundness_and_drift(fine)
    # An edge, as of a frame or a horizon, agrees with too much to be evidence.
    evidence = fine.weights * (roundness + (1 - best) / 2)
    positive = [
        *_quantiles(1 - best, evidence, _QUARTILES),
        *_quantiles(1 - coarse.correlations, coarse.weights, _QUARTILES),
        *_quantiles(drift, evidence * best.clip(0), _QUARTILES[1:]),
        np.mean(fine.weights * roundness * best.clip(0) ** 4),
        np.mean(fine.weights * (1 - best) ** 2),
        *np.median(fine.energies, axis=(1, 2)) + NOISE,
        *_shade_errors(overlay),
        overlay.shared.size,
    ]
    relation = Relation.of(overlay.warp, (overlay.inner.size, overlay.outer.size), 1)
    tilt = abs((relation.turn + 45) % 90 - 45)
    # A crop has no more pixels than its source, while a lens that zooms in adds them.
    geometry = [*relation.shares, np.log1p(tilt), min(np.log(relation.scale), 0)]
    return np.array([*np.log(np.maximum(positive, 0) + _FLOOR), *geometry], np.float32)


def _quantiles(values: Floats, weights: Floats, shares: Floats) -> Floats:
    order = np.argsort(values, axis=None)
    sums = np.cumsum(weights.ravel()[order])
    return np.asarray(np.interp(shares * sums[-1], sums, values.ravel()[order]), np.float32)


def _roundness_and_drift(band: Band) -> tuple[Floats, Floats]:
    """By cell: how evenly its detail runs every way, and by how many pixels it has moved.

    Both come from the structure tensor T = Σ ∇a ∇aᵀ. The move is T⁻¹ Σ ∇a (b − a), as in Lucas
    and Kanade's method. Parallax moves the parts of a second shot, and an edit moves none.
    """
    ours, theirs = band.details
    x, y = slopes_of(ours)
    xx, yy, xy = cells(x * x), cells(y * y), cells(x * y)
    trace = xx + yy + _FLOOR
    gain = np.sqrt((band.energies[0] + _FLOOR) / (band.energies[1] + _FLOOR))
    u, v = (gain * cells(slope * theirs) - cells(slope * ours) for slope in (x, y))
    roundness = 4 * (xx * yy - xy**2) / trace**2
    # Along an edge a move cannot be seen, so the tensor is made a little rounder.
    xx += trace / 16
    yy += trace / 16
    return roundness.clip(0), np.hypot(yy * u - xy * v, xx * v - xy * u) / (xx * yy - xy**2)


def _shade_errors(overlay: Overlay) -> tuple[float, float, float]:
    """The cells' spread of shades, their typical difference, and what a tone curve leaves of it."""
    ours, theirs = (cells(rgb.astype(np.float32)).reshape(-1, 3) for rgb in overlay.rgb)
    x, y = ours.max(axis=1) / 255, theirs.max(axis=1)
    powers = np.vander(x, 3)
    left = np.abs(powers @ np.linalg.lstsq(powers, y)[0] - y)
    return 1 + float(y.std()), 1 + float(np.median(np.abs(ours - theirs))), float(np.median(left))
