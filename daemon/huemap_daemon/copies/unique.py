"""Which files of a folder have no twin outside it. Files of every kind count, not only photos."""

import os
import stat
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from huemap_daemon.copies.disk import Disk
from huemap_daemon.copies.proof import DiskFile, GoingFiles
from huemap_daemon.indexing.workers.jobs import Failure
from huemap_daemon.indexing.workers.pool import Pool
from huemap_daemon.scanning.roots import Roots
from huemap_daemon.storage import paths
from huemap_protocol import HuemapError

# Files are examined about so many at a time, which bounds the memory that a large folder takes.
_BATCH = 500

Progress = Callable[[int, int], None]
"""It is told how many files are done, and of how many. It raises if nobody waits any more."""


class UniqueFile(NamedTuple):
    """This file has no twin. A `doubted` one seemed to be, but may be the file itself."""

    path: bytes
    size: int
    doubted: bytes | None = None


class _Listing(NamedTuple):
    sizes: dict[bytes, int]
    subfolders: list[bytes]
    # These are links, pipes and the like, which are never opened.
    others: list[bytes]


class UniqueSearch:
    """This search compares one folder with all else in the roots that are there."""

    def __init__(self, folder: bytes, roots: Roots, disk: Disk, workers: Pool) -> None:
        self._folder = folder
        self._roots = roots
        self._ignored = roots.ignored
        self._disk = disk
        self._workers = workers

    def run(self, progress: Progress) -> tuple[list[UniqueFile], int]:
        """Return the unique files by path, and the number of all files in the folder."""
        inside: dict[int, list[bytes]] = defaultdict(list)
        found, names, total = list[UniqueFile](), set[bytes](), 0
        for folder, listing in self._walk([self._folder], lambda _: True):
            if isinstance(listing, Failure):
                raise _unreadable(folder, listing.reason)
            names.update(folder.split(b"/"))
            found += (UniqueFile(folder + name, 0) for name in listing.others)
            for name, size in listing.sizes.items():
                inside[size].append(folder + name)
            progress(0, total := total + len(listing.sizes) + len(listing.others))
        outside: dict[int, list[bytes]] = defaultdict(list)
        for path, size in self._files_outside(names, lambda: progress(0, total)):
            if size in inside:
                outside[size].append(path)
        done = len(found)
        for sizes in _batches(inside):
            ours, theirs = ([*chain(*(side[s] for s in sizes))] for side in (inside, outside))
            for unique in self._judge(ours, theirs):
                found += [unique] if unique else []
                progress(done := done + 1, total)
        return sorted(found), total

    def _files_outside(
        self, names: set[bytes], on_folder: Callable[[], None]
    ) -> Iterator[tuple[bytes, int]]:
        """What cannot be read outside the folder merely offers no twin."""
        scanners = self._roots.scanners
        roots = {scanner.root for scanner in scanners}
        tops = [each.root for each in scanners if not each.offline and not each.stuck]

        def is_wanted(folder: bytes) -> bool:
            above, name = paths.split(folder[:-1])
            is_of_use = name in names or not self._ignored(above, name)
            return is_of_use and folder not in roots and folder != self._folder

        tops = [top for top in tops if not top.startswith(self._folder)]
        for folder, listing in self._walk(tops, is_wanted):
            on_folder()
            if not isinstance(listing, Failure):
                yield from ((folder + name, size) for name, size in listing.sizes.items())

    def _walk(
        self, folders: list[bytes], is_wanted: Callable[[bytes], bool]
    ) -> Iterator[tuple[bytes, _Listing | Failure]]:
        while folders:
            level, folders = folders, []
            for folder, listing in self._workers.run_each(_list, level):
                yield folder, listing
                if not isinstance(listing, Failure):
                    folders += filter(is_wanted, listing.subfolders)

    def _judge(self, inside: list[bytes], outside: list[bytes]) -> Iterator[UniqueFile | None]:
        ours = self._disk.examine(inside)
        for path in inside:
            if path not in ours or ours[path].fingerprint is None:
                raise _unreadable(path, "it cannot be opened" if path in ours else None)
        # The whole folder would go, so a twin must be a view of none of its files.
        going = GoingFiles(ours.values())
        certain: dict[bytes | None, list[DiskFile]] = defaultdict(list)
        doubted: dict[bytes | None, bytes] = {}
        for other in self._disk.examine(outside).values():
            if going.leave(other):
                certain[other.fingerprint].append(other)
            else:
                doubted[other.fingerprint] = other.path
        for file in ours.values():
            others = (each for each in certain[file.fingerprint] if self._may_vouch(each, file))
            if self._disk.twin_of(file, others):
                yield None
            else:
                yield UniqueFile(file.path, file.stat[0], doubted.get(file.fingerprint))

    def _may_vouch(self, twin: DiskFile, file: DiskFile) -> bool:
        """A trash, a snapshot or a program's own library may drop a file at any time.

        So a file in one stands only for a file in the like, as in a backup of that library.
        """
        folder, own = paths.split(twin.path)[0], paths.split(file.path)[0]
        if self._disk.is_managed(folder) and not self._disk.is_managed(own):
            return False
        scanner = self._roots.scanner_of(folder)
        while scanner and folder != scanner.root:
            folder, name = paths.split(folder[:-1])
            if self._ignored(folder, name) and b"/%b/" % name not in own:
                return False
        return scanner is not None


def _list(folder: bytes) -> _Listing:
    listing = _Listing({}, [], [])
    for name in os.listdir(folder):
        found = os.lstat(folder + name)
        if stat.S_ISDIR(found.st_mode):
            listing.subfolders.append(folder + name + b"/")
        elif stat.S_ISREG(found.st_mode):
            listing.sizes[name] = found.st_size
        else:
            listing.others.append(name)
    return listing


def _batches(files: dict[int, list[bytes]]) -> Iterator[list[int]]:
    """Yield the sizes in batches. Files of one size are never parted."""
    batch, count = [], 0
    for size, same in files.items():
        batch.append(size)
        if (count := count + len(same)) >= _BATCH:
            yield batch
            batch, count = [], 0
    yield batch


def _unreadable(path: bytes, reason: str | None) -> HuemapError:
    cause = reason or "it changed meanwhile; try again"
    return HuemapError("unreadable", f"cannot read {paths.shown(path)}: {cause}")
