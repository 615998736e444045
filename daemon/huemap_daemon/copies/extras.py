"""Which files can go. Users delete these, so each is proved against the disk as it is now.

The unit is a photo's set. Sets that share a photo's content form a *cluster*, which is judged in
one fixed order: each set either stays, or has all its files in a set that stayed before it.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

from huemap_daemon.copies import proof
from huemap_daemon.copies.disk import Disk, PhotoSet
from huemap_daemon.copies.preference import in_order_of_preference
from huemap_daemon.copies.proof import DiskFile
from huemap_daemon.indexing.workers.pool import Pool
from huemap_daemon.scanning.roots import Roots
from huemap_daemon.storage import paths
from huemap_daemon.storage.catalog.photos import Photo


@dataclass(frozen=True)
class ExtrasRules:
    """These rules say what may be listed, and what may serve as a keeper."""

    admits: Callable[[Photo], bool]
    keep_in: bytes | None
    # The ids of the photos that hold keywords or marks of the user's.
    with_user_data: Collection[int]
    # The files and folders that symbolic links in the library lead to.
    link_targets: Collection[bytes]


class Extra(NamedTuple):
    """An extra is a file that can go, with its twin in the keeper's set."""

    path: bytes
    size: int
    keeper: bytes
    # The file itself, or for a file that is not a photo, the photo that it hangs on.
    photo: Photo


class Cursor(NamedTuple):
    """A cursor says how far a search has come: to a cluster's first path, and how many sets."""

    cluster: bytes = b""
    judged: int = 0


class ExtrasSearch:
    """This search passes once over the identical files, and remembers their folders."""

    def __init__(self, twins: Sequence[Photo], rules: ExtrasRules, disk: Disk) -> None:
        self._twins: dict[bytes | None, list[Photo]] = defaultdict(list)
        for photo in twins:
            self._twins[photo.fingerprint].append(photo)
        self._offline_links = {
            (p.fingerprint, p.mtime) for p in twins if p.is_link and not p.online
        }
        self._rules = rules
        self._disk = disk

    def judge(self, start: Cursor) -> Iterator[tuple[list[Extra], Cursor]]:
        """Yield for each set its files if it can go, or none, and the cursor after it."""
        seen: set[bytes | None] = set()
        firsts = {min(p.path for p in same): content for content, same in self._twins.items()}
        for path, content in sorted(firsts.items()):
            same = self._twins[content]
            if path < start.cluster or content in seen or not any(map(self._rules.admits, same)):
                continue
            sets, contents = self._cluster_of(content)
            seen |= contents
            admitted = (c for c in contents if any(map(self._rules.admits, self._twins[c])))
            if min(photo.path for each in admitted for photo in self._twins[each]) == path:
                yield from self._judge_cluster(sets, path, start.judged * (path == start.cluster))

    def _judge_cluster(
        self, sets: list[PhotoSet], name: bytes, judged: int
    ) -> Iterator[tuple[list[Extra], Cursor]]:
        # Those that must stay come first, so that they can be keepers.
        ordered = sorted(((self._may_go(each), each) for each in sets), key=itemgetter(0))
        # The files that stay, by their size.
        staying: dict[int, list[DiskFile]] = defaultdict(list)
        keepers: list[list[DiskFile]] = []
        for number, (may_go, each) in enumerate(ordered, 1):
            files = self._examine(each)
            is_free = files and may_go and _is_safe_to_delete(files, staying)
            likely = [keeper for keeper in keepers if is_free and _seems_within(files, keeper)]
            if number <= judged and likely:
                # An earlier request judged it, and may have listed it.
                continue
            twins = next(filter(None, (self._twins_in(keeper, files) for keeper in likely)), None)
            if twins is None:
                for file in files:
                    staying[file.stat[0]].append(file)
                if self._may_keep(each):
                    keepers.append(files)
            if number > judged:
                yield _extras_of(each, files, twins or []), Cursor(name, number)

    def _cluster_of(self, content: bytes | None) -> tuple[list[PhotoSet], set[bytes | None]]:
        """Return the sets that hang together through identical photos, and those contents."""
        sets: dict[int, PhotoSet] = {}
        contents, waiting, placed = {content}, [content], set[int]()
        while waiting:
            for photo in self._twins[waiting.pop()]:
                if photo.online and photo.id not in placed and (found := self._disk.set_of(photo)):
                    sets[found.photos[0].id] = found
                    placed.update(member.id for member in found.photos)
                    others = {p.fingerprint for p in found.photos if p.fingerprint in self._twins}
                    waiting += others - contents
                    contents |= others
        leads = in_order_of_preference([each.photos[0] for each in sets.values()])
        # A set can only be held by one that is as large. Hidden files make none the better one.
        return sorted((sets[lead.id] for lead in leads), key=_visible_files, reverse=True), contents

    def _may_go(self, each: PhotoSet) -> bool:
        rules = self._rules
        return not (
            each.is_managed
            or any(path.startswith(rules.keep_in) for path in each.paths if rules.keep_in)
            or any(paths.is_inside(path, rules.link_targets) for path in each.paths)
            or not all(rules.admits(photo) for photo in each.photos if not photo.is_film)
            or any(p.id in rules.with_user_data or self._has_offline_link(p) for p in each.photos)
        )

    def _has_offline_link(self, photo: Photo) -> bool:
        """A link on a disk that is away cannot be read, but it had its target's time."""
        return (photo.fingerprint, photo.mtime) in self._offline_links

    def _may_keep(self, each: PhotoSet) -> bool:
        # A program may drop a file from its own library at any time, as Photos does to save room.
        keep_in = self._rules.keep_in or b""
        return not each.is_managed and all(path.startswith(keep_in) for path in each.paths)

    def _examine(self, each: PhotoSet) -> list[DiskFile]:
        found = self._disk.examine(each.paths)
        return [found[path] for path in each.paths] if len(found) == len(each.paths) else []

    def _twins_in(self, keeper: list[DiskFile], files: list[DiskFile]) -> list[DiskFile] | None:
        """Return each file's identical twin in the keeper's set, if all have one."""
        twins = []
        for file in files:
            if (twin := self._disk.twin_of(file, keeper)) is None:
                return None
            twins.append(twin)
        return twins


def find_link_targets(roots: Roots, workers: Pool) -> set[bytes]:
    present = (each.root for each in roots.scanners if not each.offline and not each.stuck)
    return {
        target
        for root in present
        for target in workers.run_or_raise(
            proof.link_targets, (root, roots.ignored), paths.shown(root)
        )
    }


def _is_safe_to_delete(files: list[DiskFile], staying: dict[int, list[DiskFile]]) -> bool:
    """No file may be a link, or perhaps another view of a file that stays."""
    now = time.time_ns()
    return all(
        file.fingerprint
        and file.hard_links == 1
        and all(proof.survives_deletion(other, file, now) for other in staying[file.stat[0]])
        for file in files
    )


def _seems_within(files: list[DiskFile], keeper: list[DiskFile]) -> bool:
    return all(any(proof.lookalikes(file, keeper)) for file in files)


def _visible_files(each: PhotoSet) -> int:
    return sum(not paths.split(path)[1].startswith(b".") for path in each.paths)


def _extras_of(each: PhotoSet, files: list[DiskFile], twins: list[DiskFile]) -> list[Extra]:
    photo_at = {photo.path: photo for photo in each.photos if photo.picture}
    return [
        Extra(file.path, file.stat[0], twin.path, photo_at.get(file.path, each.photos[0]))
        for file, twin in zip(files, twins, strict=False)
    ]
