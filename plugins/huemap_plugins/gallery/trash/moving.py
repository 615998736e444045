"""Moving one file to the trash and back. Either is a rename, so nothing is copied or deleted."""

import ctypes
import errno
import itertools
import os
import stat
from contextlib import suppress

from msgspec import Struct
from send2trash import plat_other as freedesktop

from huemap_protocol import path_of, uri_of
from huemap_protocol.replies import FileState, Move

# From <fcntl.h> and <linux/fs.h>. Python does not wrap renameat2.
_AT_FDCWD, _RENAME_NOREPLACE = -100, 1
# These failures are one file's own. Any other would meet the next file of its disk too.
_OWN_FAULTS = (errno.ENOENT, errno.ENAMETOOLONG, errno.EPERM, errno.EBUSY)

_libc = ctypes.CDLL(None, use_errno=True)


class NotMovedError(Exception):
    """The file was not moved as asked. The message says why."""


class NoTrashError(NotMovedError):
    """The trash of the file's disk cannot be used, so no more files should be tried."""


class GoneError(NotMovedError):
    """The file is no longer in the trash, so it can never be restored."""


class Trashed(Struct, frozen=True):
    """This file is in the trash. Its size and time tell it from a later one of the same name."""

    uri: str
    stored_uri: str
    size: int
    mtime: int


def to_trash(move: Move) -> Trashed:
    """Move the file, if it and its keeper are as the plan found them."""
    path = _path(move.file.uri)
    _require_unchanged(move.file, "it has changed, or is gone")
    trash, top = _trash_of(path)
    if not os.access(os.path.dirname(path), os.W_OK):
        raise NotMovedError("its folder cannot be written to")
    stored = _free_place(trash, os.path.basename(path))
    _require_unchanged(move.keeper, "the file that would stay has changed, or is gone")
    try:
        # `send2trash` itself copies and deletes where it cannot rename, and tells no destination.
        freedesktop.trash_move(path, trash, top)
    except OSError as error:
        if error.errno in _OWN_FAULTS:
            raise NotMovedError(_cause(error)) from error
        raise _no_trash(path, error) from error
    trashed = Trashed(move.file.uri, uri_of(stored), move.file.size, move.file.mtime)
    # Another program may have got in between the checks and the move, or the two files may have
    # been one after all.
    if not (_is_in_trash(trashed) and _is_unchanged(move.keeper)):
        with suppress(OSError):
            # Another program that trashes files could have taken the place first.
            with open(_info_of(stored)) as note:
                is_ours = (
                    note.read().split("\n")[:2] == freedesktop.info_for(path, top).split("\n")[:2]
                )
            if is_ours:
                _put_back(stored, path)
        if not os.path.lexists(path):
            raise NoTrashError(
                f"{_shown(path)} changed as it was moved; restore it from {_shown(trash)}"
            )
        raise NotMovedError("it or the file that would stay changed as it was moved")
    return trashed


def restore(trashed: Trashed) -> None:
    """Put a file back where it was, unless another has taken its place."""
    stored, path = _path(trashed.stored_uri), _path(trashed.uri)
    if not os.path.isdir(os.path.dirname(stored)):
        raise NotMovedError("its disk's trash is not there")
    if not _is_in_trash(trashed):
        raise GoneError("it is no longer in the trash, or has changed there")
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        _put_back(stored, path)
    except FileExistsError as error:
        raise NotMovedError("another file has its name now, so it stays in the trash") from error
    except OSError as error:
        raise NotMovedError(_cause(error)) from error


def _require_unchanged(file: FileState, otherwise: str) -> None:
    if not _is_unchanged(file):
        raise NotMovedError(otherwise)


def _is_unchanged(file: FileState) -> bool:
    """The file is opened, since only that makes a network file system ask its server."""
    path = _path(file.uri)
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        try:
            found = os.fstat(descriptor)
        finally:
            os.close(descriptor)
    except OSError:
        return False
    is_same = (found.st_size, found.st_mtime_ns, found.st_ctime_ns) == (
        file.size,
        file.mtime,
        file.ctime,
    )
    return is_same and os.path.realpath(path) == path


def _is_in_trash(trashed: Trashed) -> bool:
    with suppress(OSError):
        found = os.lstat(_path(trashed.stored_uri))
        return (found.st_size, found.st_mtime_ns) == (trashed.size, trashed.mtime)
    return False


def _trash_of(path: bytes) -> tuple[bytes, bytes | None]:
    """Return the trash on the file's own disk, and that disk's top unless it is the home trash."""
    folder = os.path.dirname(path)
    try:
        os.makedirs(freedesktop.XDG_DATA_HOME, 0o700, exist_ok=True)
        if os.stat(folder).st_dev == os.stat(freedesktop.XDG_DATA_HOME).st_dev:
            return freedesktop.HOMETRASH_B, None
        top = freedesktop.find_mount_point(folder)
        found = os.lstat(trash := freedesktop.find_ext_volume_trash(top))
        # FAT and SMB show all files under one owner. Elsewhere, a stranger could read this trash.
        if not stat.S_ISDIR(found.st_mode) or found.st_uid not in (
            os.geteuid(),
            os.lstat(path).st_uid,
        ):
            raise OSError(errno.EPERM, f"{_shown(trash)} is not a folder of yours")
    except OSError as error:
        raise _no_trash(path, error) from error
    return trash, top


def _free_place(trash: bytes, name: bytes) -> bytes:
    """Return where `trash_move` is about to put a file of this name."""
    stem, suffix = os.path.splitext(name)
    names = itertools.chain([name], (b"%b %d%b" % (stem, n, suffix) for n in itertools.count(1)))
    places = (os.path.join(trash, freedesktop.FILES_DIR, each) for each in names)
    return next(p for p in places if not os.path.lexists(p) and not os.path.lexists(_info_of(p)))


def _info_of(stored: bytes) -> bytes:
    files, name = os.path.split(stored)
    return os.path.join(
        os.path.dirname(files), freedesktop.INFO_DIR, name + freedesktop.INFO_SUFFIX
    )


def _put_back(stored: bytes, path: bytes) -> None:
    """Rename the file, but never over another."""
    if _libc.renameat2(_AT_FDCWD, stored, _AT_FDCWD, path, _RENAME_NOREPLACE):
        if (code := ctypes.get_errno()) != errno.EINVAL:
            raise OSError(code, os.strerror(code))
        # NFS and most of FUSE lack that flag. There the name is claimed first, with an empty file.
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
        try:
            os.rename(stored, path)
        except OSError:
            if not os.path.getsize(path):
                os.unlink(path)
            raise
    with suppress(OSError):
        os.unlink(_info_of(stored))


def _no_trash(path: bytes, error: OSError) -> NoTrashError:
    cause = "it is mounted apart from its trash" if error.errno == errno.EXDEV else _cause(error)
    return NoTrashError(f"the disk of {_shown(os.path.dirname(path))} has no trash: {cause}")


def _cause(error: OSError) -> str:
    cause = error.strerror or str(error)
    return cause[0].lower() + cause[1:]


def _path(uri: str) -> bytes:
    return os.fsencode(path_of(uri))


def _shown(path: bytes) -> str:
    return path.decode(errors="backslashreplace")
