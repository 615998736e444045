"""Follow a disk that comes back at another mount point."""

from collections import defaultdict

from huemap_daemon.scanning.mounts import Mounts
from huemap_daemon.storage import paths
from huemap_daemon.storage.catalog import folders, roots
from huemap_daemon.storage.database import Database


def follow_volumes(db: Database, mounts: Mounts) -> None:
    """Only to a point that is new: one that the volume had all along is not a return."""
    before = roots.mount_points(db)
    now: dict[str, set[bytes]] = defaultdict(set)
    for mount in mounts:
        now[mount.volume].add(mount.point)
        for former in mount.former_volumes:
            if mount.point in before.get(former, ()):
                roots.rename_volume(db, former, mount.volume)
    for volume in folders.volumes_under(db, b"/") & before.keys():
        new_points = now[volume] - before[volume]
        for lost in before[volume] - now[volume]:
            if len(new_points) == 1:
                _move(db, volume, lost, *new_points)
            if volume in folders.volumes_under(db, lost):
                now[volume].add(lost)
    roots.set_mount_points(db, now)


def _move(db: Database, volume: str, old_point: bytes, new_point: bytes) -> None:
    for root in set(roots.paths(db, hidden_too=True).values()):
        if root.startswith(old_point) and roots.identity(db, root).volume == volume:
            roots.move(db, root, new_point + root.removeprefix(old_point))
    watched = set(roots.paths(db, hidden_too=True).values())
    for folder in folders.under(db, old_point):
        path = new_point + folder.path.removeprefix(old_point)
        if folder.volume == volume and paths.is_inside(path, watched):
            folders.move(db, folder.id, path)
