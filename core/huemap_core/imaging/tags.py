"""The directories of tags in a TIFF structure: an EXIF block, a TIFF file or most RAW files.

Pillow's reader takes longer than a whole glimpse may. This one never fails on bad content:
a tag that cannot be read is absent.
"""

import struct
from enum import IntEnum
from functools import cache
from typing import BinaryIO, NamedTuple

_INTEGER_CODES = {3: "H", 4: "I", 13: "I", 16: "Q", 18: "Q"}  # by TIFF type
_MAX_ENTRIES = 1000
_MAX_VALUE_BYTES = 4 << 20
_MAX_OFFSET = 1 << 34  # a wilder seek is an error of the file system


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
    EXIF_DIRECTORY = 34665
    ICC_PROFILE = 34675
    DATE_TAKEN = 36867
    COLOUR_SPACE = 40961
    STORED_WIDTH = 40962
    STORED_HEIGHT = 40963
    INTEROP_DIRECTORY = 40965
    INTEROP_INDEX = 1
    DNG_VERSION = 50706


class _Layout(NamedTuple):
    order: str
    entry_count: struct.Struct
    entry: struct.Struct
    pointer: struct.Struct


@cache
def _layout(order: str, is_big_tiff: bool) -> _Layout:
    codes = ("Q", "HHQ8s", "Q") if is_big_tiff else ("H", "HHI4s", "I")
    return _Layout(order, *(struct.Struct(order + code) for code in codes))


class Directory:
    """One table of tags."""

    def __init__(self, file: BinaryIO, layout: _Layout, offset: int) -> None:
        self._file, self._layout = file, layout
        self._entries: dict[int, tuple[int, int, int, bytes]] = {}
        _, count, entry, pointer = layout
        self.next_offset, self.end = 0, offset + count.size
        if offset and len(head := self._read(offset, count.size)) == count.size:
            length = min(count.unpack(head)[0], _MAX_ENTRIES) * entry.size
            table = file.read(length + pointer.size)
            self.end += length
            whole = table[: min(length, len(table) - len(table) % entry.size)]
            self._entries = {fields[0]: fields for fields in entry.iter_unpack(whole)}
            if len(table) == length + pointer.size:
                (self.next_offset,) = pointer.unpack_from(table, length)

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
        if length <= len(field):
            return field[:length]
        return self._read(self._layout.pointer.unpack(field)[0], length)

    def numbers(self, tag: Tag) -> tuple[int, ...]:
        if tag not in self._entries or not (code := _INTEGER_CODES.get(self._entries[tag][1])):
            return ()
        data = self.data(tag)
        count = len(data) // struct.calcsize(code)
        return struct.unpack_from(f"{self._layout.order}{count}{code}", data)

    def number(self, tag: Tag) -> int:
        return (self.numbers(tag) or (0,))[0]

    def pointed_at(self, offset_tag: Tag, length_tag: Tag) -> bytes:
        return self._read(self.number(offset_tag), self.number(length_tag))

    def at(self, offset: int) -> "Directory":
        return Directory(self._file, self._layout, offset)

    def _read(self, offset: int, length: int) -> bytes:
        if length > _MAX_VALUE_BYTES or offset > _MAX_OFFSET:
            return b""
        self._file.seek(offset)
        return self._file.read(length)


def first_directory(file: BinaryIO) -> Directory:
    file.seek(0)
    header = file.read(16).ljust(16, b"\0")
    layout = _layout(">" if header[:2] == b"MM" else "<", b"+" in header[2:4])
    (offset,) = layout.pointer.unpack_from(header, layout.pointer.size)
    return Directory(file, layout, offset if header[:2] in (b"II", b"MM") else 0)
