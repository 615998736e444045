"""Why a photo is refused: the limits, and decoders' failures put in a user's words."""

import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

ENDS_EARLY = "the file ends early"
NOT_A_PICTURE = "not a picture"

# Each fits a worker's 4 GB: the file, the decoder's buffers and one copy of the pixels.
MAX_MEGAPIXELS = 250
MAX_FILE_MEGABYTES = 1500

_STDERR = 2
_RAN_OUT = re.compile(r"truncated|end of file|not enough", re.IGNORECASE)


class UnreadableError(Exception):
    """The file's content cannot be read. The message is the reason, short and for a user."""


class DamagedError(UnreadableError):
    """A decoder failed, and did not say why."""

    def __str__(self) -> str:
        return "the picture is damaged, cut off, or stored in an unsupported way"


def check_pixels(size: tuple[int, int], megapixels: int = MAX_MEGAPIXELS) -> None:
    if size[0] * size[1] > megapixels * 10**6:
        raise UnreadableError(f"over the limit of {megapixels} megapixels")


def read_whole(file: BinaryIO) -> bytes:
    """Decoders get bytes and not the file, since they report a failing disk as a bad picture."""
    length = file.seek(0, os.SEEK_END)
    if length > MAX_FILE_MEGABYTES * 10**6:
        raise UnreadableError(f"over the limit of {MAX_FILE_MEGABYTES} MB a file")
    file.seek(0)
    return file.read(length)


@contextmanager
def blaming_content() -> Iterator[None]:
    """Turn whatever a decoder raises into `UnreadableError`, but for the machine's own faults."""
    try:
        yield
    except (UnreadableError, MemoryError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.errno is not None:
            raise
        # Pillow and libheif have no class for this, and only their message tells.
        if _RAN_OUT.search(str(error)):
            raise UnreadableError(ENDS_EARLY) from error
        raise DamagedError from error


@contextmanager
def silenced() -> Iterator[None]:
    """Hide warnings, and what libtiff and LibRaw print. It holds for the whole process."""
    stderr = os.dup(_STDERR)
    try:
        with open(os.devnull, "wb") as nowhere, warnings.catch_warnings(action="ignore"):
            os.dup2(nowhere.fileno(), _STDERR)
            yield
    finally:
        os.dup2(stderr, _STDERR)
        os.close(stderr)
