"""Cut a rectangle out of a picture."""

import math
from dataclasses import replace

from huemap_core.imaging.orientation import UPRIGHT
from huemap_core.imaging.picture import Fit, Picture, Size, turned
from huemap_core.imaging.preview import upright

Part = tuple[float, float, float, float]
"""Left, top, right and bottom, as fractions of the upright picture."""


def fit_for_part(fit: Fit, part: Part, size: Size) -> Size:
    """Return how large to decode the whole, so that the part is as large as `fit` wants it.

    The picture's turn is not known yet, so this allows for both.
    """
    parts = size_of(part, size), size_of(part, size[::-1])
    scale = min(1, max(max(fit(each)) / max(each) for each in parts))
    return math.ceil(size[0] * scale), math.ceil(size[1] * scale)


def cut_out(picture: Picture, part: Part) -> Picture:
    image = upright(picture.image, picture.orientation)
    size = size_of(part, turned(picture.size, picture.orientation))
    image = image.crop(_box(part, image.size))
    # A part of a video's frame is a still.
    return replace(picture, image=image, size=size, orientation=UPRIGHT, footage=None)


def size_of(part: Part, size: Size) -> Size:
    left, top, right, bottom = _box(part, size)
    return right - left, bottom - top


def _box(part: Part, size: Size) -> tuple[int, int, int, int]:
    """Return the part in pixels, of which it has at least one."""
    left, top, right, bottom = (round(side * size[at % 2]) for at, side in enumerate(part))
    left, top = min(left, size[0] - 1), min(top, size[1] - 1)
    return left, top, max(right, left + 1), max(bottom, top + 1)
