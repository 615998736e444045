"""Pictures of a level: its colours, its U-matrix, or each node's closest photo."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from huemap_core.som.views import NO_ROW, Summary

FLAT_SIDE = 1024
PHOTOS_SIDE = 2048
LARGEST_TILE = 256
# An empty node among photos is dimmed, so that it is not taken for a photo of one colour.
EMPTY_BRIGHTNESS = 0.6


def _tiles(colours: NDArray[np.uint8], longest_side: int) -> Image.Image:
    rows, columns = colours.shape[:2]
    tile = min(longest_side // max(rows, columns), LARGEST_TILE)
    return Image.fromarray(colours).resize((columns * tile, rows * tile), Image.Resampling.NEAREST)


def paint_colours(summary: Summary) -> Image.Image:
    return _tiles(summary.colours, FLAT_SIDE)


def paint_u_matrix(summary: Summary) -> Image.Image:
    """Dark valleys hold like pictures; bright ridges part unlike ones."""
    shades = np.rint(255 * summary.heights).astype(np.uint8)
    colours = cv2.cvtColor(cv2.applyColorMap(shades, cv2.COLORMAP_MAGMA), cv2.COLOR_BGR2RGB)
    return _tiles(np.asarray(colours, np.uint8), FLAT_SIDE)


def paint_photos(
    summary: Summary, preview_of: Callable[[int], NDArray[np.uint8] | None]
) -> Image.Image:
    """`preview_of` gives a row's pixels, as `open_preview` does, or None if they are gone."""
    canvas = _tiles((summary.colours * EMPTY_BRIGHTNESS).astype(np.uint8), PHOTOS_SIDE)
    tile = canvas.height // len(summary.colours)
    for row, column in np.argwhere(summary.closest != NO_ROW).tolist():
        if (preview := preview_of(int(summary.closest[row, column]))) is not None:
            square = ImageOps.fit(
                Image.fromarray(preview[..., :3]), (tile, tile), Image.Resampling.HAMMING
            )
            canvas.paste(square, (column * tile, row * tile))
    return canvas
