"""The formats that Pillow reads whole: PNG, GIF, BMP, WebP, AVIF and PSD."""

import io
from typing import BinaryIO

from PIL import Image

from huemap_core.imaging.errors import check_pixels, read_whole
from huemap_core.imaging.exif import Exif
from huemap_core.imaging.picture import Fit, Picture

Image.MAX_IMAGE_PIXELS = None  # phones pass Pillow's limit; `check_pixels` holds ours


def decode(file: BinaryIO, fit: Fit) -> Picture:
    image = Image.open(
        io.BytesIO(read_whole(file)), formats=["PNG", "GIF", "BMP", "WEBP", "AVIF", "PSD", "TIFF"]
    )
    check_pixels(image.size)
    image.load()
    exif = Exif.from_block(image.info.get("exif"))
    mode = "RGBA" if image.has_transparency_data else "RGB"
    return Picture(
        image.convert(mode), image.size, exif.orientation, image.info.get("icc_profile"), exif.taken
    )
