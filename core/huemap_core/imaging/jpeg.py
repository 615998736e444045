"""JPEG: the segments at the head of a file, and a reduced decode of the rest."""

import io
import re
import struct
import zlib
from dataclasses import dataclass
from typing import BinaryIO

from PIL import Image

from huemap_core.imaging.errors import (
    ENDS_EARLY,
    MAX_MEGAPIXELS,
    DamagedError,
    UnreadableError,
    check_pixels,
    read_whole,
)
from huemap_core.imaging.exif import EXIF_PREFIX, Exif
from huemap_core.imaging.picture import Fit, Picture, Size

SIGNATURE = b"\xff\xd8\xff"
MAX_BASELINE_MEGAPIXELS = 1000  # it is decoded row by row, at an eighth of its size

_END = b"\xff\xd9"
_APP1, _APP2, _SCAN = 0xE1, 0xE2, 0xDA
_FRAMES = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_SEQUENTIAL_FRAMES = (0xC0, 0xC1, 0xC9)
_LOSSLESS_FRAME = 0xC3
_MARKER = re.compile(rb"\xff[\xc0-\xcf\xda-\xfe]")  # those that a length follows
_MAX_STEPS = 20_000  # phones chain hundreds of segments for a depth map
_SEARCH_BYTES = 256
_ICC_PREFIX = b"ICC_PROFILE\0"
_MODES = {1: "L", 3: "RGB", 4: "CMYK"}
_UNWRITTEN = bytes(4096)  # what a broken download leaves in a file of the full length
# Arbitrary scan data, after each restart marker too, in case the decoder waits for one.
_NOISE = bytes(n * 167 % 255 for n in range(1, 1024))
_FILLER = b"".join(_NOISE + bytes((0xFF, 0xD0 + n)) for n in range(8))


@dataclass(frozen=True)
class Head:
    """What the segments before the first scan say."""

    size: Size
    mode: str
    frame: int  # the marker that tells how the picture is coded
    exif: bytes
    icc: bytes


def read_head(file: BinaryIO) -> Head:
    file.seek(2)
    segments: dict[int, list[bytes]] = {_APP1: [], _APP2: []}
    frame, header = 0, b""
    for _ in range(_MAX_STEPS):
        start = file.read(4)
        if len(start) < 4:
            raise UnreadableError(ENDS_EARLY)
        if not _MARKER.match(start):  # padding or stray bytes, which decoders pass over
            ahead = start + file.read(_SEARCH_BYTES)
            found = _MARKER.search(ahead)
            file.seek(found.start() - len(ahead) if found else -1, io.SEEK_CUR)
            continue
        marker, length = start[1], max(0, (start[2] << 8 | start[3]) - 2)
        if marker == _SCAN:
            break
        if marker in _FRAMES:
            frame, header = marker, file.read(length)
        elif marker in segments:
            segments[marker].append(file.read(length))
        else:
            file.seek(length, io.SEEK_CUR)
    bits, height, width, channels = struct.unpack_from(">BHHB", header.ljust(6, b"\0"))
    if not width or not height or channels not in _MODES:
        raise DamagedError
    if bits != 8:
        raise UnreadableError(f"JPEG with {bits} bits a sample is not supported")
    return Head(
        (width, height),
        _MODES[channels],
        frame,
        exif=next(iter(_bodies(segments[_APP1], EXIF_PREFIX)), b""),
        # Each part starts with its number and the count of parts.
        icc=b"".join(part[2:] for part in sorted(_bodies(segments[_APP2], _ICC_PREFIX))),
    )


def decode(file: BinaryIO, fit: Fit) -> Picture:
    head = read_head(file)
    is_sequential = head.frame in _SEQUENTIAL_FRAMES
    check_pixels(head.size, MAX_BASELINE_MEGAPIXELS if is_sequential else MAX_MEGAPIXELS)
    exif = Exif.from_block(head.exif)
    return Picture(
        decode_pixels(read_whole(file), head, fit(head.size)),
        head.size,
        exif.orientation,
        head.icc or exif.implied_profile,
        exif.taken,
    )


def decode_pixels(data: bytes, head: Head, wanted: Size) -> Image.Image:
    """The picture at the smallest of 1/8, 1/4, 1/2 and full size that covers `wanted`."""
    width, height = head.size
    scale = 1 if head.frame == _LOSSLESS_FRAME else 8
    while scale > 1 and (width < wanted[0] * scale or height < wanted[1] * scale):
        scale //= 2
    check_pixels((width // scale, height // scale))
    if data.endswith(_UNWRITTEN):
        data = data.rstrip(b"\0")
    try:
        return _decompress(data, head, scale)
    except ValueError:
        if data.endswith(_END):
            raise DamagedError from None
    data = data.removesuffix(_END[:1])
    if not _is_whole(data, head):
        raise UnreadableError(ENDS_EARLY)
    return _decompress(data + _END, head, scale)


def _is_whole(data: bytes, head: Head) -> bool:
    """Whether only the end marker is missing: then no data added before it changes a pixel."""
    scale = 8 if head.frame in _SEQUENTIAL_FRAMES else 1  # late scans add only fine detail
    try:
        bare, filled = (
            zlib.crc32(_decompress(data + ending, head, scale).tobytes())
            for ending in (_END, _FILLER + _END)
        )
    except ValueError:
        return False
    return bare == filled


def _decompress(data: bytes, head: Head, scale: int) -> Image.Image:
    """Pillow's decoder without its file reader, which is slow and fails on odd metadata."""
    size = -(-head.size[0] // scale), -(-head.size[1] // scale)
    layout = "CMYK;I" if head.mode == "CMYK" else head.mode  # inverted, as Adobe writes it
    return Image.frombytes(head.mode, size, data, "jpeg", layout, "", scale)


def _bodies(segments: list[bytes], prefix: bytes) -> list[bytes]:
    return [segment[len(prefix) :] for segment in segments if segment.startswith(prefix)]
