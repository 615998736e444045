"""The groups under review: which copies are spare, of what kind, and in what folders."""

import hashlib
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from huemap_core.retrieval.copies import CopyKind
from huemap_daemon.copies.groups import DuplicateGroup, Member
from huemap_daemon.copies.proof import DiskFile
from huemap_daemon.storage import paths
from huemap_daemon.storage.catalog import photo_files
from huemap_daemon.storage.catalog.photos import Photo
from huemap_daemon.storage.database import Database

MOST_FOLDER_PAIRS = 30


class Spare(NamedTuple):
    """A spare is a copy whose keeper is at least as good. Nothing about it is proved."""

    photo: Photo
    kind: CopyKind
    keeper: Photo


class FolderPair(NamedTuple):
    """These copies lie in one folder, and their keepers in another or in the same."""

    folder: bytes
    keep_in: bytes
    spares: list[Spare]


@dataclass(frozen=True)
class Selection:
    """A selection says which copies are under review, and where their keepers must lie."""

    admits: Callable[[Photo], bool]
    keep_in: bytes = b""
    # The copies may lie in `keep_in` too, as when one folder is tidied.
    is_within_keep_in: bool = True

    @classmethod
    def between(cls, folder: bytes, keep_in: bytes, admits: Callable[[Photo], bool]) -> "Selection":
        def is_inside(photo: Photo) -> bool:
            return photo.folder.startswith(folder) and admits(photo)

        return cls(is_inside, keep_in, folder.startswith(keep_in))

    def spares_of(self, group: DuplicateGroup) -> list[Spare]:
        going = [self._may_go(member.photo) for member in group.members]
        if not any(going):
            return []
        # Of identical files, one that is not under review is the keeper, even if it ranks lower.
        twins = {
            member.content: member.photo
            for member, may_go in reversed(list(zip(group.members, going, strict=True)))
            if not may_go and self._may_keep(member.photo)
        }
        best: Member | None = None
        spares = []
        for member, may_go in zip(group.members, going, strict=True):
            if may_go and member.content in twins:
                spares.append(Spare(member.photo, "identical", twins[member.content]))
            elif may_go and best:
                is_plain = "edited" not in (member.kind, best.kind)
                spares.append(Spare(member.photo, "reduced" if is_plain else "edited", best.photo))
            if self._may_keep(member.photo):
                twins.setdefault(member.content, member.photo)
                best = best or member
        return spares

    def _may_go(self, photo: Photo) -> bool:
        is_kept = not self.is_within_keep_in and photo.folder.startswith(self.keep_in)
        return not is_kept and self.admits(photo)

    def _may_keep(self, photo: Photo) -> bool:
        return photo.folder.startswith(self.keep_in)


def saving_of(spares: Iterable[Spare]) -> int:
    return sum(spare.photo.size for spare in spares)


def folder_pairs(
    groups: Sequence[DuplicateGroup],
    admits: Callable[[Photo], bool],
    kind: str | None,
    roots: Iterable[bytes],
) -> list[FolderPair]:
    """Return the pairs with the largest savings, each as its own review would list it."""
    by_length = sorted(roots, key=len)

    @cache
    def top_of(folder: bytes, other: bytes) -> bytes:
        """Return the highest folder that sets one apart from the other, at most its root."""
        shared = paths.as_folder(os.path.commonpath([folder, other]))
        root = next((root for root in by_length if folder.startswith(root)), shared)
        below = (
            shared if shared in (folder, other) else folder[: folder.index(b"/", len(shared)) + 1]
        )
        return max(below, root, key=len)

    savings: Counter[tuple[bytes, bytes]] = Counter()
    seen: dict[tuple[bytes, bytes], tuple[set[bytes], set[bytes]]] = defaultdict(
        lambda: (set(), set())
    )
    everything = Selection(admits)
    for group in groups:
        for photo, own_kind, keeper in everything.spares_of(group):
            if kind in (None, own_kind):
                tops = top_of(photo.folder, keeper.folder), top_of(keeper.folder, photo.folder)
                savings[tops] += photo.size
                seen[tops][0].add(photo.folder)
                seen[tops][1].add(keeper.folder)
    pairs = []
    for tops, _ in savings.most_common(MOST_FOLDER_PAIRS):
        # Each is named as narrowly as its files allow.
        folder, keep_in = (paths.as_folder(os.path.commonpath([*side])) for side in seen[tops])
        if folder.startswith(keep_in) or keep_in.startswith(folder):
            folder = keep_in = min(folder, keep_in, key=len)
        selection = Selection.between(folder, keep_in, admits)
        near = (g for g in groups if any(m.photo.folder.startswith(folder) for m in g.members))
        spares = [s for group in near for s in selection.spares_of(group) if kind in (None, s.kind)]
        pairs.append(FolderPair(folder, keep_in, spares))
    distinct = {pair[:2]: pair for pair in pairs if pair.spares}
    return sorted(distinct.values(), key=lambda pair: -saving_of(pair.spares))


def additions(db: Database, pairs: Sequence[tuple[Photo, Photo]]) -> list[list[str]]:
    """Return for each pair of photos what the first has that the second lacks, in words."""
    ids = {photo.id for pair in pairs for photo in pair}
    written, files = photo_files.annotations(db, ids), photo_files.of_photos(db, ids)
    found: list[list[str]] = []
    for photo, other in pairs:
        if not {photo.id, other.id} <= files.keys():
            found.append([])
            continue
        ours, theirs = written[photo.id], written[other.id]
        own, others = files[photo.id].provenance, files[other.id].provenance
        has = {
            "a caption": not ours.texts <= theirs.texts,
            "another date" if theirs.date else "a date": ours.date not in (None, theirs.date),
            "a position": own.has_position and not others.has_position,
            "a credit": own.has_credit and not others.has_credit,
            "a sidecar": ours.has_sidecar and not theirs.has_sidecar,
            "keywords": not ours.keywords <= theirs.keywords,
            "a rating": ours.rating not in (0, theirs.rating),
        }
        found.append([words for words, applies in has.items() if applies])
    return found


def stamp_of(file: Photo | DiskFile) -> str:
    """Return a stamp that names the file as a person saw it, and changes when the file does."""
    mtime = file.mtime if isinstance(file, Photo) else file.stat[1]
    facts = file.path, file.fingerprint, mtime, file.hash if isinstance(file, Photo) else b""
    return hashlib.blake2b(repr(facts).encode(), digest_size=8).hexdigest()
