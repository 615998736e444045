"""Photoshop's composite, past its layers.

Pillow reads no 16-bit file, and takes a saved selection for transparency.
"""

import os
import struct
from typing import BinaryIO

import numpy as np
from PIL import Image

from huemap_core.imaging.bitmap import eight_bits, plain
from huemap_core.imaging.errors import (
    ENDS_EARLY,
    MAX_MEGAPIXELS,
    DamagedError,
    UnreadableError,
    check_pixels,
)
from huemap_core.imaging.picture import Fit, Picture

_HEADER = struct.Struct(">4xH6xHIIHH")
_MODES = {1: "L", 2: "P", 3: "RGB", 4: "CMYK", 8: "L", 9: "LAB"}  # 8 is duotone
_SAMPLE_TYPES = {8: ">u1", 16: ">u2", 32: ">f4"}
_ICC_RESOURCE = b"8BIM\x04\x0f"
_RUN_LENGTH = 1
_MERGED_TRANSPARENCY = (b"8BIMMt16", b"8BIMMt32", b"8BIMMtrn")


def decode(file: BinaryIO, fit: Fit) -> Picture:
    file.seek(0)
    version, channels, height, width, bits, code = _HEADER.unpack(_read(file, _HEADER.size))
    if version != 1 or code not in _MODES or bits not in _SAMPLE_TYPES:
        raise DamagedError
    check_pixels((width, height), MAX_MEGAPIXELS * 8 // bits)
    palette = _read(file, _number(file, 4))
    resources = _read(file, _number(file, 4))
    mode = _MODES[code]
    if _skip_layers(file) and mode in ("L", "RGB") and channels > len(mode):
        mode += "A"

    bands, row_bytes = Image.getmodebands(mode), width * bits // 8
    if _number(file, 2) == _RUN_LENGTH:
        row_lengths = np.frombuffer(_read(file, 2 * channels * height), ">u2")
        packed = _read(file, int(row_lengths[: bands * height].sum()))
        data = Image.frombytes("L", (row_bytes, bands * height), packed, "packbits", "L").tobytes()
    else:
        data = _read(file, row_bytes * bands * height)
    samples = np.frombuffer(data, _SAMPLE_TYPES[bits]).reshape(bands, height, width)
    planes = [Image.fromarray(eight_bits(~p if mode == "CMYK" else p)) for p in samples]
    image = planes[0] if bands == 1 else Image.merge(mode, planes)
    if mode == "P":
        image.putpalette(np.frombuffer(palette, np.uint8).reshape(3, -1).T.tobytes())
    return Picture(plain(image), image.size, profile=_profile_in(resources))


def _profile_in(resources: bytes) -> bytes:
    _, _, rest = resources.partition(_ICC_RESOURCE)
    start = (rest[0] + 2) & ~1 if rest else 0  # past a counted name, padded to an even length
    return rest[start + 4 :][: int.from_bytes(rest[start : start + 4])]


def _skip_layers(file: BinaryIO) -> bool:
    """Whether the first extra channel is transparency: by a negative layer count, or a block."""
    length = _number(file, 4)
    end = file.tell() + length
    start = file.read(min(length, 64))
    file.seek(end)
    if any(start[:4]):
        return int.from_bytes(start[4:6], signed=True) < 0
    return any(mark in start for mark in _MERGED_TRANSPARENCY)


def _number(file: BinaryIO, length: int) -> int:
    return int.from_bytes(_read(file, length))


def _read(file: BinaryIO, length: int) -> bytes:
    at = file.tell()
    if at + length > file.seek(0, os.SEEK_END):
        raise UnreadableError(ENDS_EARLY)
    file.seek(at)
    return file.read(length)
