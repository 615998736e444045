"""What a folder holds right now."""

import errno
import os
import stat
import zlib
from collections.abc import Iterable
from typing import NamedTuple

from huemap_daemon import sidecars
from huemap_daemon.fingerprint import Stat, stat_of
from huemap_daemon.scanning.names import Ignored, is_picture, is_sidecar

ABSENT = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.ENAMETOOLONG)


class Listing(NamedTuple):
    # None for a file that is there, but cannot be examined: an error is not a deletion.
    photos: dict[bytes, Stat | None]
    sidecars: dict[bytes, bytes]
    subfolders: list[bytes]

    @property
    def digest(self) -> int:
        """The same from run to run: of Python's hashes, only those of text are salted."""
        names = b"/".join([*self.photos, *self.sidecars.values()])
        return hash((zlib.crc32(names), *self.photos.values()))


def list_folder(folder: bytes, ignored: Ignored) -> Listing:
    """Links to files are followed; links to folders are not, so there are no loops."""
    descriptor = os.open(folder[:-1] or folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        names, subfolders = [], []
        with os.scandir(folder) as entries:
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    names.append(entry.name)
                elif not ignored(folder, entry.name):
                    subfolders.append(entry.path + b"/")
        photos = _examine(ignored.without(folder, filter(is_picture, names)), descriptor)
        present = _examine(filter(is_sidecar, names - photos.keys()), descriptor)
    finally:
        os.close(descriptor)
    return Listing(photos, _signatures(photos, present), subfolders)


def list_names(folder: bytes, names: Iterable[bytes]) -> Listing:
    descriptor = os.open(folder[:-1] or folder, os.O_PATH | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        photos = _examine(names, descriptor)
        present = _examine([s for name in photos for s in sidecars.names_for(name)], descriptor)
    finally:
        os.close(descriptor)
    return Listing(photos, _signatures(photos, present), [])


def _examine(names: Iterable[bytes], folder: int) -> dict[bytes, Stat | None]:
    found: dict[bytes, Stat | None] = {}
    for name in names:
        try:
            facts = os.stat(name, dir_fd=folder)
        except OSError as error:
            if error.errno not in ABSENT:
                found[name] = None
        else:
            if stat.S_ISREG(facts.st_mode):
                found[name] = stat_of(facts)
    return found


def _signatures(photos: Iterable[bytes], present: dict[bytes, Stat | None]) -> dict[bytes, bytes]:
    return {name: sidecars.signature(name, present) for name in photos} if present else {}
