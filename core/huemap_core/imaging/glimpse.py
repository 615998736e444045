"""The thumbnail that a camera embeds, as a provisional picture."""

import io
from dataclasses import replace
from typing import BinaryIO

import numpy as np
from PIL import Image

from huemap_core.imaging import heif, jpeg
from huemap_core.imaging.errors import check_pixels
from huemap_core.imaging.exif import Exif
from huemap_core.imaging.picture import Picture, Size, preview_size
from huemap_core.imaging.tags import Directory, Tag

_MAX_THUMBNAIL_MEGAPIXELS = 4
_MAX_THUMBNAIL_BYTES = 1 << 18
_RGB = 2  # as a TIFF photometric interpretation
_PHOTOSHOP_SRGB = b"Adobe_CM"  # marks a thumbnail that was converted, whatever the photo's profile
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
    profile = None if _PHOTOSHOP_SRGB in head.exif else head.icc or exif.implied_profile
    return Picture(image, head.size, exif.orientation, profile, exif.taken)


def of_tiff(file: BinaryIO) -> Picture | None:
    """Mostly from a RAW file that is built as a TIFF. Its size includes the sensor's margins."""
    exif = Exif(file)
    directories = exif.directories()
    size = max(directory.size for directory in directories)
    small = (d for d in directories if 0 < d.number(Tag.JPEG_LENGTH) <= _MAX_THUMBNAIL_BYTES)
    thumbnail = next(filter(None, map(_jpeg_thumbnail, small)), None) or _rgb_thumbnail(exif.first)
    if not thumbnail or not all(size) or not (image := _without_bars(thumbnail, size)):
        return None
    return Picture(image, size, exif.orientation, exif.profile, exif.taken)


def of_heif(file: BinaryIO) -> Picture | None:
    picture = heif.thumbnail(file)
    if not picture or not (image := _without_bars(picture.image, picture.size)):
        return None
    return replace(picture, image=image)


def _rgb_thumbnail(directory: Directory) -> Image.Image | None:
    length = 3 * directory.size[0] * directory.size[1]
    if (
        length > _MAX_THUMBNAIL_BYTES
        or not directory.is_reduced
        or directory.number(Tag.PHOTOMETRIC) != _RGB
        or directory.numbers(Tag.STRIP_LENGTHS) != (length,)
    ):
        return None
    data = directory.pointed_at(Tag.STRIP_OFFSETS, Tag.STRIP_LENGTHS)
    return Image.frombytes("RGB", directory.size, data)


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
