"""The mount table, and which volume a folder is on."""

import os
import re
import select
import threading
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from huemap_daemon.paths import as_folder

_UUID_LINKS = b"/dev/disk/by-uuid"
_REMOTE_KINDS = re.compile(r"nfs4?|cifs|smb3|9p|afs|ceph|lustre|virtiofs|vboxsf|fuse(\..*)?")


class Mount(NamedTuple):
    point: bytes
    # Names the file system, and the part of it that is mounted, wherever and whenever that is.
    volume: str
    kind: str

    @property
    def remote(self) -> bool:
        """Others can change it with no event here."""
        return _REMOTE_KINDS.fullmatch(self.kind) is not None


Mounts = tuple[Mount, ...]


def mount_of(mounts: Mounts, folder: bytes) -> Mount:
    holding = [mount for mount in mounts if folder.startswith(mount.point)]
    # In a chroot the table need not have a line for /.
    return max(holding, key=lambda mount: len(mount.point), default=Mount(b"/", "/", ""))


def mounts_of_tree(mounts: Mounts, top: bytes) -> Mounts:
    below = (mount for mount in mounts if mount.point.startswith(top) and mount.point != top)
    return (mount_of(mounts, top), *below)


class MountTable:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._file = open("/proc/self/mountinfo", "rb", buffering=0)  # noqa: SIM115
        self._changes = select.poll()
        self._changes.register(self._file, select.POLLPRI)
        self._mounts = self._read()

    def current(self) -> Mounts:
        with self._lock:
            if self._changes.poll(0):
                self._mounts = self._read()
            return self._mounts

    def _read(self) -> Mounts:
        self._file.seek(0)
        return parse_mounts(self._file.readall().split(b"\n")[:-1], _uuids())


def parse_mounts(lines: Iterable[bytes], uuids: dict[int, str]) -> Mounts:
    """Of several mounts at one point, only the last can be seen."""
    mounts = {}
    for line in lines:
        before, after = (list(map(_unescape, part.split(b" "))) for part in line.split(b" - ", 1))
        device, part, point = before[2], before[3], as_folder(before[4])
        kind, source = after[0].decode(errors="replace"), after[1]
        name = uuids.get(_device_number(device, source)) or _name_without_uuid(kind, source, point)
        mounts[point] = Mount(point, f"{name}:{part.decode(errors='backslashreplace')}", kind)
    return tuple(mounts.values())


def _unescape(field: bytes) -> bytes:
    return re.sub(rb"\\([0-7]{3})", lambda code: bytes([int(code[1], 8)]), field)


def _uuids() -> dict[int, str]:
    uuids = {}
    with suppress(OSError):
        for link in os.scandir(_UUID_LINKS):
            with suppress(OSError):
                uuids[link.stat().st_rdev] = link.name.decode(errors="backslashreplace")
    return uuids


def _device_number(device: bytes, source: bytes) -> int:
    # Btrfs gives its mounts numbers of their own, so the source says more where it exists.
    if source.startswith(b"/dev/"):
        with suppress(OSError):
            return os.stat(source).st_rdev
    return os.makedev(*map(int, device.split(b":")))


def _name_without_uuid(kind: str, source: bytes, point: bytes) -> str:
    # Their sources tell nothing apart, but their ids are their own and asking cannot hang.
    if kind in ("tmpfs", "ext2", "ext3", "ext4"):
        with suppress(OSError):
            return f"{kind}:{os.statvfs(point).f_fsid:x}"
    return f"{kind}:{source.decode(errors='backslashreplace')}"
