"""The library's groups of copies, from the stored links and the user's dismissals."""

import os
from collections import Counter, defaultdict
from typing import NamedTuple

from huemap_core.retrieval import copies
from huemap_core.retrieval.copies import Relation
from huemap_daemon.copies.preference import in_order_of_preference
from huemap_daemon.storage.catalog import links, photo_files, photos
from huemap_daemon.storage.catalog.photos import Photo
from huemap_daemon.storage.index import Snapshot
from huemap_daemon.storage.library import Library
from huemap_daemon.storage.record_schema import KEYPOINTS
from huemap_daemon.storage.userdata.binding import Binder


class Member(NamedTuple):
    """A member is a photo as a copy of another: of its group's best file, or of an example."""

    photo: Photo
    kind: copies.CopyKind
    relation: Relation

    @property
    def content(self) -> bytes:
        """It is the same for files that seem identical."""
        return _content(self.photo)


class DuplicateGroup(NamedTuple):
    """A group holds files that are copies of each other, the best first, and says why it is."""

    members: list[Member]
    reason: str


def gather_groups(
    library: Library, snapshot: Snapshot, binder: Binder, stuck_roots: tuple[bytes, ...]
) -> list[DuplicateGroup]:
    """Return the groups in order of their best file's path."""
    dismissed = binder.dismissed()
    with library.read() as db:
        found = [photo for photo in photos.with_copies(db) if not photo.provisional]
        stored = photo_files.of_photos(db, [photo.id for photo in found])
        pairs = links.everything(db)
    # Grouping tells pictures apart, not files of one content.
    cast_out = {b.id for a, b in dismissed if a.fingerprint == b.fingerprint}
    paths_to = _paths_to_files(found, stuck_roots)
    files = [same[0] for same in paths_to if cast_out.isdisjoint(photo.id for photo in same)]
    twins: dict[bytes, list[Photo]] = defaultdict(list)
    for photo in files:
        twins[photo.hash].append(photo)
    # A RAW is no copy of the JPEG that is shown for it, though another RAW may be a copy of it.
    negatives = {photo.picture for photo in found if photo.partner}
    copy_files = [
        copies.CopyFile(
            photo.path,
            photo.hash + b"raw" * (photo.raw and photo.picture in negatives),
            _content(photo),
            (photo.width, photo.height),
            stored[photo.id].encoding,
            stored[photo.id].provenance,
            _is_flat(snapshot, photo.picture),
            (place, photo.mtime),
            photo.id,
        )
        for same in twins.values()
        for place, photo in enumerate(in_order_of_preference(same))
    ]
    by_id = {photo.id: photo for photo in files}

    def member(file: copies.CopyFile, kind: copies.CopyKind, relation: Relation) -> Member:
        return Member(by_id[file.id], kind, relation)

    apart = [(a.hash, b.hash) for a, b in dismissed if a.fingerprint != b.fingerprint]
    return [
        DuplicateGroup(
            [
                member(group.best, "identical", Relation.of_equals(group.best.size)),
                *(member(*copy) for copy in group.copies),
            ],
            group.reason,
        )
        for group in copies.group_copies(copy_files, pairs, apart)
        # Live photos' films are reviewed with their stills.
        if not all(by_id[file.id].is_film for file in (group.best, *(c[0] for c in group.copies)))
    ]


def _is_flat(snapshot: Snapshot, picture: int) -> bool:
    """A blank picture says too little for an equal preview to make a copy."""
    row = snapshot.row_of(picture)
    return row is None or not snapshot.tables[KEYPOINTS].columns["dct_signature"][row].any()


def _content(photo: Photo) -> bytes:
    return (photo.fingerprint or b"") + photo.hash


def _paths_to_files(found: list[Photo], stuck_roots: tuple[bytes, ...]) -> list[list[Photo]]:
    """Links to one file are not duplicates. Each file's own path comes first."""
    lookalikes = Counter(map(_content, found))
    paths_to: dict[object, list[Photo]] = defaultdict(list)
    for photo in found:
        askable = photo.online and not photo.path.startswith(stuck_roots)
        inode = _inode(photo.path) if askable and lookalikes[_content(photo)] > 1 else None
        paths_to[inode or photo.id].append(photo)
    return [in_order_of_preference(same) for same in paths_to.values()]


def _inode(path: bytes) -> tuple[int, int] | None:
    try:
        found = os.stat(path)
    except OSError:
        return None
    return found.st_dev, found.st_ino
