"""Planning a move to the trash: which ticked files may go, and which file must stay for each.

The daemon only reads. Whoever carries the plan out checks both files again before each move.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from huemap_daemon.copies.disk import Disk, PhotoSet
from huemap_daemon.copies.groups import DuplicateGroup, Member
from huemap_daemon.copies.proof import DiskFile, GoingFiles
from huemap_daemon.copies.review import stamp_of
from huemap_daemon.copies.unique import Progress
from huemap_daemon.scanning.names import is_picture, is_video
from huemap_daemon.storage import paths
from huemap_daemon.storage.catalog.photo_files import PhotoFile
from huemap_daemon.storage.catalog.photos import Photo
from huemap_daemon.storage.catalog.states import State
from huemap_protocol.replies import MoveReason
from huemap_protocol.requests import Tick

# Of a group's files that stay, so many are tried as keepers.
MOST_KEEPERS = 8

_CHANGED = "it has changed since it was shown"


class Move(NamedTuple):
    """This file may go, for as long as both it and its keeper are as they were examined."""

    file: DiskFile
    keeper: DiskFile
    reason: MoveReason


class Plan(NamedTuple):
    """A plan holds the moves of each set, its photos first, and what stays after all."""

    sets: list[list[Move]]
    # These are ticked files that may not go, each with the reason.
    refused: dict[bytes, str]
    # These files hang on a photo that goes, but stay.
    left: list[bytes]


def is_companion(path: bytes, photo_set: PhotoSet) -> bool:
    """A sidecar, a film or a RAW can go with a photo. Another picture goes only by itself."""
    name = paths.split(path)[1]
    own = next((photo for photo in photo_set.photos if photo.path == path), None)
    if own and (own.raw or own.is_film):
        return True
    # A film that cannot be read is no photo of its own either.
    if own and own.state == State.UNREADABLE and is_video(name):
        return True
    return name.startswith(b".") or not is_picture(name)


class Planner:
    """A planner judges one batch of ticks against the disk as it is now."""

    def __init__(
        self,
        disk: Disk,
        groups: Mapping[int, DuplicateGroup],
        indexed: Mapping[int, PhotoFile],
        link_targets: Collection[bytes],
    ) -> None:
        """`groups` and `indexed` are by photo. A photo whose disk is away is not in `indexed`."""
        self._disk = disk
        self._groups = groups
        self._indexed = indexed
        self._link_targets = link_targets
        self._sets: dict[int, PhotoSet | None] = {}
        self._files: dict[bytes, DiskFile] = {}
        self._plan = Plan([], {}, [])
        self._ticked: set[int] = set()
        self._given_up: set[bytes | None] = set()
        self._going = GoingFiles([])
        # These are each group's members that are not ticked, by its best photo.
        self._staying: dict[int, list[Member]] = {}

    def plan(self, ticks: Mapping[Photo, Tick], progress: Progress) -> Plan:
        self._ticked = {photo.id for photo in ticks}
        self._given_up = {photo.fingerprint for photo, tick in ticks.items() if not tick.identical}
        by_set: dict[bytes, list[Photo]] = {}
        for photo in ticks:
            progress(0, len(ticks))
            if own := self._set_of(photo):
                by_set.setdefault(own.paths[0], []).append(photo)
            else:
                is_away = photo.id not in self._indexed
                self._plan.refused[photo.path] = "its disk is not there" if is_away else _CHANGED
        # All that might go is known before any keeper is chosen, so no two vouch for each other.
        self._going = GoingFiles(
            self._files[path]
            for photos in by_set.values()
            for path in (*(photo.path for photo in photos), *self._companions_of(photos))
            if path in self._files
        )
        for photos in by_set.values():
            if moves := self._moves_of({photo: ticks[photo] for photo in photos}):
                self._plan.sets.append(moves)
            progress(len(self._plan.sets), len(ticks))
        return self._plan

    def _set_of(self, photo: Photo) -> PhotoSet | None:
        if photo.id not in self._sets:
            found = self._disk.set_of(photo) if photo.id in self._indexed else None
            self._sets[photo.id] = found
            if found:
                self._files |= self._disk.examine(p for p in found.paths if p not in self._files)
        return self._sets[photo.id]

    def _as_indexed(self, photo: Photo) -> DiskFile | None:
        """Return the photo's file, if it is the one that was compared, and no link."""
        file = self._files.get(photo.path) if self._set_of(photo) else None
        if file and (file.stat, file.fingerprint) == (
            self._indexed[photo.id].stat,
            photo.fingerprint,
        ):
            return file
        return None

    def _companions_of(self, photos: Sequence[Photo]) -> list[bytes]:
        """A RAW that is in a group with the ticked photo is no companion, and may be its keeper."""
        own = self._sets[photos[0].id]
        assert own
        groups = {id(self._groups[photo.id]) for photo in photos if photo.id in self._groups}
        apart = {
            photo.path
            for photo in own.photos
            if photo.id in self._ticked or id(self._groups.get(photo.id)) in groups
        }
        return [path for path in own.paths if path not in apart and is_companion(path, own)]

    def _moves_of(self, ticks: Mapping[Photo, Tick]) -> list[Move]:
        moves = []
        for photo, tick in ticks.items():
            if isinstance(outcome := self._move_of(photo, tick), Move):
                moves.append(outcome)
            else:
                self._plan.refused[photo.path] = outcome
        if not moves:
            return []
        own = self._sets[next(iter(ticks)).id]
        assert own
        chosen = {stamp for tick in ticks.values() for stamp in tick.companions}
        with_twins = {}
        for path in self._companions_of(list(ticks)):
            if (file := self._files.get(path)) is None or self._hindrance(file):
                continue
            twin = self._disk.twin_of(file, self._beside_keepers(ticks))
            if stamp_of(file) in chosen:
                moves.append(Move(file, twin or moves[0].keeper, "twin" if twin else "no twin"))
            elif twin:
                with_twins[path] = Move(file, twin, "twin")
        rest = set(own.paths) - {move.file.path for move in moves}
        # A picture that stays keeps its sidecars and its film.
        if all(is_companion(path, own) for path in rest) and all(
            photo.path in with_twins
            for photo in own.photos
            if photo.path in rest and not is_video(photo.name)
        ):
            moves += with_twins.values()
            rest -= with_twins.keys()
        self._plan.left.extend(sorted(path for path in rest if is_companion(path, own)))
        return moves

    def _move_of(self, photo: Photo, tick: Tick) -> Move | str:
        file, own = self._as_indexed(photo), self._sets[photo.id]
        if photo.is_link:
            return "it is a link"
        if not file or not own or tick.stamp != stamp_of(photo):
            return _CHANGED
        if own.is_managed:
            return "it is part of another program's library"
        if hindrance := self._hindrance(file):
            return hindrance
        if photo.id not in self._groups:
            return "it is no longer in a group of copies"
        if not (keepers := dict(self._keepers_of(photo))):
            return self._why_no_keeper(photo)
        if twin := self._disk.twin_of(file, keepers):
            return Move(file, twin, "identical")
        # It may go along with its twin, where the user ticked that one as a lesser copy.
        if tick.identical and photo.fingerprint not in self._given_up:
            return "no file that stays has the very same bytes"
        keeper, member = next(iter(keepers.items()))
        first = next(
            m for m in self._groups[photo.id].members if m is member or m.photo.id == photo.id
        )
        return Move(file, keeper, "lesser" if first is member else "better")

    def _hindrance(self, file: DiskFile) -> str | None:
        if file.fingerprint is None:
            return "it is a link, or cannot be read"
        if paths.is_inside(file.path, self._link_targets):
            return "a link in the library leads to it"
        return None

    def _keepers_of(self, photo: Photo) -> Iterator[tuple[DiskFile, Member]]:
        """Yield files of the photo's group that are there and certainly stay, the better first."""
        staying = self._unticked_with(photo)
        twins = (member for member in staying if member.photo.fingerprint == photo.fingerprint)
        tried = {member.photo.id: member for member in staying[:MOST_KEEPERS]}
        tried |= {member.photo.id: member for member in islice(twins, MOST_KEEPERS)}
        for member in tried.values():
            file, own = self._as_indexed(member.photo), self._sets[member.photo.id]
            if file and own and not own.is_managed and self._going.leave(file):
                yield file, member

    def _unticked_with(self, photo: Photo) -> list[Member]:
        members = self._groups[photo.id].members if photo.id in self._groups else []
        key = members[0].photo.id if members else 0
        if key not in self._staying:
            self._staying[key] = [each for each in members if each.photo.id not in self._ticked]
        return self._staying[key]

    def _why_no_keeper(self, photo: Photo) -> str:
        staying = [member.photo for member in self._unticked_with(photo)[:MOST_KEEPERS]]
        present = [(self._as_indexed(each), self._sets[each.id]) for each in staying]
        if not staying:
            return "every file of its group is ticked, and one must stay"
        if not any(file for file, _ in present):
            return "the file that would stay is offline, or has changed"
        if all(own.is_managed for file, own in present if file and own):
            return "the file that would stay is part of another program's library"
        return "the file that would stay may be this very file, or goes with another"

    def _beside_keepers(self, photos: Collection[Photo]) -> Iterator[DiskFile]:
        """Yield the files that certainly stay in the sets of these photos' keepers."""
        for photo in photos:
            for _, member in self._keepers_of(photo):
                own = self._sets[member.photo.id]
                files = (self._files.get(path) for path in (own.paths if own else ()))
                yield from (file for file in files if file and self._going.leave(file))
