"""Paints a wall, or a part of one: as previews side by side, or as one colour a cell."""

import contextlib
from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Rows
from huemap_core.features import Columns
from huemap_core.features.lab import rgb_of
from huemap_core.imaging import UnreadableError, open_preview
from huemap_core.som.main_colours import picture_colours

Pixels = NDArray[np.uint8]
Size = tuple[int, int]
"""A width and a height, in pixels."""

# The colour of a cell that has no picture.
BACKGROUND = 24
# The short side of a usual preview, in pixels. A JPEG decodes faster at a half, a quarter or an
# eighth of its size.
USUAL_SHORT_SIDE = 170
_JPEG_START = b"\xff\xd8"
_REDUCED = {
    8: cv2.IMREAD_REDUCED_COLOR_8,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    2: cv2.IMREAD_REDUCED_COLOR_2,
}


def cell_colours(features: Columns, rows: Rows) -> list[str]:
    """Return each picture's main colour as "#rrggbb", to stand for it where it is a mere dot."""
    if not len(rows):
        return []
    main = picture_colours(features["palette"][rows]).main
    return [f"#{bytes(colour).hex()}" for colour in rgb_of(main).tolist()]


def paint_tiles(previews: Iterable[bytes], rows: int, columns: int, size: Size) -> Pixels:
    """Return the RGB pixels of a grid, filled row by row with the middle of each preview.

    The cell of an empty or damaged preview stays dark.
    """
    width, height = size
    canvas = np.full((rows, height, columns, width, 3), BACKGROUND, np.uint8)
    for cell, preview in enumerate(previews):
        with contextlib.suppress(UnreadableError):
            canvas[cell // columns, :, cell % columns] = _tile(preview, size)
    return canvas.reshape(rows * height, columns * width, 3)


def _tile(preview: bytes, size: Size) -> Pixels:
    pixels = _decode(preview, size[1])
    height, width = pixels.shape[:2]
    scale = min(width / size[0], height / size[1])
    across, down = (max(round(scale * side), 1) for side in size)
    top, left = (height - down) // 2, (width - across) // 2
    middle = pixels[top : top + down, left : left + across]
    # When it enlarges, INTER_AREA repeats pixels.
    method = cv2.INTER_AREA if scale >= 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(middle, size, interpolation=method), np.uint8)


def _decode(preview: bytes, side: int) -> Pixels:
    """Decode a preview at no more than the size that a tile needs, which takes half the time."""
    reduced = [flag for factor, flag in _REDUCED.items() if side * factor <= USUAL_SHORT_SIDE]
    if reduced and preview.startswith(_JPEG_START):
        pixels = cv2.imdecode(np.frombuffer(preview, np.uint8), reduced[0])
        if pixels is not None:
            return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB), np.uint8)
    return open_preview(preview)[..., :3]
