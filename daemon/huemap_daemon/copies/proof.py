"""What the disk must show before a file is called an extra. Workers ask it, as a disk may hang."""

import errno
import os
import stat
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from huemap_daemon.copies.preference import CLOCK_SLACK_NANOSECONDS
from huemap_daemon.scanning.managed import is_managed
from huemap_daemon.scanning.mounts import Mount
from huemap_daemon.scanning.names import Ignored
from huemap_daemon.scanning.sets import PhotoSets
from huemap_daemon.storage import paths
from huemap_daemon.storage.fingerprint import Stat, fingerprint_at, stat_of

# A client of a share may show a file's old times for this long after a change.
CACHED_NANOSECONDS = 600 * 10**9

_BLOCK = 1 << 20
# File managers keep a user's tags, comment and rating in these extended attributes.
_USER_ATTRIBUTES = ("user.xdg.tags", "user.xdg.comment", "user.baloo.rating")


class DiskFile(NamedTuple):
    """This is a file as the disk has it right now."""

    path: bytes
    mount: Mount
    device_and_inode: tuple[int, int]
    stat: Stat
    # It is None for a link, a folder, or a file that cannot be read.
    fingerprint: bytes | None
    hard_links: int
    attributes: frozenset[tuple[str, bytes]]


class FolderContents(NamedTuple):
    """These are one folder's sets, with hidden files too, and whether it is managed."""

    sets: PhotoSets
    is_managed: bool


def contents_of(folder: bytes) -> FolderContents:
    with os.scandir(folder) as entries:
        # An editor's document may be a folder, but an album that is named like a photo is none.
        names = [e.name for e in entries if b"." in e.name or not e.is_dir()]
    return FolderContents(PhotoSets(names), is_managed(folder))


def link_targets(task: tuple[bytes, Ignored]) -> set[bytes]:
    """Return where the symbolic links below a root lead. A folder's path ends with a slash."""
    root, ignored = task
    targets, waiting = set(), [root]
    while waiting:
        folder = waiting.pop()
        try:
            entries = list(os.scandir(folder))
        except (PermissionError, FileNotFoundError):
            continue
        for entry in entries:
            if entry.is_symlink():
                target = os.path.realpath(entry.path)
                target = paths.as_folder(target) if os.path.isdir(target) else target
                # A link to a folder above itself is a shortcut, and not an album.
                if not (target.endswith(b"/") and folder.startswith(target)):
                    targets.add(target)
            elif entry.is_dir() and not ignored(folder, entry.name):
                waiting.append(entry.path + b"/")
    return targets


def examine(located: tuple[bytes, Mount]) -> DiskFile:
    path, mount = located
    found = os.stat(path) if os.path.exists(path) else os.lstat(path)
    is_plain = stat.S_ISREG(found.st_mode) and os.path.realpath(path) == path
    return DiskFile(
        path,
        mount,
        (found.st_dev, found.st_ino),
        stat_of(found),
        fingerprint_at(path) if is_plain else None,
        found.st_nlink,
        _attributes(path) if is_plain else frozenset(),
    )


def _attributes(path: bytes) -> frozenset[tuple[str, bytes]]:
    try:
        names = set(os.listxattr(path)).intersection(_USER_ATTRIBUTES)
    except OSError as error:
        if error.errno != errno.ENOTSUP:
            raise
        names = set()
    return frozenset((name, os.getxattr(path, name)) for name in names)


def survives_deletion(staying: DiskFile, going: DiskFile, now: int) -> bool:
    """Return whether the two are certainly two files. `now` is in nanoseconds since 1970."""
    if staying.device_and_inode == going.device_and_inode:
        return False
    one, other = staying.mount, going.mount
    if _inodes_tell_apart(one, other):
        return True
    # A union such as mergerfs deletes a name from all of its disks, whichever file it shows.
    if one != other and not other.on_disk and other.kind.startswith("fuse"):
        return False
    # One of them may be a view of the other, which would have its times, however coarsely.
    (_, mtime, ctime), (_, other_mtime, other_ctime) = staying.stat, going.stat
    if now - max(ctime, other_ctime) < CACHED_NANOSECONDS:
        return False
    if abs(mtime - other_mtime) > CLOCK_SLACK_NANOSECONDS:
        return True
    # Other kinds of mount make the inode's time of change up.
    is_true = all(
        mount.true_inodes and mount.kind not in ("cifs", "smb3") for mount in (one, other)
    )
    return is_true and abs(ctime - other_ctime) > CLOCK_SLACK_NANOSECONDS


def _inodes_tell_apart(one: Mount, other: Mount) -> bool:
    return (one.on_disk and other.on_disk) or (one == other and one.true_inodes)


class GoingFiles:
    """These files would all be deleted. A file that stays may be a view of any one of them."""

    def __init__(self, files: Iterable[DiskFile]) -> None:
        self._inodes: set[tuple[int, int]] = set()
        self._paths: set[bytes] = set()
        # A view has the same content. Thousands of files may, so they are kept by mount.
        self._alike: dict[bytes | None, dict[Mount, list[DiskFile]]] = defaultdict(dict)
        for file in files:
            self._inodes.add(file.device_and_inode)
            self._paths.add(file.path)
            self._alike[file.fingerprint].setdefault(file.mount, []).append(file)

    def leave(self, staying: DiskFile) -> bool:
        """Return whether an ordinary file is certainly still there once these are gone."""
        if staying.path in self._paths or staying.device_and_inode in self._inodes:
            return False
        now = time.time_ns()
        return staying.fingerprint is not None and all(
            survives_deletion(staying, going, now)
            for mount, files in self._alike[staying.fingerprint].items()
            if not _inodes_tell_apart(staying.mount, mount)
            for going in files
        )


def lookalikes(file: DiskFile, others: Iterable[DiskFile]) -> Iterator[DiskFile]:
    """Yield those that may be the file's twins, and hold all that a file manager noted on it."""
    return (
        other
        for other in others
        if other.fingerprint == file.fingerprint and other.attributes >= file.attributes
    )


def have_same_bytes(pair: tuple[DiskFile, DiskFile]) -> bool:
    """Read both whole. They must also still be the files that were examined."""
    with open(pair[0].path, "rb") as one, open(pair[1].path, "rb") as other:
        while (block := one.read(_BLOCK)) == other.read(_BLOCK):
            if not block:
                return all(stat_of(os.lstat(file.path)) == file.stat for file in pair)
    return False
