"""The query that says whether a folder can go, and sorts what it holds of its own."""

import os
import time
from typing import NamedTuple

from huemap_daemon.copies.groups import DuplicateGroup, Member
from huemap_daemon.copies.unique import Progress, UniqueFile, UniqueSearch
from huemap_daemon.query.duplicates import DuplicateSearch
from huemap_daemon.scanning.names import is_picture
from huemap_daemon.storage import paths
from huemap_daemon.storage.catalog import folders, photos
from huemap_daemon.storage.catalog.photos import Photo
from huemap_daemon.storage.catalog.states import State
from huemap_daemon.storage.record_schema import COPIES
from huemap_protocol import HuemapError, Scope
from huemap_protocol.replies import Verdict

_POLL_SECONDS = 0.02


class SortedFile(NamedTuple):
    """This unique file has a verdict against `other`, the best of its copies outside the folder."""

    file: UniqueFile
    verdict: Verdict
    photo: Photo | None = None
    other: Photo | None = None


class UniqueFiles(NamedTuple):
    """These are a folder's unique files, out of so many. Their verdicts wait for the indexing."""

    files: list[SortedFile]
    checked: int
    complete: bool


def find_unique(search: DuplicateSearch, folder: bytes, progress: Progress) -> UniqueFiles:
    _require_whole(search, folder, progress)
    if not os.path.lexists(folder[:-1] or folder):
        raise HuemapError("not-found", f"no such folder: {paths.shown(folder)}")
    mounts = search.roots.mounts
    found, total = UniqueSearch(folder, search.roots, search.disk(), search.workers).run(progress)
    # A disk that was unplugged meanwhile has left an empty folder, which must not pass for safe.
    if any(
        folder.startswith(m.point) or m.point.startswith(folder)
        for m in {*mounts} - {*search.roots.mounts}
    ):
        raise HuemapError("unreadable", f"a disk of {paths.shown(folder)} was unmounted meanwhile")
    view, groups = search.groups(Scope())
    group_of = {member.photo.id: group for group in groups for member in group.members}
    with view.library.read() as db:
        indexed = [photos.at(db, file.path) if is_picture(file.path) else None for file in found]
    files = [
        _sorted(file, photo, group_of.get(photo.id) if photo else None, folder)
        for file, photo in zip(found, indexed, strict=True)
    ]
    return UniqueFiles(files, total, view.complete(COPIES))


def _require_whole(search: DuplicateSearch, folder: bytes, progress: Progress) -> None:
    """Raise unless all of the folder is there. Only a fresh scan notices every absent disk."""
    search.roots.require_any()
    if (holder := search.roots.scanner_of(folder)) is None:
        message = f"{paths.shown(folder)} is not in a watched folder; `huemap add` adds it"
        raise HuemapError("not-found", message)
    search.roots.refresh()
    scanners = [
        s for s in search.roots.scanners if s.root == holder.root or s.root.startswith(folder)
    ]
    for scanner in scanners:
        scanner.rescan()
    while any(scanner.scanning for scanner in scanners):
        progress(0, 0)
        time.sleep(_POLL_SECONDS)
    for scanner in scanners:
        if scanner.offline or scanner.stuck:
            message = f"{paths.shown(scanner.root)} is offline: {scanner.problem}"
            raise HuemapError("unreadable", message)
    with search.views.library.read() as db:
        away = [each.path for each in folders.under(db, folder) if not each.online]
    if away:
        raise HuemapError("unreadable", f"{paths.shown(min(away))} is offline; plug its disk in")


def _sorted(
    file: UniqueFile, photo: Photo | None, group: DuplicateGroup | None, folder: bytes
) -> SortedFile:
    name = paths.split(file.path)[1]
    if (
        not is_picture(name)
        or name.startswith(b"._")
        or (photo and photo.state == State.UNREADABLE)
    ):
        return SortedFile(file, "not a picture")
    if photo is None or group is None:
        return SortedFile(file, "only here", photo)

    def is_elsewhere(member: Member) -> bool:
        other = member.photo
        # One that seems identical has just failed the proof, and may be this very file.
        is_other = other.fingerprint != photo.fingerprint
        return (
            is_other and other.online and not other.is_link and not other.folder.startswith(folder)
        )

    order = [
        member.photo
        for member in group.members
        if is_elsewhere(member) or member.photo.id == photo.id
    ]
    if len(order) == 1:
        return SortedFile(file, "only here", photo)
    if order[0].id == photo.id:
        return SortedFile(file, "better here", photo, order[1])
    return SortedFile(file, "lesser here", photo, order[0])
