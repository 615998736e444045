"""The thumbnail that a camera embeds, as a provisional picture."""

import io
from typing import BinaryIO

import numpy as np
from PIL import Image

from huemap_core.imaging import jpeg
from huemap_core.imaging.errors import check_pixels
from huemap_core.imaging.exif import Directory, Exif, Tag
from huemap_core.imaging.picture import Picture, Size, preview_size

_MAX_THUMBNAIL_MEGAPIXELS = 4
_SMALLEST_THUMBNAIL = 64  # on the long side
_ROUNDING = 2  # pixels by which a thumbnail of the right shape may be off
_BAR_BRIGHTNESS = 24  # the highest mean of a black bar, with JPEG's ringing


def of_jpeg(file: BinaryIO) -> Picture | None:
    head = jpeg.read_head(file)
    check_pixels(head.size, jpeg.MAX_BASELINE_MEGAPIXELS)
    exif = Exif.from_block(head.exif)
    thumbnail = _jpeg_thumbnail(exif.first.at(exif.first.next_offset))
    if not thumbnail or not (image := _without_bars(thumbnail, head.size)):
        return None
    return Picture(image, head.size, exif.orientation, head.icc or exif.implied_profile, exif.taken)


def _jpeg_thumbnail(directory: Directory) -> Image.Image | None:
    data = directory.pointed_at(Tag.JPEG_OFFSET, Tag.JPEG_LENGTH)
    if not data.startswith(jpeg.SIGNATURE):
        return None
    head = jpeg.read_head(io.BytesIO(data))
    check_pixels(head.size, _MAX_THUMBNAIL_MEGAPIXELS)
    return jpeg.decode_pixels(data, head, preview_size(head.size))


def _without_bars(thumbnail: Image.Image, size: Size) -> Image.Image | None:
    """The part of a thumbnail that has the shape of `size`, if the rest is black bars.

    Any other shape means that the photo was cropped or turned, and the thumbnail was not.
    """
    width, height = thumbnail.size
    scale = min(width / size[0], height / size[1])
    spare_x, spare_y = width - size[0] * scale, height - size[1] * scale
    if max(width, height) < _SMALLEST_THUMBNAIL:
        return None
    if max(spare_x, spare_y) <= _ROUNDING:
        return thumbnail
    if spare_x > spare_y:
        bar = int(spare_x / 2)
        box, bars = (bar + 1, 0, width - bar - 1, height), np.asarray(thumbnail).swapaxes(0, 1)
    else:
        bar = int(spare_y / 2)
        box, bars = (0, bar + 1, width, height - bar - 1), np.asarray(thumbnail)
    inner = max(1, bar - 1)
    if 2 * bar + 2 >= len(bars) or max(bars[:inner].mean(), bars[-inner:].mean()) > _BAR_BRIGHTNESS:
        return None
    return thumbnail.crop(box)
