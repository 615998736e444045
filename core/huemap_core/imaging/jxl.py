"""JPEG XL, through libjxl, which turns the picture as its header says. EXIF only repeats that."""

import io
from typing import BinaryIO

import numpy as np
from PIL import Image

from huemap_core.imaging import jpeg
from huemap_core.imaging.bitmap import eight_bits, plain
from huemap_core.imaging.errors import check_pixels, read_whole
from huemap_core.imaging.lengths import boxes
from huemap_core.imaging.picture import Fit, Picture, Size

MAX_MEGAPIXELS = 120  # libjxl works in floats

_CODESTREAM = b"\xff\x0a"
_CODESTREAM_BOXES = {b"jxlc": 0, b"jxlp": 4}  # with the bytes that come before the stream
_SIZE_HEADER_BYTES = 11
_SIDE_BITS = (9, 13, 18, 30)
_ASPECTS = ((1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1))
_SAMPLE_TYPES = {"I;16": np.uint16, "F;16": np.float16, "F": np.float32}


def decode(file: BinaryIO, fit: Fit) -> Picture:
    from pillow_jxl import Decoder

    check_pixels(_declared_size(file), MAX_MEGAPIXELS)
    is_jpeg, info, data, profile, _ = Decoder(num_threads=0)(read_whole(file))
    if is_jpeg:  # a recompressed JPEG comes back as it was
        return jpeg.decode(io.BytesIO(data), fit)
    samples = np.frombuffer(data, _SAMPLE_TYPES.get(info.mode, np.uint8))
    pixels = eight_bits(samples).reshape(info.height, info.width, -1)
    image = Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)
    return Picture(plain(image), image.size, profile=bytes(profile))


def _declared_size(file: BinaryIO) -> Size:
    """The codestream's size header (ISO 18181-1): the decoder tells only after decoding."""
    file.seek(0)
    start = 0
    if file.read(2) != _CODESTREAM:
        start = next(
            body + _CODESTREAM_BOXES[kind]
            for kind, body, _ in boxes(file)
            if kind in _CODESTREAM_BOXES
        )
    file.seek(start + len(_CODESTREAM))
    bits = int.from_bytes(file.read(_SIZE_HEADER_BYTES), "little")

    def take(count: int) -> int:
        nonlocal bits
        bits, value = divmod(bits, 1 << count)
        return value

    is_small = take(1)

    def side() -> int:
        return 8 * (take(5) + 1) if is_small else take(_SIDE_BITS[take(2)]) + 1

    height = side()
    if not (aspect := take(3)):
        return side(), height
    across, down = _ASPECTS[aspect - 1]
    return height * across // down, height
