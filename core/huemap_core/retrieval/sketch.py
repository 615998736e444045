"""Ranks pictures by a sketch: dabs of colour in the places where a photo should have them."""

import io
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple, Self

import cv2
import numpy as np
from numba import njit
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from huemap_core.arrays import Floats, Rows
from huemap_core.features import colour_grid
from huemap_core.features.colour_grid import CELLS, SIDE
from huemap_core.features.lab import LAB_STEP, LAB_ZERO, lab_of
from huemap_core.retrieval.candidates import Candidates, Ranking, best_of

f32 = np.float32

# A sketch is read at twice the grid's resolution, which tells where in a cell a dab lies.
FINE_SIDE = 2 * SIDE
# Dabs are drawn on a square of this many pixels a side.
CANVAS_SIDE = 8 * FINE_SIDE
# A cell with less paint than this share of the fullest cell's counts as unpainted.
LEAST_PAINT = 0.03
# At this ΔE a cell is half wrong. The cost levels off, so that one bad dab cannot outvote the rest.
HALF_WRONG = 30.0
# This many matches are ranked again. It is fixed, so that a longer list only adds to a shorter.
POOL = 200
# When they are, a colour's likelihood is (1 + ΔE² / TOLERANCE²)^−3, and a dab may belong to the
# fine cell above, below or beside its own, each with this weight.
TOLERANCE, SLIP_WEIGHT = 16.0, 0.5
# A picture that fits a counter-example perfectly loses this share of its score.
UNLIKE_WEIGHT = 0.5


class Sketch(NamedTuple):
    """A sketch is the paint in each cell of a square grid that is stretched over a picture."""

    colours: Floats
    """(side, side, 3): the mean CIELAB colour of a cell's paint."""
    cover: Floats
    """(side, side): the share of a cell that is painted."""

    @classmethod
    def from_preview(cls, preview: bytes) -> Self:
        """Read a sketch from a preview, whose transparent parts are unpainted."""
        # `open_preview` would blend a soft stroke with a backdrop, and so change its colour.
        return cls._from_image(Image.open(io.BytesIO(preview)))

    @classmethod
    def from_dabs(cls, dabs: Iterable[tuple[float, float, float, str | None]]) -> Self:
        """Paint discs in turn: x, y and radius in fractions of the side, and "#rrggbb" or None.

        A dab with no colour erases.
        """
        image = Image.new("RGBA", (CANVAS_SIDE, CANVAS_SIDE))
        pen = ImageDraw.Draw(image)
        for x, y, radius, colour in dabs:
            centre = x * (CANVAS_SIDE - 1), y * (CANVAS_SIDE - 1)
            pen.circle(centre, max(radius * CANVAS_SIDE, 1), colour or (0, 0, 0, 0))
        return cls._from_image(image)

    @classmethod
    def _from_image(cls, image: Image.Image) -> Self:
        rgba = np.asarray(image.convert("RGBA"))
        lab = lab_of(rgba[..., :3]).reshape(*rgba.shape[:2], 3)
        return cls(lab, rgba[..., 3] / f32(255)).resized(FINE_SIDE)

    def resized(self, side: int) -> Self:
        paint = np.dstack([self.colours * self.cover[..., None], self.cover])
        cells = np.asarray(cv2.resize(paint, (side, side), interpolation=cv2.INTER_AREA), f32)
        colours = np.divide(cells[..., :3], np.maximum(cells[..., 3:], 1e-9), dtype=f32)
        return type(self)(colours, cells[..., 3])

    @property
    def weights(self) -> Floats:
        """(side, side), adding up to 1. The root lets a small dab count beside a broad stroke."""
        roots = np.sqrt(self.cover) * (self.cover >= LEAST_PAINT * self.cover.max())
        return np.asarray(roots / roots.sum(), f32)


def rank_sketch(
    candidates: Candidates, like: Sequence[Sketch], unlike: Sequence[Sketch], limit: int
) -> Ranking:
    """Rank the pictures by how well their colours fit the painted parts of some sketches.

    A scan compares whole cells. With no counter-example, the first `POOL` then change places by a
    finer comparison, while the scores stay in falling order. Each sketch must have some paint.
    """
    grids, allowed = candidates.columns["colour_grid"], np.flatnonzero(candidates.allowed)
    fits = reduce(np.add, (_fits(grids, allowed, sketch) for sketch in like)) / f32(len(like))
    if unlike:
        fits *= 1 - UNLIKE_WEIGHT * reduce(np.maximum, (_fits(grids, allowed, s) for s in unlike))
    rows = best_of(allowed, fits, candidates.hash_prefix, max(limit, POOL))
    scores = np.minimum(fits[np.searchsorted(allowed, rows[:limit])], 1)
    if not unlike:
        pool = colour_grid.unpack(grids[rows[:POOL]])
        costs = sum(_fine_costs(pool, sketch) for sketch in like)
        rows[:POOL] = rows[np.argsort(costs, kind="stable")]
    return Ranking(rows[:limit], scores)


def _fits(grids: NDArray[np.uint8], rows: Rows, sketch: Sketch) -> Floats:
    coarse, fits = sketch.resized(SIDE), np.empty(len(rows), f32)
    targets = np.ascontiguousarray((coarse.colours / LAB_STEP + LAB_ZERO).reshape(CELLS, 3).T)
    _scan_grids(grids, targets, coarse.weights.ravel(), rows, fits)
    return fits


@njit(nogil=True, cache=True, fastmath=True, error_model="numpy")
def _scan_grids(
    grids: NDArray[np.uint8], targets: Floats, weights: Floats, rows: Rows, fits: Floats
) -> None:
    """fit = Σ over cells of weight / (1 + ΔE² / HALF_WRONG²); `targets` is (3, CELLS), as bytes."""
    for at in range(len(rows)):
        row, fit = np.uint64(rows[at]), f32(0)
        for i in range(CELLS):
            dl = (f32(grids[row, i]) - targets[0, i]) * LAB_STEP[0]
            da = f32(grids[row, CELLS + i]) - targets[1, i]
            db = f32(grids[row, 2 * CELLS + i]) - targets[2, i]
            fit += weights[i] / (f32(1) + (dl * dl + da * da + db * db) * f32(HALF_WRONG**-2))
        fits[at] = fit


def _fine_costs(grids: Floats, sketch: Sketch) -> Floats:
    """Return −Σ weight · log likelihood of the painted cells, for (n, SIDE, SIDE, 3) grids."""
    stretch = cv2.resize(np.eye(SIDE, dtype=f32), (SIDE, FINE_SIDE))
    stretch = np.pad(stretch, ((1, 1), (0, 0)), "edge")
    fine = stretch @ grids.transpose(3, 0, 1, 2) @ stretch.T
    weights = sketch.weights
    y, x = np.nonzero(weights)
    wanted = sketch.colours[y, x].T[:, None]

    def likelihood(down: int, right: int) -> Floats:
        squares = np.square(fine[:, :, y + 1 + down, x + 1 + right] - wanted).sum(axis=0)
        near = 1 / (1 + squares / TOLERANCE**2)
        return np.asarray(near * near * near, f32)

    slipped = sum(likelihood(*step) for step in ((0, 1), (1, 0), (0, -1), (-1, 0)))
    total = likelihood(0, 0) + SLIP_WEIGHT * slipped
    return np.asarray(-(np.log(total) * weights[y, x]).sum(axis=1), f32)
