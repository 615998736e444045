"""What a folder holds right now."""

import errno
import os
import stat
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import filterfalse

from huemap_daemon.scanning.names import NO_MEDIA, Ignored, is_picture, is_sidecar
from huemap_daemon.scanning.sets import PhotoSets
from huemap_daemon.scanning.unindexed import by_suffix
from huemap_daemon.storage import sidecars
from huemap_daemon.storage.catalog.files import Belongings
from huemap_daemon.storage.fingerprint import Stat, stat_of

ABSENT = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.ENAMETOOLONG)


@dataclass
class FolderListing:
    """A listing holds the files of one folder, or some of its sets, as the disk has them."""

    # Every file that is not hidden, whatever its kind.
    names: list[bytes] = field(default_factory=list)
    links: Collection[bytes] = ()
    # None stands for a file that is there, but cannot be examined: an error is not a deletion.
    photos: dict[bytes, Stat | None] = field(default_factory=dict)
    sidecars: dict[bytes, Stat | None] = field(default_factory=dict)
    subfolders: list[bytes] = field(default_factory=list)
    # These counts are always of the whole folder.
    unindexed: Counter[str] = field(default_factory=Counter)

    @cached_property
    def digest(self) -> int:
        """It is the same from run to run: of Python's hashes, only those of text are salted."""
        names = zlib.crc32(b"/".join([*self.names, *self.links]))
        return hash((names, *self.photos.values(), *self.sidecars.values()))

    def belongings_of(self, photo: bytes) -> Belongings:
        signature = sidecars.signature(self._sets.sidecars_of(photo), self.sidecars)
        return Belongings(signature, 0 if photo in self.links else len(self._sets.set_of(photo)))

    @cached_property
    def _sets(self) -> PhotoSets:
        return PhotoSets(self.names)


def list_folder(
    folder: bytes, ignored: Ignored, is_root: bool, around: Collection[bytes] | None = None
) -> FolderListing:
    """List the whole folder, or only the sets of the names in `around`.

    Links to files are followed; links to folders are not, so there are no loops.
    """
    with _opened(folder) as descriptor:
        names, links, subfolders = [], dict[bytes, None](), []
        with os.scandir(folder) as entries:
            for entry in entries:
                if (name := entry.name).startswith(b"."):
                    if name in NO_MEDIA and not is_root:
                        return FolderListing()
                elif entry.is_file(follow_symlinks=False):
                    names.append(name)
                elif entry.is_symlink():
                    names.append(name)
                    links[name] = None
                elif entry.is_dir() and not ignored(folder, name):
                    subfolders.append(entry.path + b"/")
        others = ignored.without(folder, filterfalse(is_picture, names))
        unindexed = by_suffix(n for n in others if n not in links or os.path.isfile(folder + n))
        if around is not None:
            names = _sets_around(around, names)
        photos = _examine(ignored.without(folder, filter(is_picture, names)), descriptor)
        present = _examine(filter(is_sidecar, names - photos.keys()), descriptor)
    return FolderListing(names, links, photos, dict(sorted(present.items())), subfolders, unindexed)


@contextmanager
def _opened(folder: bytes) -> Iterator[int]:
    descriptor = os.open(folder[:-1] or folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _sets_around(changed: Collection[bytes], names: list[bytes]) -> list[bytes]:
    """A changed name may be gone by now, and still says which set has lost a file."""
    sets = PhotoSets({*names, *changed})
    affected = {member for name in changed for member in sets.set_of(name)}
    return [name for name in names if name in affected]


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
