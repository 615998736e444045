"""The three ways to read a photo: a glimpse, its pixels, and a large view."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import BinaryIO

from huemap_core.imaging import formats
from huemap_core.imaging.errors import UnreadableError, blaming_content
from huemap_core.imaging.orientation import UPRIGHT, combine_turns
from huemap_core.imaging.parts import Part, cut_out, fit_for_part
from huemap_core.imaging.phone_thumbnail import trusted_thumbnail
from huemap_core.imaging.picture import (
    Fit,
    Picture,
    drawn_size,
    glimpse_size,
    preview_size,
    turned,
    view_size,
)
from huemap_core.imaging.preview import Pixels, encode_preview, encode_view, view_pixels

# A drawing's stated size may be an icon's, so a part is cut from one drawn this large.
_DRAWN_FOR_A_PART = 2048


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


def read_pixels(
    file: BinaryIO, turn: int = UPRIGHT, part: Part | None = None, fit: Fit = preview_size
) -> DecodedPhoto:
    """Decode the photo itself, reduced, whatever its name. `turn` is what a sidecar adds."""
    with blaming_content():
        picture = _decode(file, fit, turn, part)
        preview = encode_preview(picture, fit(picture.size))
    return DecodedPhoto(preview, *turned(picture.size, picture.orientation), picture.taken)


def render(
    file: BinaryIO, long_side: int | None, turn: int = UPRIGHT, part: Part | None = None
) -> bytes:
    """An upright sRGB JPEG, or PNG if transparent, of at most `long_side`; None is full size."""
    fit = partial(view_size, long_side=long_side)
    if long_side and formats.format_of(file) == "svg":
        fit = partial(drawn_size, long_side=long_side)
    with blaming_content():
        picture = _decode(file, fit, turn, part)
        return encode_view(picture, fit(picture.size))


def read_view(file: BinaryIO, long_side: int, turn: int = UPRIGHT) -> Pixels:
    """Return the pixels that `render` would encode."""
    fit = partial(view_size, long_side=long_side)
    with blaming_content():
        picture = _decode(file, fit, turn, None)
        return view_pixels(picture, fit(picture.size))


def _decode(file: BinaryIO, fit: Fit, turn: int, part: Part | None) -> Picture:
    if part is not None and formats.format_of(file) == "svg":
        fit = partial(drawn_size, long_side=_DRAWN_FOR_A_PART)
    elif part is not None:
        fit = partial(fit_for_part, fit, part)
    picture = trusted_thumbnail(file, fit) or formats.decode(file, fit)
    picture = replace(picture, orientation=combine_turns(picture.orientation, turn))
    return picture if part is None else cut_out(picture, part)
