"""The three ways to read a photo: a glimpse, its pixels, and a large view."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import BinaryIO

from huemap_core.imaging import formats
from huemap_core.imaging.errors import UnreadableError, blaming_content
from huemap_core.imaging.orientation import UPRIGHT, combine_turns
from huemap_core.imaging.picture import Fit, Picture, glimpse_size, preview_size, turned, view_size
from huemap_core.imaging.preview import Pixels, encode_preview, encode_view, view_pixels


@dataclass(frozen=True)
class DecodedPhoto:
    """What a photo holds."""

    preview: bytes  # upright sRGB: JPEG, or WebP if it has transparent pixels
    width: int  # of the full picture, upright
    height: int
    taken: datetime | None  # by EXIF, to go by until the metadata is read


def read_glimpse(file: BinaryIO) -> DecodedPhoto | None:
    """A reading from the embedded thumbnail; None if there is none, or anything is odd."""
    try:
        with blaming_content():
            if not (picture := formats.thumbnail(file)):
                return None
            width, height = turned(picture.size, picture.orientation)
            size = glimpse_size(picture.size, picture.image.size)
            return DecodedPhoto(encode_preview(picture, size), width, height, picture.taken)
    except UnreadableError:
        return None


def read_pixels(file: BinaryIO, turn: int = UPRIGHT) -> DecodedPhoto:
    """Decode the photo itself, reduced, whatever its name. `turn` is what a sidecar adds."""
    with blaming_content():
        picture = _decode(file, preview_size, turn)
        preview = encode_preview(picture, preview_size(picture.size))
    return DecodedPhoto(preview, *turned(picture.size, picture.orientation), picture.taken)


def render(file: BinaryIO, long_side: int | None, turn: int = UPRIGHT) -> bytes:
    """An upright sRGB JPEG, or PNG if transparent, of at most `long_side`; None is full size."""
    fit = partial(view_size, long_side=long_side)
    with blaming_content():
        picture = _decode(file, fit, turn)
        return encode_view(picture, fit(picture.size))


def read_view(file: BinaryIO, long_side: int, turn: int = UPRIGHT) -> Pixels:
    """Return the pixels that `render` would encode."""
    fit = partial(view_size, long_side=long_side)
    with blaming_content():
        picture = _decode(file, fit, turn)
        return view_pixels(picture, fit(picture.size))


def _decode(file: BinaryIO, fit: Fit, turn: int) -> Picture:
    picture = formats.decode(file, fit)
    return replace(picture, orientation=combine_turns(picture.orientation, turn))
