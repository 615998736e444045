"""The little of EXIF that a glimpse needs: the picture's turn, its colour space and a first date.

exiv2 reads all the rest (see `metadata`), but takes longer than a whole glimpse.
"""

import io
from datetime import datetime
from typing import BinaryIO

from huemap_core.imaging.dates import parse_date
from huemap_core.imaging.profiles import adobe_rgb_profile
from huemap_core.imaging.tags import Directory, Tag, first_directory

EXIF_PREFIX = b"Exif\0\0"

_MAX_DIRECTORIES = 16


class Exif:
    """A TIFF structure that starts at the beginning of `file`."""

    def __init__(self, file: BinaryIO) -> None:
        self.first = first_directory(file)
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
    def stored_size(self) -> tuple[int, int]:
        return self._camera.number(Tag.STORED_WIDTH), self._camera.number(Tag.STORED_HEIGHT)

    @property
    def taken(self) -> datetime | None:
        return parse_date(self._camera.data(Tag.DATE_TAKEN).decode("latin-1"))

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
