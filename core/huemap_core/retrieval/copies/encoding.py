"""What the head of a file tells about how good a copy it is."""

import math
import os
import re
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import JpegImagePlugin, UnidentifiedImageError

from huemap_core.imaging import jpeg
from huemap_core.imaging.errors import blaming_content
from huemap_core.imaging.exif import Exif
from huemap_core.imaging.formats import VIDEO_FORMATS, Format, format_of
from huemap_core.imaging.tags import Tag

LOSSLESS = 101
UNKNOWN_QUALITY = 85

_HEAD_BYTES = 1 << 17
_SHOWN_PHOTOMETRICS = range(9)  # not a sensor's data
# The luminance table of the JPEG standard's annex K, which is quality 50.
_STANDARD_STEPS = np.array(
    [
        [16, 11, 10, 16, 24, 40, 51, 61],
        [12, 12, 14, 19, 26, 58, 60, 55],
        [14, 13, 16, 24, 40, 57, 69, 56],
        [14, 17, 22, 29, 51, 87, 80, 62],
        [18, 22, 37, 56, 68, 109, 103, 77],
        [24, 35, 55, 64, 81, 104, 113, 92],
        [49, 64, 78, 87, 103, 121, 120, 101],
        [72, 92, 95, 98, 112, 100, 103, 99],
    ],
    np.float32,
)


class EncodingInfo(NamedTuple):
    """This says how one file was encoded. It changes only when the file does."""

    format: Format
    quality: int
    """As libjpeg counts it, or LOSSLESS. A video's only compares it with its copies."""
    from_camera: bool
    """It names a camera, and has the size that the camera gave it."""


def read_encoding(file: BinaryIO) -> EncodingInfo:
    """Of a file that can be read as a picture. Decodes nothing."""
    kind = format_of(file)
    if kind in VIDEO_FORMATS:
        # Copies are equally long, so the larger file is the less compressed. A terabyte is 100.
        return EncodingInfo(kind, round(2.5 * math.log2(file.seek(0, os.SEEK_END))), False)
    with blaming_content():
        if kind == "jpeg":
            segments = jpeg.read_head(file)
            exif = Exif.from_block(segments.exif)
            is_resized = sorted(exif.stored_size) not in ([0, 0], sorted(segments.size))
            quality = quality_of(jpeg_steps(file))
            return EncodingInfo(kind, quality, Tag.MAKE in exif.first and not is_resized)
        if kind == "raw" or (kind == "tiff" and not _is_plain_tiff(Exif(file))):
            return EncodingInfo("raw", LOSSLESS, True)
    file.seek(0)
    head = file.read(_HEAD_BYTES)
    is_lossless = kind in ("png", "bmp", "tiff") or (kind == "webp" and b"VP8L" in head)
    blocks = re.finditer(rb"Exif\0\0(?=II|MM)", head if kind == "heif" else b"")
    from_camera = any(Tag.MAKE in Exif.from_block(head[at.start() :]).first for at in blocks)
    return EncodingInfo(kind, LOSSLESS if is_lossless else UNKNOWN_QUALITY, from_camera)


def _is_plain_tiff(exif: Exif) -> bool:
    first = exif.first
    return (
        Tag.WIDTH in first
        and not first.is_reduced
        and Tag.DNG_VERSION not in first
        and all(each.number(Tag.PHOTOMETRIC) in _SHOWN_PHOTOMETRICS for each in exif.directories())
    )


def jpeg_steps(file: BinaryIO) -> NDArray[np.float32]:
    """(8, 8): the steps to which a JPEG file rounds the cosine transform of its luminance."""
    file.seek(0)
    try:
        tables = JpegImagePlugin.JpegImageFile(file).quantization
    except (SyntaxError, ValueError, UnidentifiedImageError):  # Pillow dislikes odd metadata
        tables = {}
    if not tables:
        return steps_at(UNKNOWN_QUALITY)
    return np.array(tables[min(tables)], np.float32).reshape(8, 8)


def steps_at(quality: int) -> NDArray[np.float32]:
    scale = 50 / quality if quality < 50 else 2 - quality / 50
    return np.asarray(np.maximum(_STANDARD_STEPS * scale, 1), np.float32)


def quality_of(steps: NDArray[np.float32]) -> int:
    """The inverse of `steps_at`, judged by the coarse waves, which matter most."""
    scale = float(steps[:4, :4].sum() / _STANDARD_STEPS[:4, :4].sum())
    return max(1, round(50 / scale if scale > 1 else 100 - 50 * scale))
