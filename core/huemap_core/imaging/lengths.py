"""Whether a file is shorter than its own structure says. Decoders seldom tell that apart."""

import io
import os
from collections.abc import Iterator
from typing import BinaryIO

from huemap_core.imaging.exif import Exif
from huemap_core.imaging.tags import Tag

_MAX_BOXES = 1000
_MAX_ITEMS = 10_000
_MAX_META_BYTES = 1 << 24
_VERSION_AND_FLAGS = 4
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


def lacks_item_data(file: BinaryIO) -> bool:
    """Return whether a HEIF file ends before one of its tiles or other items does.

    The box that holds them cannot tell: its stated length may be "to the end of the file".
    """
    length = file.seek(0, os.SEEK_END)
    meta = _body_of(b"meta", file)
    locations = _body_of(b"iloc", io.BytesIO(meta[_VERSION_AND_FLAGS:]))
    return any(end > length for end in _item_ends(io.BytesIO(locations)))


def _body_of(wanted: bytes, file: BinaryIO) -> bytes:
    for kind, start, end in boxes(file):
        if kind == wanted:
            file.seek(start)
            return file.read(min(end - start, _MAX_META_BYTES))
    return b""


def _item_ends(locations: BinaryIO) -> Iterator[int]:
    """Parse the item location box of ISO/IEC 14496-12, section 8.11.3."""

    def number(size: int) -> int:
        return int.from_bytes(locations.read(size))

    version = number(_VERSION_AND_FLAGS) >> 24
    offset_size, length_size = divmod(number(1), 16)
    base_size, index_size = divmod(number(1), 16)
    id_size = 4 if version == 2 else 2
    for _ in range(min(number(id_size), _MAX_ITEMS)):
        number(id_size)
        method, other_file = number(2) & 15 if version else 0, number(2)
        base = number(base_size)
        for _ in range(number(2)):
            number(index_size if version else 0)
            end = base + number(offset_size) + number(length_size)
            if not method and not other_file:
                yield end


def _tiff_end(file: BinaryIO) -> int:
    directories = Exif(file).directories()
    ends = [directories[0].end]
    for directory in directories:
        offsets = directory.numbers(Tag.STRIP_OFFSETS) or directory.numbers(Tag.TILE_OFFSETS)
        lengths = directory.numbers(Tag.STRIP_LENGTHS) or directory.numbers(Tag.TILE_LENGTHS)
        # Some writers overstate a length a little, so nine tenths of a strip will do.
        ends += [start + n * 9 // 10 for start, n in zip(offsets, lengths, strict=False)]
    return max(ends)
