"""The few tags that we need of a TIFF structure: an EXIF block, a TIFF file or most RAW files.

Pillow's reader takes longer than a whole glimpse may. This one never fails on bad content:
a tag that cannot be read is absent.
"""

import io
import re
import struct
from datetime import datetime
from enum import IntEnum
from typing import BinaryIO

from huemap_core.imaging.profiles import adobe_rgb_profile

EXIF_PREFIX = b"Exif\0\0"

_BYTE_ORDERS = {b"II": "<", b"MM": ">"}
_ENTRY_BYTES = 12
_INLINE_BYTES = 4
_INTEGER_CODES = {3: "H", 4: "I", 13: "I"}  # by TIFF type
_MAX_ENTRIES = 1000
_MAX_DIRECTORIES = 16
_MAX_VALUE_BYTES = 4 << 20
_EARLIEST_PHOTO = 1826
_DATE = re.compile(r"\s*(\d{4})[:/-](\d\d)[:/-](\d\d)(?:[ T](\d\d):(\d\d)(?::(\d\d))?)?")


class Tag(IntEnum):
    SUBFILE_TYPE = 254
    WIDTH = 256
    HEIGHT = 257
    BITS_PER_SAMPLE = 258
    PHOTOMETRIC = 262
    MAKE = 271
    STRIP_OFFSETS = 273
    ORIENTATION = 274
    STRIP_LENGTHS = 279
    TILE_OFFSETS = 324
    TILE_LENGTHS = 325
    SUB_DIRECTORIES = 330
    JPEG_OFFSET = 513
    JPEG_LENGTH = 514
    XMP = 700
    IPTC = 33723
    EXIF_DIRECTORY = 34665
    ICC_PROFILE = 34675
    DATE_TAKEN = 36867
    DATE_DIGITISED = 36868
    COLOUR_SPACE = 40961
    INTEROP_DIRECTORY = 40965
    INTEROP_INDEX = 1
    DNG_VERSION = 50706


class Directory:
    """One table of tags."""

    def __init__(self, file: BinaryIO, order: str, offset: int) -> None:
        self._file, self._order = file, order
        self._entries: dict[int, tuple[int, int, int, bytes]] = {}
        self.next_offset, self.end = 0, offset + 2
        if offset and len(head := self._read(offset, 2)) == 2:
            length = min(struct.unpack(order + "H", head)[0], _MAX_ENTRIES) * _ENTRY_BYTES
            table = file.read(length + 4)
            self.end += length
            whole = table[: min(length, len(table) - len(table) % _ENTRY_BYTES)]
            self._entries = {e[0]: e for e in struct.iter_unpack(order + "HHI4s", whole)}
            if len(table) == length + 4:
                (self.next_offset,) = struct.unpack_from(order + "I", table, length)

    def __contains__(self, tag: Tag) -> bool:
        return tag in self._entries

    @property
    def size(self) -> tuple[int, int]:
        return self.number(Tag.WIDTH), self.number(Tag.HEIGHT)

    @property
    def is_reduced(self) -> bool:
        """Whether it describes a small copy of another picture in the file."""
        return bool(self.number(Tag.SUBFILE_TYPE) & 1)

    def data(self, tag: Tag) -> bytes:
        if tag not in self._entries:
            return b""
        _, kind, count, field = self._entries[tag]
        length = count * struct.calcsize(_INTEGER_CODES.get(kind, "B"))
        if length <= _INLINE_BYTES:
            return field[:length]
        return self._read(struct.unpack(self._order + "I", field)[0], length)

    def numbers(self, tag: Tag) -> tuple[int, ...]:
        if tag not in self._entries or not (code := _INTEGER_CODES.get(self._entries[tag][1])):
            return ()
        data = self.data(tag)
        return struct.unpack_from(f"{self._order}{len(data) // struct.calcsize(code)}{code}", data)

    def number(self, tag: Tag) -> int:
        return (self.numbers(tag) or (0,))[0]

    def pointed_at(self, offset_tag: Tag, length_tag: Tag) -> bytes:
        return self._read(self.number(offset_tag), self.number(length_tag))

    def at(self, offset: int) -> "Directory":
        return Directory(self._file, self._order, offset)

    def _read(self, offset: int, length: int) -> bytes:
        if length > _MAX_VALUE_BYTES:
            return b""
        self._file.seek(offset)
        return self._file.read(length)


class Exif:
    """A TIFF structure that starts at the beginning of `file`."""

    def __init__(self, file: BinaryIO) -> None:
        file.seek(0)
        header = file.read(8).ljust(8, b"\0")
        order = _BYTE_ORDERS.get(header[:2], "")
        offset = struct.unpack_from(order + "I", header, 4)[0] if order else 0
        self.first = Directory(file, order, offset)
        self._camera = self.first.at(self.first.number(Tag.EXIF_DIRECTORY))

    @classmethod
    def from_block(cls, block: bytes | None) -> "Exif":
        return cls(io.BytesIO((block or b"").removeprefix(EXIF_PREFIX)))

    def directories(self) -> list[Directory]:
        """The first few directories that describe a picture: pages, thumbnails, sensor data."""
        found = [self.first]
        for directory in found:
            offsets = (*directory.numbers(Tag.SUB_DIRECTORIES), directory.next_offset)
            room = _MAX_DIRECTORIES - len(found)
            found.extend(directory.at(offset) for offset in offsets[:room] if offset)
        return found

    @property
    def orientation(self) -> int:
        value = self.first.number(Tag.ORIENTATION)
        return value if 1 <= value <= 8 else 1

    @property
    def taken(self) -> str | None:
        for directory in (self._camera, self.first):  # some RAW files keep it in the first
            for tag in (Tag.DATE_TAKEN, Tag.DATE_DIGITISED):
                if date := wall_clock(directory.data(tag).decode("latin-1")):
                    return date
        return None

    @property
    def profile(self) -> bytes | None:
        return self.first.data(Tag.ICC_PROFILE) or self.implied_profile

    @property
    def implied_profile(self) -> bytes | None:
        """Cameras mark Adobe RGB with "R03" and a colour space other than 1, which is sRGB."""
        if self._camera.number(Tag.COLOUR_SPACE) == 1:
            return None
        interop = self.first.at(self._camera.number(Tag.INTEROP_DIRECTORY))
        return adobe_rgb_profile() if interop.data(Tag.INTEROP_INDEX)[:3] == b"R03" else None


def wall_clock(text: str) -> str | None:
    """An EXIF or XMP date as YYYY-MM-DDTHH:MM:SS, without its zone; None for nonsense."""
    if not (match := _DATE.match(text)):
        return None
    year, month, day, hour, minute, second = map(int, match.groups("0"))
    try:
        moment = datetime(year, month, day, hour, minute, second)
    except ValueError:
        return None
    return moment.isoformat() if year >= _EARLIEST_PHOTO else None
