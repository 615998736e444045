"""What a HEIF file's table of items says, where libheif does not tell."""

import io
import os
from collections.abc import Iterator
from typing import BinaryIO

from huemap_core.imaging.lengths import boxes

_MAX_ITEMS = 10_000
_MAX_META_BYTES = 1 << 24
_VERSION_AND_FLAGS = 4


def lacks_item_data(file: BinaryIO) -> bool:
    """Return whether a HEIF file ends before one of its tiles or other items does.

    The box that holds them cannot tell: its stated length may be "to the end of the file".
    """
    length = file.seek(0, os.SEEK_END)
    locations = _body_of(b"iloc", _meta(file))
    return any(end > length for end in _item_ends(io.BytesIO(locations)))


def thumbnails_turn_alike(file: BinaryIO) -> bool:
    """Return whether the primary picture has thumbnails, each turned and mirrored as it is."""
    meta = _meta(file)
    primary = int.from_bytes(_body_of(b"pitm", meta)[_VERSION_AND_FLAGS:])
    references = _body_of(b"iref", meta)
    size = 4 if references[:1] == b"\1" else 2
    references = references[_VERSION_AND_FLAGS:]
    # A reference is the id of its item, a count of two bytes, and the ids that it refers to.
    thumbnails = [
        int.from_bytes(references[start : start + size])
        for kind, start, end in boxes(io.BytesIO(references))
        if kind == b"thmb" and int.from_bytes(references[end - size : end]) == primary
    ]
    turns = _turns_by_item(meta)
    return bool(thumbnails) and all(turns.get(each) == turns.get(primary) for each in thumbnails)


def states_a_turn(file: BinaryIO) -> bool:
    return any(_turns_by_item(_meta(file)).values())


def _turns_by_item(meta: BinaryIO) -> dict[int, list[bytes]]:
    """Parse the item property boxes of ISO/IEC 23008-12, section 9.3."""
    properties = io.BytesIO(_body_of(b"iprp", meta))
    listed = _body_of(b"ipco", properties)
    turns = {
        index: turn
        for index, (kind, start, end) in enumerate(boxes(io.BytesIO(listed)), 1)
        if kind in (b"irot", b"imir") and (turn := kind + listed[start:end]) != b"irot\0"
    }
    associations = io.BytesIO(_body_of(b"ipma", properties))

    def number(size: int) -> int:
        return int.from_bytes(associations.read(size))

    id_size, index_size, found = 4 if number(1) else 2, 1 + number(3) % 2, {}
    for _ in range(min(number(4), _MAX_ITEMS)):
        item = number(id_size)
        # The highest bit says only whether a reader must understand the property.
        indexes = [number(index_size) % (1 << 8 * index_size - 1) for _ in range(number(1))]
        found[item] = [turns[index] for index in indexes if index in turns]
    return found


def _meta(file: BinaryIO) -> BinaryIO:
    return io.BytesIO(_body_of(b"meta", file)[_VERSION_AND_FLAGS:])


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
