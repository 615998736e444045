"""Whether what is at a root's path is the root, or a stand-in for a disk that is away."""

import os
from typing import NamedTuple

from huemap_daemon.catalog import folders, roots
from huemap_daemon.library import Library
from huemap_daemon.scanning.mounts import Mounts, MountTable, mounts_of_tree


class Site(NamedTuple):
    """Neither an unmount nor a rename of the root gives an event, but both change this."""

    mounts: Mounts
    inode: int | None
    error: str | None


def survey(root: bytes, table: MountTable) -> Site:
    # First the folder, since looking into it is what makes an automount appear in the table.
    try:
        inode, error = os.stat(root + b".").st_ino, None
        if os.path.islink(root[:-1]):
            error = "it is now a link (`huemap add` follows it)"
    except FileNotFoundError:
        inode, error = None, "the folder is not there"
    except OSError as failure:
        inode, error = None, (failure.strerror or "").lower()
    return Site(mounts_of_tree(table.current(), root), inode, error)


def claim(library: Library, root: bytes, site: Site) -> str | None:
    """Note the site as the root's own; or say why the root is offline."""
    if site.error:
        return site.error
    here = roots.Anchor(site.mounts[0].volume, str(site.inode))
    with library.read() as db:
        anchor = roots.anchor(db, root)
        if anchor == here:
            return None
        volumes = folders.volumes_under(db, root)
    if volumes and anchor.volume is not None:
        if here.volume != anchor.volume and here.volume not in volumes:
            return "its disk is not mounted there (`huemap add` accepts the one that is)"
        if here.volume == anchor.volume and _is_empty(root):
            return "an empty folder has taken its place"
    with library.edit() as db:
        roots.set_anchor(db, root, here)
    return None


def _is_empty(folder: bytes) -> bool:
    try:
        with os.scandir(folder) as entries:
            return next(entries, None) is None
    except OSError:
        return False
