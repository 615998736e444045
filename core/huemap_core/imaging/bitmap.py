"""PNG, GIF, BMP, WebP and AVIF, through Pillow; and any of Pillow's pixels as 8 bits a channel."""

import io
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from huemap_core.imaging.errors import MAX_MEGAPIXELS, check_pixels, read_whole
from huemap_core.imaging.exif import Exif
from huemap_core.imaging.picture import Fit, Picture
from huemap_core.imaging.profiles import coded_profile

MAX_WEBP_MEGAPIXELS = 160  # its decoder keeps four copies

_CHUNK_SAMPLES = 1 << 18
_GREY_STEPS = {"L;2": 85, "L;4": 17}  # Pillow widens these pixels, but not the transparent one
_BRIGHTEST_UNIT_MEAN = 1.5

Image.MAX_IMAGE_PIXELS = None  # phones pass Pillow's limit; `check_pixels` holds ours


def decode(file: BinaryIO, fit: Fit) -> Picture:
    data = read_whole(file)
    image = Image.open(io.BytesIO(data), formats=["PNG", "GIF", "BMP", "WEBP"])
    check_pixels(image.size, MAX_WEBP_MEGAPIXELS if image.format == "WEBP" else MAX_MEGAPIXELS)
    if image.format != "PNG":
        return _picture(image, None)
    if "transparency" in image.info and (step := _GREY_STEPS.get(str(image.tile[0].args))):
        image.info["transparency"] = image.info["transparency"] * step % 256
    code = data[: image.tile[0].offset].partition(b"\0\0\0\4cICP")[2]
    return _picture(image, coded_profile(code[0], code[1]) if code else None)


def decode_avif(file: BinaryIO, fit: Fit) -> Picture:
    from PIL import AvifImagePlugin

    AvifImagePlugin.DEFAULT_MAX_THREADS = 1
    data = read_whole(file)
    image = Image.open(io.BytesIO(data), formats=["AVIF"])
    check_pixels(image.size)
    # Pillow does not pass on the colour box. The first is the main picture's.
    code = data.partition(b"mdat")[0].partition(b"colrnclx")[2]
    is_coded = code and "icc_profile" not in image.info
    return _picture(image, coded_profile(code[1], code[3]) if is_coded else None)


def plain(image: Image.Image) -> Image.Image:
    """The image as L, RGB, RGBA or CMYK. Pillow's own conversion would clip deep pixels."""
    if image.mode.startswith(("I", "F")):
        samples = np.asarray(image)
        grey = Image.fromarray(eight_bits(samples))
        if "transparency" not in image.info:
            return grey
        grey.putalpha(Image.fromarray(samples != image.info["transparency"]))
        image = grey
    if image.has_transparency_data:
        mode = "RGBA"
    elif image.mode in ("L", "1"):
        mode = "L"
    else:
        mode = "CMYK" if image.mode == "CMYK" else "RGB"
    return image if image.mode == mode else image.convert(mode)


def eight_bits(samples: NDArray[Any]) -> NDArray[np.uint8]:
    """Samples of any depth as bytes. Floats mostly run to 1, but some to 255 or 65,535."""
    if samples.dtype.kind == "u" and samples.itemsize <= 2:
        return np.asarray(samples >> 8 * (samples.itemsize - 1), np.uint8)
    flat = samples.ravel()
    probe = _finite(flat[:: len(flat) // _CHUNK_SAMPLES + 1])
    white = 1.0
    if samples.dtype.kind != "f" or probe.mean() > _BRIGHTEST_UNIT_MEAN:
        white = 255 if probe.max() < 256 else max(float(probe.max()), 0xFFFF)
    pixels = np.empty(len(flat), np.uint8)
    for start in range(0, len(flat), _CHUNK_SAMPLES):  # a whole copy may not fit in memory
        chunk = slice(start, start + _CHUNK_SAMPLES)
        pixels[chunk] = _finite(flat[chunk]).clip(0, white) * (255 / white) + 0.5
    return pixels.reshape(samples.shape)


def _finite(samples: NDArray[Any]) -> NDArray[np.float32]:
    return np.nan_to_num(samples.astype(np.float32), posinf=1, neginf=0)


def _picture(image: Image.Image, profile: bytes | None) -> Picture:
    image.load()  # a PNG may keep its metadata after the pixels
    exif = Exif.from_block(_metadata(image, "exif") or _metadata(image, "APP1"))
    return Picture(
        plain(image),
        image.size,
        exif.orientation,
        profile or image.info.get("icc_profile") or exif.implied_profile,
        exif.taken,
    )


def _metadata(image: Image.Image, name: str) -> bytes:
    """A block, also as ImageMagick and Exiv2 put it in a PNG: three lines, then hex digits."""
    if isinstance(block := image.info.get(name), bytes):
        return block
    try:
        return bytes.fromhex(image.info.get(f"Raw profile type {name}", "").split("\n", 3)[-1])
    except ValueError:
        return b""
