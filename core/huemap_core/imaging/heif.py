"""HEIC, through libheif, which turns the picture as its container says. EXIF only repeats that."""

import io
from typing import TYPE_CHECKING, BinaryIO

from PIL import Image

from huemap_core.imaging.bitmap import plain
from huemap_core.imaging.errors import check_pixels, read_whole
from huemap_core.imaging.exif import Exif
from huemap_core.imaging.picture import Fit, Picture
from huemap_core.imaging.profiles import coded_profile

if TYPE_CHECKING:
    from pillow_heif import HeifImage

_HEAD_BYTES = 1 << 17  # phones put the thumbnail and the EXIF before the picture


def decode(file: BinaryIO, fit: Fit) -> Picture:
    primary = _primary(read_whole(file))
    check_pixels(primary.size)
    return _picture(primary, primary.to_pillow())


def thumbnail(file: BinaryIO) -> Picture | None:
    file.seek(0)
    primary = _primary(file.read(_HEAD_BYTES))
    check_pixels(primary.size)
    if not primary.info["thumbnails"] or primary.has_alpha:
        return None
    return _picture(primary, primary.get_thumbnail(0).to_pillow())


def _primary(data: bytes) -> "HeifImage":
    import pillow_heif

    pillow_heif.options.DECODE_THREADS = 1
    container = pillow_heif.open_heif(io.BytesIO(data))
    primary: HeifImage = container[container.primary_index]
    return primary


def _picture(primary: "HeifImage", image: Image.Image) -> Picture:
    info = primary.info
    exif = Exif.from_block(info.get("exif"))
    profile = info.get("icc_profile")
    if not profile and (code := info.get("nclx_profile")):
        profile = coded_profile(code["color_primaries"], code["transfer_characteristics"])
    xmp = info.get("xmp") or b""
    return Picture(plain(image), primary.size, profile=profile, taken=exif.taken, xmp=xmp)
