"""The mount table, and which volume a folder is on."""

import os
import re
import select
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from huemap_daemon.storage import file_ids
from huemap_daemon.storage.paths import as_folder, is_inside

UUID_LINKS = Path("/dev/disk/by-uuid")
BTRFS_VOLUMES = Path("/sys/fs/btrfs")

# These hold their files themselves, so a file on one is never a view of a file on another.
_DISK_KINDS = re.compile(
    r"ext[234]|xfs|btrfs|zfs|f2fs|bcachefs|jfs|reiserfs|nilfs2|tmpfs|hfsplus|ntfs3?"
    r"|vfat|msdos|exfat|fuseblk|iso9660|udf"
)
# These number a file's inode anew each time that they are mounted.
_KINDS_WITHOUT_INODES = ("vfat", "msdos", "exfat", "fuseblk")
_KINDS_THAT_PASS_INODES_ON = ("nfs", "nfs4", "overlay", "ecryptfs")
_REMOTE_KINDS = re.compile(r"nfs4?|cifs|smb3|9p|afs|ceph|lustre|virtiofs|vboxsf|fuse(\..*)?")


class Mount(NamedTuple):
    """A mount is one line of the mount table."""

    point: bytes
    # Names the file system, and the part of it that is mounted, wherever and whenever that is.
    volume: str
    kind: str
    # A file keeps its inode number for life, and no other path shows it under another.
    true_inodes: bool = False
    # The system mounts it when it is looked into, and unmounts it when it is idle.
    automatic: bool = False
    # Version 1 named a btrfs volume after a device, when the UUID's link led to another one.
    former_volumes: tuple[str, ...] = ()

    @property
    def on_disk(self) -> bool:
        return _DISK_KINDS.fullmatch(self.kind) is not None

    def file_id_at(self, path: bytes) -> bytes:
        return file_ids.file_id_at(path, self.volume) if self.true_inodes else file_ids.UNKNOWN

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
    """The table reads the system's mounts again whenever they have changed."""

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
        return parse_mounts(self._file.readall().split(b"\n")[:-1], read_uuids())


def parse_mounts(lines: Iterable[bytes], uuids: dict[int, str]) -> Mounts:
    """Of several mounts at one point, only the last can be seen."""
    mounts, triggers = {}, set()
    for line in lines:
        before, after = (list(map(_unescape, part.split(b" "))) for part in line.split(b" - ", 1))
        device, point = before[2], as_folder(before[4])
        part = before[3].decode(errors="backslashreplace")
        kind, source, options = after[0].decode(errors="replace"), after[1], after[2].split(b",")
        if kind == "autofs":
            triggers.add(point)
        uuid = uuids.get(_device_number(device, source))
        mount = Mount(point, f"{uuid or _name_without_uuid(kind, source, point)}:{part}", kind)
        members = _devices_of(uuid, uuids) if uuid and kind == "btrfs" else []
        mounts[point] = mount._replace(
            true_inodes=(mount.on_disk and kind not in _KINDS_WITHOUT_INODES)
            or kind in _KINDS_THAT_PASS_INODES_ON
            or b"serverino" in options,
            automatic=is_inside(point, triggers),
            former_volumes=tuple(f"btrfs:{name}:{part}" for name in members),
        )
    return tuple(mounts.values())


def _unescape(field: bytes) -> bytes:
    return re.sub(rb"\\([0-7]{3})", lambda code: bytes([int(code[1], 8)]), field)


def read_uuids() -> dict[int, str]:
    """Return the UUID of the file system on each device, by the device's number."""
    uuids = {}
    for link in UUID_LINKS.glob("*"):
        with suppress(OSError):
            uuids[link.stat().st_rdev] = link.name
    # The link names only one device of a volume that has several, and not always the same one.
    for number in BTRFS_VOLUMES.glob("*/devices/*/dev"):
        with suppress(OSError):
            uuids[os.makedev(*map(int, number.read_text().split(":")))] = number.parents[2].name
    return uuids


def _devices_of(uuid: str, uuids: dict[int, str]) -> list[str]:
    paths = sorted([*Path("/dev").glob("*"), *Path("/dev/mapper").glob("*")])
    return [str(p) for p in paths if p.is_block_device() and uuids.get(p.stat().st_rdev) == uuid]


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
