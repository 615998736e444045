"""A file's id tells that very file from a copy of it, through any rename or edit in place."""

import ctypes
import hashlib
import struct
import zlib

UNKNOWN = b""

_VOLUME_BYTES = 4
# From <linux/stat.h> and <fcntl.h>. Python does not wrap statx, which alone gives the birth time.
_AT_FDCWD, _AT_SYMLINK_NOFOLLOW = -100, 0x100
_STATX_INO, _STATX_BTIME = 0x100, 0x800
_STATX = struct.Struct("I28x8s40x12s164x")

_libc = ctypes.CDLL(None)


def file_id_at(path: bytes, volume: str) -> bytes:
    """Return a hash of the volume, the inode and its birth time, as inodes are used again."""
    answer, wanted = ctypes.create_string_buffer(_STATX.size), _STATX_INO | _STATX_BTIME
    failed = _libc.statx(_AT_FDCWD, path, _AT_SYMLINK_NOFOLLOW, wanted, answer)
    given, inode, birth = _STATX.unpack(answer)
    if failed or given & wanted != wanted or not any(birth):
        return UNKNOWN
    on_volume = zlib.crc32(volume.encode()).to_bytes(_VOLUME_BYTES)
    return on_volume + hashlib.blake2b(inode + birth, digest_size=8).digest()


def rule_out_move(before: bytes | None, after: bytes | None) -> bool:
    """Return whether these are two files of one volume. A move between volumes changes the id."""
    if not before or not after:
        return False
    return before != after and before[:_VOLUME_BYTES] == after[:_VOLUME_BYTES]
