"""Recognise a file again without reading it whole."""

import hashlib
import os
from typing import BinaryIO

BLOCK = 4096
BLOCKS = 3

# Size, and the times of change of content and of inode, in nanoseconds.
Stat = tuple[int, int, int]

# SQLite's integers end in the year 2262.
_LAST_TIME = 2**63 - 1


def stat_of(found: os.stat_result) -> Stat:
    mtime = found.st_mtime_ns
    return found.st_size, mtime if abs(mtime) < _LAST_TIME else 0, found.st_ctime_ns


def fingerprint(file: BinaryIO) -> bytes:
    """A hash of the size and of evenly spread blocks, the first and last among them."""
    size = os.fstat(file.fileno()).st_size
    digest = hashlib.blake2b(size.to_bytes(8, "little"), digest_size=12)
    for block in range(BLOCKS):
        digest.update(os.pread(file.fileno(), BLOCK, max(0, size - BLOCK) * block // (BLOCKS - 1)))
    return digest.digest()


def fingerprint_at(path: bytes) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return fingerprint(file)
    except OSError:
        return None
