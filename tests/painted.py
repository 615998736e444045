"""Paints pictures for the ranking tests, and passes them through the real preview."""

import io

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from huemap_core.features import compute_features
from huemap_core.imaging import open_preview, read_pixels
from huemap_core.retrieval.candidates import Candidates


def stripes(*parts):
    """Upright stripes from (colour, percent) pairs; a lone colour fills the picture."""
    parts = [part if len(part) == 2 else (part, 100) for part in parts]
    colours = [ImageColor.getrgb(each) if isinstance(each, str) else each for each, _ in parts]
    row = np.repeat(colours, [3 * percent for _, percent in parts], axis=0)
    return Image.fromarray(np.tile(row, (200, 1, 1)).astype(np.uint8))


def shapes(seed):
    random = np.random.default_rng(seed)
    image = stripes(random.integers(0, 256, 3))
    for _ in range(40):
        corner = random.integers(-30, 280, 2)
        box = [*corner, *corner + random.integers(10, 90, 2)]
        ImageDraw.Draw(image).ellipse(box, tuple(random.integers(0, 256, 3)))
    return image


def preview(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    file.seek(0)
    return open_preview(read_pixels(file).preview)


def library(pictures):
    """Candidates from images or previews."""
    previews = [each if isinstance(each, np.ndarray) else preview(each) for each in pictures]
    return candidates_of(compute_features(previews))


def candidates_of(columns):
    count = len(columns["look"])
    hash_prefix = np.random.default_rng(0).permutation(count).astype(np.uint64) << np.uint64(50)
    return Candidates(columns, np.ones(count, np.bool_), hash_prefix)


def vectors(candidates, row):
    return {name: column[row] for name, column in candidates.columns.items()}


def without(candidates, rows):
    allowed = candidates.allowed.copy()
    allowed[rows] = False
    return Candidates(candidates.columns, allowed, candidates.hash_prefix)
