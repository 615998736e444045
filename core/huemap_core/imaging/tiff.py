"""TIFF: its first page, unless the file is really a camera's RAW."""

import io
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image, TiffImagePlugin, UnidentifiedImageError

from huemap_core.imaging import raw
from huemap_core.imaging.bitmap import eight_bits, plain
from huemap_core.imaging.errors import DamagedError, check_pixels, read_whole
from huemap_core.imaging.exif import Exif
from huemap_core.imaging.picture import Fit, Picture
from huemap_core.imaging.tags import Tag

MAX_FLOAT_MEGAPIXELS = 70

_SENSOR_PHOTOMETRICS = (32803, 34892)  # a colour filter array; linear raw
_WHITE_IS_ZERO = 0
_FLOAT_BITS = 32

TiffImagePlugin.READ_LIBTIFF = True  # Pillow's own reader garbles 16-bit planes


def decode(file: BinaryIO, fit: Fit) -> Picture:
    exif = Exif(file)
    first = exif.first
    file.seek(8)
    if (
        file.read(2) == b"CR"  # Canon's CR2
        or Tag.DNG_VERSION in first
        or any(d.number(Tag.PHOTOMETRIC) in _SENSOR_PHOTOMETRICS for d in exif.directories())
    ):
        return raw.decode(file, fit)
    # Other makers' RAW files start with a thumbnail, or with no picture at all.
    is_page = Tag.WIDTH in first and not first.is_reduced
    if Tag.MAKE in first and not is_page and raw.is_known(file):
        return raw.decode(file, fit)
    if first.number(Tag.BITS_PER_SAMPLE) >= _FLOAT_BITS:
        check_pixels(first.size, MAX_FLOAT_MEGAPIXELS)
    data = read_whole(file)
    try:
        image = _through_pillow(data)
    except UnidentifiedImageError:
        check_pixels(first.size, MAX_FLOAT_MEGAPIXELS)
        image = _through_opencv(data)
    # Both libraries have turned the picture already.
    return Picture(
        plain(image),
        image.size,
        profile=image.info.get("icc_profile") or exif.profile,
        taken=exif.taken,
    )


def _through_pillow(data: bytes) -> Image.Image:
    image = Image.open(io.BytesIO(data), formats=["TIFF"])
    assert isinstance(image, TiffImagePlugin.TiffImageFile)
    check_pixels(image.size)
    image.load()
    if not image.mode.startswith("I;16"):
        return image
    samples = np.asarray(image) << 16 - image.tag_v2[Tag.BITS_PER_SAMPLE][0]
    is_negative = image.tag_v2.get(Tag.PHOTOMETRIC) == _WHITE_IS_ZERO
    return Image.fromarray(eight_bits(~samples if is_negative else samples))


def _through_opencv(data: bytes) -> Image.Image:
    """Pillow has no mode for colour in floats."""
    samples = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    if samples is None:
        raise DamagedError
    pixels = eight_bits(samples)
    if pixels.ndim == 3:
        pixels = pixels[..., [2, 1, 0, 3][: pixels.shape[2]]]
    return Image.fromarray(pixels)
