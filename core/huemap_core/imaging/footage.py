"""What a video's preview holds besides its frame, in a JPEG comment.

A picture is known by its preview's hash. So with this, two videos that share a frame are still
two pictures, and neither is the picture of a still.
"""

import struct
from typing import NamedTuple

THUMBNAIL_SIDE = 8

_LAYOUT = struct.Struct(f">d?I{3 * THUMBNAIL_SIDE**2}s")
_JPEG_START = b"\xff\xd8"
_START = _JPEG_START + b"\xff\xfe" + (2 + _LAYOUT.size).to_bytes(2)
HEAD_BYTES = len(_START) + _LAYOUT.size


class Footage(NamedTuple):
    """This tells one video from another."""

    duration: float  # in seconds
    has_sound: bool
    checksum: int  # of the file's length and its middle
    # The first frame in RGB. It is the one moment at which every encoding has a key frame.
    opening: bytes


def with_footage(preview: bytes, footage: Footage) -> bytes:
    return _START + _LAYOUT.pack(*footage) + preview.removeprefix(_JPEG_START)


def footage_of(preview: bytes) -> Footage | None:
    """Return None for a still's preview. The first `HEAD_BYTES` are enough."""
    is_video = preview.startswith(_START)
    return Footage(*_LAYOUT.unpack_from(preview, len(_START))) if is_video else None
