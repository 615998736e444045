"""Whether what is at a root's path is the root, or a stand-in for a disk that is away."""

import os
from typing import NamedTuple

from huemap_daemon.scanning.mounts import Mounts, MountTable, mounts_of_tree
from huemap_daemon.storage.catalog import folders, roots
from huemap_daemon.storage.library import Library

# So many of a root's photos are looked for in another folder that is found at its path.
SAMPLED_PHOTOS = 100


class RootLocation(NamedTuple):
    """A location is what is at a root's path. An unmount or a rename shows only in this."""

    mounts: Mounts
    # The folder's inode number, and then its file id if it has one.
    inode: str | None
    error: str | None
    # No folder is at the path, or only a link.
    is_missing: bool = False


def locate_root(root: bytes, table: MountTable) -> RootLocation:
    # First the folder, since looking into it is what makes an automount appear in the table.
    try:
        number, error, is_missing = os.stat(root + b".").st_ino, None, os.path.islink(root[:-1])
        if is_missing:
            error = "it is now a link (`huemap add` follows it)"
    except OSError as failure:
        number, is_missing = None, isinstance(failure, FileNotFoundError)
        error = "the folder is not there" if is_missing else (failure.strerror or "").lower()
    mounts = mounts_of_tree(table.current(), root)
    inode = None if error else f"{number} {mounts[0].file_id_at(root).hex()}"
    return RootLocation(mounts, inode, error, is_missing)


def check_online(library: Library, root: bytes, location: RootLocation) -> str | None:
    """Note this location as the root's own, or say why the root is offline."""
    if location.error:
        return location.error
    here = roots.RootIdentity(location.mounts[0].volume, location.inode)
    with library.read() as db:
        identity = roots.identity(db, root)
        if identity == here:
            return None
        volumes = folders.volumes_under(db, root)
        sample = folders.sample_files(db, root, location.mounts[0].volume, SAMPLED_PHOTOS)
    if volumes and identity.volume is not None:
        if here.volume != identity.volume and here.volume not in volumes:
            return "its disk is not mounted there (`huemap add` accepts the one that is)"
        # Version 1 stored the inode number alone.
        is_another = here.volume == identity.volume and identity.inode != str(here.inode).split()[0]
        if is_another and not _holds_most_of(sample):
            return "another folder has taken its place (`huemap add` accepts that one)"
    with library.edit() as db:
        roots.set_identity(db, root, here)
    return None


def _holds_most_of(sample: list[tuple[bytes, int]]) -> bool:
    """A folder that was restored from a backup has a new inode too, but it has the photos."""
    present = sum(os.path.isfile(path) and os.path.getsize(path) == size for path, size in sample)
    return not sample or 2 * present > len(sample)
