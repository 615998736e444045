"""A picture's row of bytes: its blocks, the colours of its scenery and objects, its spectrum."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats
from huemap_core.features.canvas import Canvas, resized
from huemap_core.features.fitted import fitted_table
from huemap_core.features.regions.segments import SIDE, Segments, segment
from huemap_core.features.table import Vectors

NAME = "regions"
GRID = 10
BLOCKS = GRID**2
NODES = 64  # of each colour SOM
RINGS, SECTORS = 4, 8
CELLS = RINGS * SECTORS

# Where each part starts. The blocks' x, y and z come first, a plane each.
FLAGS = 3 * BLOCKS
SCENERY_COLOURS = FLAGS + BLOCKS
OBJECT_COLOURS = SCENERY_COLOURS + NODES
SPECTRUM = OBJECT_COLOURS + NODES
WIDTH = SPECTRUM + CELLS

# A region in doubt counts partly as each kind, so that two views of it do not differ outright.
DOUBT = 0.7  # in log odds
OBJECT_SHARE = 0.5  # of a block, from which its flag is full
KIND_SHARE = 0.25  # of a block, from which its colour is that of its objects
# Scenery is drab, and its hue tells places apart better than its value, which exposure changes.
SCENERY_STRETCH = np.array([3, 3, 1], np.float32)
NODE_REACH = 0.05  # a region is shared among nodes this near, so that no colour is on a brink
SMALL_AREA = 0.06  # a histogram of less fades towards empty, lest a speck count as a whole thing

SPECTRUM_SIDE = 128
FAINTEST, STRONGEST = 0.002, 4.0  # amplitudes, in grey levels

_WINDOW = np.sqrt(np.outer(*[np.hanning(SPECTRUM_SIDE)] * 2)).astype(np.float32)


def compute(canvas: Canvas) -> NDArray[np.uint8]:
    """(WIDTH,) every component scaled from 0..1 to a byte."""
    segments = segment(canvas)
    made = 1 / (1 + np.exp(-segments.odds / DOUBT))
    scenery_map, object_map = fitted_table("colour_maps")
    parts = [
        _blocks(segments, made),
        _histogram(
            segments.region_colours * SCENERY_STRETCH, segments.areas * (1 - made), scenery_map
        ),
        _histogram(segments.region_colours, segments.areas * made, object_map),
        _spectrum(canvas.rgb),
    ]
    return np.asarray(np.rint(255 * np.concatenate(parts).clip(0, 1)), np.uint8)


def object_blocks(vectors: Vectors) -> NDArray[np.bool_]:
    """(GRID, GRID) which blocks of one picture were taken for objects, from the top left."""
    return vectors[NAME][FLAGS : FLAGS + BLOCKS].reshape(GRID, GRID) >= 255


def _blocks(segments: Segments, made: Floats) -> Floats:
    """(4·BLOCKS,) x, y, z and the flag. A block's colour is that of its own kind alone."""
    shape = GRID, SIDE // GRID, GRID, SIDE // GRID
    pixels = made[segments.labels].reshape(shape)
    flags = pixels.mean((1, 3)) / OBJECT_SHARE
    mask = pixels > 0.5
    own = mask == (mask.mean((1, 3), keepdims=True) >= KIND_SHARE)
    colours = (segments.colours.T.reshape(3, *shape) * own).sum((2, 4)) / own.sum((1, 3))
    return np.concatenate([colours.ravel(), flags.ravel()], dtype=np.float32)


def _histogram(colours: Floats, areas: Floats, nodes: Floats) -> Floats:
    """(NODES,) the root of each node's share of the area."""
    distances = ((colours[:, None] - nodes) ** 2).sum(2)
    nearness = np.exp((distances.min(1, keepdims=True) - distances) / (2 * NODE_REACH**2))
    shares = (areas / nearness.sum(1)) @ nearness / max(areas.sum(), SMALL_AREA)
    return np.asarray(np.sqrt(shares), np.float32)


@cache
def _spectrum_cells() -> NDArray[np.intp]:
    """Each frequency's cell: an octave and a direction. The rest get the number CELLS."""
    down = np.fft.fftfreq(SPECTRUM_SIDE)[:, None]
    across = np.fft.rfftfreq(SPECTRUM_SIDE)
    with np.errstate(divide="ignore"):
        ring = np.floor(-np.log2(2 * np.hypot(down, across)))
    sector = np.rint(np.arctan2(down, across) * SECTORS / np.pi) % SECTORS
    cells = np.where((ring >= 0) & (ring < RINGS), ring * SECTORS + sector, CELLS)
    return cells.astype(np.intp).ravel()


def _spectrum(rgb: NDArray[np.uint8]) -> Floats:
    """(CELLS,) the mean amplitude in each cell, on a logarithmic scale."""
    grey = np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), np.uint8)
    square = resized(grey, SPECTRUM_SIDE, SPECTRUM_SIDE).astype(np.float32)
    amplitudes = np.abs(np.fft.rfft2((square - square.mean()) * _WINDOW, norm="forward"))
    cells = _spectrum_cells()
    means = (np.bincount(cells, amplitudes.ravel()) / np.bincount(cells))[:CELLS]
    return np.asarray(np.log1p(means / FAINTEST) / np.log(STRONGEST / FAINTEST), np.float32)
