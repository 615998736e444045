"""Whether a file is shorter than its own structure says. Decoders seldom tell that apart."""

import os
from collections.abc import Iterator
from typing import BinaryIO

from huemap_core.imaging.exif import Exif
from huemap_core.imaging.tags import Tag

_MAX_BOXES = 1000
_BOXED = (b"ftyp", b"JXL ")
_TIFF = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_RAF_SENSOR_SPAN = slice(100, 108)


def is_cut_off(file: BinaryIO) -> bool:
    length = file.seek(0, os.SEEK_END)
    file.seek(max(0, length - 12))
    ending = file.read(12)
    file.seek(0)
    start = file.read(_RAF_SENSOR_SPAN.stop)
    if start.startswith(b"\x89PNG"):
        return b"IEND" not in ending
    if start.startswith(b"RIFF"):
        return int.from_bytes(start[4:8], "little") + 8 > length
    if start.startswith(b"FUJIFILM"):
        span = start[_RAF_SENSOR_SPAN]
        return int.from_bytes(span[:4]) + int.from_bytes(span[4:]) > length
    if start[4:8] in _BOXED:
        return any(kind.isalnum() and end > length for kind, _, end in boxes(file))
    return start.startswith(_TIFF) and _tiff_end(file) > length


def boxes(file: BinaryIO) -> Iterator[tuple[bytes, int, int]]:
    """The type of each top-level box of an ISO media file, and where its body starts and ends."""
    length, at = file.seek(0, os.SEEK_END), 0
    for _ in range(_MAX_BOXES):
        if at + 8 > length:
            return
        file.seek(at)
        header = file.read(16)
        size, body = int.from_bytes(header[:4]) or length - at, at + 8
        if size == 1:
            size, body = int.from_bytes(header[8:]), at + 16
        at = max(body, at + size)
        yield header[4:8], body, at


def _tiff_end(file: BinaryIO) -> int:
    directories = Exif(file).directories()
    ends = [directories[0].end]
    for directory in directories:
        offsets = directory.numbers(Tag.STRIP_OFFSETS) or directory.numbers(Tag.TILE_OFFSETS)
        lengths = directory.numbers(Tag.STRIP_LENGTHS) or directory.numbers(Tag.TILE_LENGTHS)
        # Some writers overstate a length a little, so nine tenths of a strip will do.
        ends += [start + n * 9 // 10 for start, n in zip(offsets, lengths, strict=False)]
    return max(ends)
