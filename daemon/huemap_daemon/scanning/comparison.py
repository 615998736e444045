"""The one comparison of the catalog with the disk, over as much of a root as is hinted."""

import time
from collections import defaultdict
from collections.abc import Callable, Container
from typing import NamedTuple

from huemap_daemon import paths
from huemap_daemon.catalog import files, folders
from huemap_daemon.catalog.folders import Folder
from huemap_daemon.library import Library
from huemap_daemon.scanning import moves
from huemap_daemon.scanning.changes import Arrival, Changes
from huemap_daemon.scanning.hints import Hints
from huemap_daemon.scanning.listing import ABSENT, Listing, list_folder, list_names
from huemap_daemon.scanning.mounts import Mounts, mount_of
from huemap_daemon.scanning.names import Ignored

# Often enough for workers to start early, and for no other writer to wait long.
BATCH_CHANGES = 500
BATCH_SECONDS = 0.2


class Territory(NamedTuple):
    """What one root's keeper answers for."""

    ignored: Ignored
    # Each has a keeper of its own.
    inner_roots: Container[bytes]


class Comparison:
    """`commit` writes changes, or raises if the mounts are no longer those given."""

    def __init__(
        self,
        library: Library,
        territory: Territory,
        mounts: Mounts,
        commit: Callable[[Changes], None],
    ) -> None:
        self._library = library
        self._territory = territory
        self._mounts = mounts
        self._commit = commit
        self._changes = Changes()
        self._committed_at = time.monotonic()
        self._perhaps_moved: list[Arrival] = []
        # The folders that could not be listed, each with the reason.
        self.failures: dict[bytes, str] = {}

    def run(self, hints: Hints) -> None:
        for top in sorted(hints.trees):
            self._compare_tree(top)
        for folder, names in hints.files.items():
            with self._library.read() as db:
                known = folders.at(db, folder)
            self._compare_folder(folder, known, names)
        # Only now is all that has vanished known, whichever end of a move came first.
        self._flush()
        for arrival in self._perhaps_moved:
            moves.trace(self._library, arrival, self._changes)
            self._flush_if_due()
        self._flush()

    def mark_offline(self, top: bytes) -> None:
        for known in self._known_under(top).values():
            self._changes.offline_folders += [folder.id for folder in known if folder.online]
        self._flush()

    def _compare_tree(self, top: bytes) -> None:
        unvisited = self._known_under(top)
        waiting = [top]
        while waiting:
            folder = waiting.pop()
            if folder not in self._territory.inner_roots:
                found = self._compare_folder(folder, unvisited.pop(folder, []), None)
                waiting += sorted(found, reverse=True)
        for folder, known in unvisited.items():
            hidden = paths.is_inside(folder, self.failures)
            self._reconcile(folder, known, None if hidden else Listing({}, {}, []), None)

    def _known_under(self, top: bytes) -> dict[bytes, list[Folder]]:
        known = defaultdict(list)
        with self._library.read() as db:
            for folder in folders.under(db, top):
                if not paths.is_inside(folder.path, self._territory.inner_roots):
                    known[folder.path].append(folder)
        return known

    def _compare_folder(
        self, folder: bytes, known: list[Folder], names: set[bytes] | None
    ) -> list[bytes]:
        listing = None
        try:
            if names is None:
                listing = list_folder(folder, self._territory.ignored)
            else:
                listing = list_names(folder, names)
        except OSError as error:
            if error.errno in ABSENT:
                listing = Listing({}, {}, [])
            else:
                self.failures[folder] = (error.strerror or "").lower()
        self._reconcile(folder, known, listing, names)
        return listing.subfolders if listing else []

    def _reconcile(
        self, path: bytes, known: list[Folder], listing: Listing | None, names: set[bytes] | None
    ) -> None:
        """A listing speaks only for the volume that is there now; what else is known is offline."""
        volume = mount_of(self._mounts, path).volume
        here = next((folder for folder in known if listing and folder.volume == volume), None)
        self._changes.offline_folders += [f.id for f in known if f.online and f is not here]
        if here and not here.online:
            self._changes.online_folders.append(here.id)
        if listing and not here:
            self._reconcile_files(path, volume, {}, listing)
        elif listing and here and (names is not None or listing.digest != here.digest):
            with self._library.read() as db:
                recorded = files.in_folder(db, here.id, names)
            gone = recorded.keys() - listing.photos.keys()
            self._changes.vanished += [recorded[name].id for name in gone]
            if (
                self._reconcile_files(path, volume, recorded, listing)
                and names is None
                and not gone
            ):
                self._changes.unchanged_folders.append((here.id, listing.digest, len(recorded)))
        self._flush_if_due()

    def _reconcile_files(
        self, folder: bytes, volume: str, recorded: dict[bytes, files.Known], listing: Listing
    ) -> bool:
        """Returns whether the files are all as recorded."""
        arrivals, changes = [], len(self._changes)
        for name, stat in listing.photos.items():
            photo, sidecars = recorded.get(name), listing.sidecars.get(name, b"")
            if stat is None:
                self.failures.setdefault(folder + name, "it cannot be examined")
            elif photo is None or photo.stat != stat:
                arrivals.append(Arrival(folder, volume, name, stat, sidecars))
            else:
                if photo.sidecars != sidecars:
                    self._changes.sidecars.append((photo.id, sidecars))
                if photo.postponed:
                    self._changes.resumed.append(photo.id)
        unchanged = len(self._changes) == changes and None not in listing.photos.values()
        self._take_in(sorted(arrivals), recorded)
        return unchanged and not arrivals

    def _take_in(self, arrivals: list[Arrival], recorded: dict[bytes, files.Known]) -> None:
        for start in range(0, len(arrivals), BATCH_CHANGES):
            with self._library.read() as db:
                for arrival in arrivals[start : start + BATCH_CHANGES]:
                    photo = recorded.get(arrival.name)
                    retouched = photo is not None and photo.stat[:2] == arrival.stat[:2]
                    if photo is not None and not retouched:
                        self._changes.overwritten.append(photo.id)
                    if not retouched and files.may_have_twin(db, arrival.stat):
                        self._perhaps_moved.append(arrival)
                    else:
                        self._changes.arrivals.append(arrival)
            self._flush_if_due()

    def _flush_if_due(self) -> None:
        overdue = time.monotonic() - self._committed_at > BATCH_SECONDS
        if overdue or len(self._changes) >= BATCH_CHANGES:
            self._flush()

    def _flush(self) -> None:
        if self._changes:
            self._commit(self._changes)
            self._changes = Changes()
        self._committed_at = time.monotonic()
