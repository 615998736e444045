"""Opening a video's container, within a limit on how much of the file is read."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, BinaryIO, Literal, NamedTuple

from huemap_core.imaging.errors import ENDS_EARLY, NOT_A_PICTURE, DamagedError, UnreadableError
from huemap_core.imaging.lengths import boxes

if TYPE_CHECKING:
    from av.container import InputContainer

VideoFormat = Literal["mp4", "mov", "3gp", "mkv", "webm", "avi", "mts"]

# By the first pattern that the file starts with: the format, and FFmpeg's demuxer for it.
CONTAINERS: dict[bytes, tuple[VideoFormat, str]] = {
    rb"....(ftypqt  |moov|mdat|wide|free|skip|pnot)": ("mov", "mov"),
    rb"....ftyp3g": ("3gp", "mov"),
    rb"....ftyp": ("mp4", "mov"),
    rb"\x1a\x45\xdf\xa3.{0,60}webm": ("webm", "matroska"),
    rb"\x1a\x45\xdf\xa3": ("mkv", "matroska"),
    rb"RIFF....AVI ": ("avi", "avi"),
    rb"(G.{187}){2}G|(....G.{187}){2}....G": ("mts", "mpegts"),
}
SIGNATURE_BYTES = 400

# The header and the first frame may take this much. It holds the index of many hours.
_OPENING_BYTES = 200 * 10**6
_BUFFER_BYTES = 4096
# Only a transport stream must be read into, to learn what it holds. 32 is FFmpeg's least.
_PROBE_BYTES = {"mpegts": 500_000}
_LEADING_BOXES = 8
_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"


class MeteredFile:
    """This file seems to end once `limit` bytes have been read. FFmpeg then gives up a seek."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.length = file.seek(0, os.SEEK_END)
        file.seek(0)
        self.used = 0
        self.limit = _OPENING_BYTES
        # FFmpeg would take a failing disk for the end of the file, or for damage.
        self.fault: OSError | None = None

    def read(self, size: int) -> bytes:
        try:
            data = self._file.read(min(size, max(0, self.limit - self.used)))
        except OSError as error:
            self.fault, data = error, b""
        self.used += len(data)
        return data

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        try:
            return self._file.seek(offset, whence)
        except (OSError, ValueError, OverflowError):  # a damaged index can point anywhere
            return -1

    def tell(self) -> int:
        return self._file.tell()


class OpenVideo(NamedTuple):
    """This is an open container, with the file that it reads."""

    container: "InputContainer"
    file: MeteredFile


@contextmanager
def opened(file: BinaryIO, for_tags: bool = False) -> Iterator[OpenVideo]:
    """`for_tags` saves the walks through a fragmented MP4, which has a header each second or so."""
    import av

    file.seek(0)
    start = file.read(SIGNATURE_BYTES)
    known = (name for sign, (_, name) in CONTAINERS.items() if re.match(sign, start, re.DOTALL))
    if (demuxer := next(known, None)) is None:
        raise UnreadableError(NOT_A_PICTURE)
    if not for_tags and _is_cut_off(file, demuxer, start):
        raise UnreadableError(ENDS_EARLY)
    options = {
        "protocol_whitelist": "none",
        "probesize": str(_PROBE_BYTES.get(demuxer, 32)),
    }
    if for_tags and demuxer == "mov":
        is_fragmented = any(kind == b"moof" for kind, _, _ in islice(boxes(file), _LEADING_BOXES))
        options |= {"export_xmp": "1", "fflags": "+ignidx" if is_fragmented else "-ignidx"}
    metered = MeteredFile(file)
    try:
        # Without "skip_frame", FFmpeg decodes the first frames only to describe the stream.
        with av.open(
            metered, "r", demuxer, {"skip_frame": "all"}, options, _BUFFER_BYTES
        ) as container:
            yield OpenVideo(container, metered)
    except av.FFmpegError as error:  # some of these pose as the disk's errors
        raise DamagedError from error
    finally:
        if metered.fault:
            raise metered.fault


def _is_cut_off(file: BinaryIO, demuxer: str, start: bytes) -> bool:
    """FFmpeg reads as much as there is, and does not say that the rest is missing."""
    length = file.seek(0, os.SEEK_END)
    if demuxer == "mov":
        ends = {kind: end for kind, _, end in boxes(file) if kind in (b"moov", b"moof", b"mdat")}
        return b"moov" not in ends or max(ends.values()) > length
    if demuxer == "matroska":
        return _segment_end(start) > length
    if demuxer == "avi":
        return _riff_end(file) > length
    return length % (188 if start[:377:188] == b"GGG" else 192) != 0


def _segment_end(start: bytes) -> int:
    """The leading zeros of an EBML number count its bytes. All ones mean "not known"."""
    head, _, rest = start.partition(_MATROSKA_SEGMENT)
    if not rest:
        return len(start) + 1 if len(start) < SIGNATURE_BYTES else 0
    width = 9 - rest[0].bit_length()
    unknown = (1 << 7 * width) - 1
    size = int.from_bytes(rest[:width]) & unknown
    return 0 if size == unknown else len(head) + len(_MATROSKA_SEGMENT) + width + size


def _riff_end(file: BinaryIO) -> int:
    """An AVI of over 1 GB is a row of RIFF chunks."""
    end = 0
    while file.seek(end + end % 2) >= 0 and (header := file.read(8)).startswith(b"RIFF"):
        end += end % 2 + 8 + int.from_bytes(header[4:], "little")
    return end
