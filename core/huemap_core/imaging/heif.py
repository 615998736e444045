"""HEIC, through libheif, which turns the picture as its container says."""

import io
from typing import TYPE_CHECKING, Any, BinaryIO

from PIL import Image

from huemap_core.imaging.bitmap import plain
from huemap_core.imaging.errors import ENDS_EARLY, UnreadableError, check_pixels, read_whole
from huemap_core.imaging.exif import Exif
from huemap_core.imaging.heif_items import lacks_item_data, states_a_turn
from huemap_core.imaging.picture import Fit, Picture
from huemap_core.imaging.profiles import coded_profile

if TYPE_CHECKING:
    from pillow_heif import HeifImage


def decode(file: BinaryIO, fit: Fit) -> Picture:
    # libheif fills the tiles that are missing with green, and reports nothing.
    if lacks_item_data(file):
        raise UnreadableError(ENDS_EARLY)
    primary = primary_image(io.BytesIO(read_whole(file)))
    return _picture(file, primary, primary.to_pillow())


def thumbnail(file: BinaryIO) -> Picture | None:
    primary = primary_image(file)
    if not primary.info["thumbnails"] or primary.has_alpha:
        return None
    return _picture(file, primary, primary.get_thumbnail(0).to_pillow())


def primary_image(file: BinaryIO) -> "HeifImage":
    import pillow_heif

    pillow_heif.options.DECODE_THREADS = 0  # decode in the calling thread
    # Only the parts that are decoded are read, since a thumbnail may lie anywhere in the file.
    container = pillow_heif.open_heif(file, lazy_read=True, filename=getattr(file, "name", ""))
    primary: HeifImage = container[container.primary_index]
    check_pixels(primary.size)
    return primary


def _picture(file: BinaryIO, primary: "HeifImage", image: Image.Image) -> Picture:
    info: dict[str, Any] = primary.info
    exif = Exif.from_block(info.get("exif"))
    profile = info.get("icc_profile")
    if not profile and (code := info.get("nclx_profile")):
        profile = coded_profile(code["color_primaries"], code["transfer_characteristics"])
    # EXIF should only repeat the container's turn, but some camera apps write it alone.
    is_unturned = exif.stored_size == primary.size and not states_a_turn(file)
    return Picture(
        plain(image),
        primary.size,
        exif.orientation if is_unturned else 1,
        profile,
        exif.taken,
    )
