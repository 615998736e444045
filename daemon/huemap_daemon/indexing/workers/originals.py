"""Read a picture's own pixels, in a worker, for a user who is waiting."""

import io
import os
import stat
from typing import BinaryIO, NamedTuple

from huemap_core import imaging
from huemap_core.imaging import DecodedPhoto, UnreadableError
from huemap_core.imaging.metadata import read_metadata
from huemap_core.imaging.orientation import UPRIGHT
from huemap_core.imaging.parts import Part
from huemap_core.imaging.picture import Fit


class Original(NamedTuple):
    """An original says where a picture's pixels are: in a file, or else in `content`."""

    path: bytes | None
    content: bytes = b""
    turn: int = UPRIGHT
    part: Part | None = None


def decoded(original: Original) -> DecodedPhoto:
    with _opened(original) as file:
        return imaging.read_pixels(file, original.turn, original.part)


def rendered(long_side: int | None, original: Original) -> bytes:
    with _opened(original) as file:
        return imaging.render(file, long_side, original.turn, original.part)


def as_page(fit: Fit, original: Original) -> bytes | None:
    """Return a large preview, unless a camera took the picture, which is then no page."""
    with _opened(original) as file:
        if read_metadata(file).model:
            return None
        return imaging.read_pixels(file, original.turn, original.part, fit).preview


def _opened(original: Original) -> BinaryIO:
    if (path := original.path) is None:
        return io.BytesIO(original.content)
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise UnreadableError("it is a folder" if os.path.isdir(path) else "not an ordinary file")
    return open(path, "rb")
