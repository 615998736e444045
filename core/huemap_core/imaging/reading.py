"""The three ways to read a photo: a glimpse, its pixels, and a large view."""

from dataclasses import dataclass
from functools import partial
from typing import BinaryIO

from huemap_core.imaging import formats
from huemap_core.imaging.errors import UnreadableError, blaming_content
from huemap_core.imaging.metadata import Keyword, read_metadata
from huemap_core.imaging.picture import glimpse_size, preview_size, turned, view_size
from huemap_core.imaging.preview import encode_preview, encode_view


@dataclass(frozen=True)
class DecodedPhoto:
    """What a photo holds."""

    preview: bytes  # upright sRGB: JPEG, or WebP if it has transparent pixels
    width: int  # of the full picture, upright
    height: int
    taken: str | None  # YYYY-MM-DDTHH:MM:SS on the camera's clock
    keywords: tuple[Keyword, ...]  # none in a glimpse


def read_glimpse(file: BinaryIO) -> DecodedPhoto | None:
    """A reading from the embedded thumbnail; None if there is none, or anything is odd."""
    try:
        with blaming_content():
            if not (picture := formats.thumbnail(file)):
                return None
            width, height = turned(picture.size, picture.orientation)
            size = glimpse_size(picture.size, picture.image.size)
            taken = picture.taken.isoformat() if picture.taken else None
            return DecodedPhoto(encode_preview(picture, size), width, height, taken, ())
    except UnreadableError:
        return None


def read_pixels(file: BinaryIO) -> DecodedPhoto:
    """A reading from one reduced decode of the photo itself, whatever its name."""
    with blaming_content():
        picture = formats.decode(file, preview_size)
        preview = encode_preview(picture, preview_size(picture.size))
    metadata = read_metadata(file)
    taken = metadata.taken or picture.taken
    width, height = turned(picture.size, picture.orientation)
    return DecodedPhoto(
        preview, width, height, taken.isoformat() if taken else None, metadata.keywords
    )


def render(file: BinaryIO, long_side: int | None) -> bytes:
    """An upright sRGB JPEG, or PNG if transparent, of at most `long_side`; None is full size."""
    fit = partial(view_size, long_side=long_side)
    with blaming_content():
        picture = formats.decode(file, fit)
        return encode_view(picture, fit(picture.size))
