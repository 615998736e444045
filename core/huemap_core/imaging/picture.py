"""What every decoder returns, and the sizes that it can be asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from PIL import Image

from huemap_core.imaging.footage import Footage

Size = tuple[int, int]
"""Width and height."""

Fit = Callable[[Size], Size]
"""From a picture's full size to the size wanted, so that a decoder can do less work."""

PREVIEW_SIDE = 256
PANORAMA_SHORT_SIDE = 64
PANORAMA_LONG_SIDE = 1024
THINNEST_PREVIEW = 16  # a sliver is stretched, so that every feature has rows to work on


@dataclass(frozen=True)
class Picture:
    """Decoded pixels as they are stored, with what it takes to show them rightly."""

    image: Image.Image  # L, RGB, RGBA or CMYK; perhaps reduced
    size: Size  # in full, before orientation
    orientation: int = 1  # as in EXIF: the turn that is still to be made
    profile: bytes | None = None  # ICC; None is sRGB
    taken: datetime | None = None  # by EXIF, where the decoder has that at hand
    footage: Footage | None = None  # of the video that this is a frame of


def turned(size: Size, orientation: int) -> Size:
    return (size[1], size[0]) if orientation >= 5 else size


def preview_size(size: Size) -> Size:
    long, short = max(size), min(size)
    scale = max(PREVIEW_SIDE / long, min(PANORAMA_SHORT_SIDE / short, PANORAMA_LONG_SIDE / long))
    return _scaled(size, scale, THINNEST_PREVIEW)


def glimpse_size(size: Size, thumbnail: Size) -> Size:
    """Enlarging a thumbnail would only add to the time that each later step takes."""
    return min(preview_size(size), _scaled(thumbnail, 1, THINNEST_PREVIEW), key=max)


def view_size(size: Size, long_side: int | None) -> Size:
    return size if long_side is None else _scaled(size, min(1, long_side / max(size)), 1)


def drawn_size(size: Size, long_side: int) -> Size:
    """A drawing has no pixels to run out of, so it is enlarged too."""
    return _scaled(size, long_side / max(size), 1)


def _scaled(size: Size, scale: float, least: int) -> Size:
    return max(least, round(size[0] * scale)), max(least, round(size[1] * scale))
