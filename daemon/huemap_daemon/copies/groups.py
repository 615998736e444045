"""The library's groups of copies, from the stored links and the user's dismissals."""

import os
from collections import Counter, defaultdict
from functools import partial
from typing import NamedTuple

from huemap_core.retrieval import copies
from huemap_core.retrieval.copies import Relation
from huemap_daemon.catalog import links, photos
from huemap_daemon.catalog.photos import Photo
from huemap_daemon.copies.preference import in_order_of_preference
from huemap_daemon.index import Snapshot
from huemap_daemon.layouts import KEYPOINTS
from huemap_daemon.services import Services


class Member(NamedTuple):
    photo: Photo
    kind: str
    # As a copy of the group's best.
    relation: Relation


class Group(NamedTuple):
    members: list[Member]
    # Why the first is the best.
    reason: str


def current_groups(services: Services, snapshot: Snapshot) -> list[Group]:
    """In order of their best file's path."""
    return snapshot.remember("groups", partial(_gather, services, snapshot))


def is_flat(snapshot: Snapshot, picture: int) -> bool:
    """A blank picture says too little for an equal preview to make a copy."""
    row = snapshot.row_of(picture)
    return row is None or not snapshot.tables[KEYPOINTS].columns["gist"][row].any()


def _gather(services: Services, snapshot: Snapshot) -> list[Group]:
    dismissed = services.binder.dismissed()
    with services.library.read() as db:
        found = [photo for photo in photos.with_copies(db) if not photo.provisional]
        merits = links.merits(db, [photo.id for photo in found])
        pairs = links.everything(db)
    # Grouping tells pictures apart, not files of one content.
    cast_out = {b.id for a, b in dismissed if a.fingerprint == b.fingerprint}
    paths_to = _paths_to_files(services, found)
    files = [same[0] for same in paths_to if cast_out.isdisjoint(photo.id for photo in same)]
    twins: dict[bytes, list[Photo]] = defaultdict(list)
    for photo in files:
        twins[_content(photo)].append(photo)
    tagged = {_content(photo) for photo in files if merits[photo.id].has_keywords}
    # A RAW is no copy of the JPEG that is shown for it, though another RAW may be a copy of it.
    negatives = {photo.picture for photo in found if photo.partner}
    by_file = {
        copies.Photo(
            photo.path,
            photo.hash + b"raw" * (photo.raw and photo.picture in negatives),
            content,
            (photo.width, photo.height),
            photo.size,
            merits[photo.id].facts,
            merits[photo.id].has_date,
            content in tagged,
            is_flat(snapshot, photo.picture),
            place,
        ): photo
        for content, same in twins.items()
        for place, photo in enumerate(in_order_of_preference(same))
    }

    def member(file: copies.Photo, kind: str, relation: Relation) -> Member:
        return Member(by_file[file], kind, relation)

    apart = [(a.hash, b.hash) for a, b in dismissed if a.fingerprint != b.fingerprint]
    return [
        Group(
            [
                member(group.best, "identical", Relation.of_equals(group.best.size)),
                *(member(*copy) for copy in group.copies),
            ],
            group.reason,
        )
        for group in copies.group_copies(by_file, pairs, apart)
    ]


def _content(photo: Photo) -> bytes:
    return (photo.fingerprint or b"") + photo.hash


def _paths_to_files(services: Services, found: list[Photo]) -> list[list[Photo]]:
    """Links to one file are not duplicates. Each file's own path comes first."""
    hung = tuple(keeper.root for keeper in services.roots.keepers if keeper.stuck)
    lookalikes = Counter(map(_content, found))
    paths_to: dict[object, list[Photo]] = defaultdict(list)
    for photo in found:
        askable = photo.online and not photo.path.startswith(hung)
        inode = _inode(photo.path) if askable and lookalikes[_content(photo)] > 1 else None
        paths_to[inode or photo.id].append(photo)
    return [in_order_of_preference(same) for same in paths_to.values()]


def _inode(path: bytes) -> tuple[int, int] | None:
    try:
        found = os.stat(path)
    except OSError:
        return None
    return found.st_dev, found.st_ino
