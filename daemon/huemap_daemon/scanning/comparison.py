"""The one comparison of the catalog with the disk, over as much of a root as is hinted."""

import os
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Container
from typing import NamedTuple

from huemap_daemon.scanning import moves
from huemap_daemon.scanning.changes import Arrival, Changes
from huemap_daemon.scanning.hints import Hints
from huemap_daemon.scanning.listing import ABSENT, FolderListing, list_folder
from huemap_daemon.scanning.mounts import Mount, Mounts, mount_of
from huemap_daemon.scanning.names import NO_MEDIA, Ignored
from huemap_daemon.storage import paths
from huemap_daemon.storage.catalog import files, folders
from huemap_daemon.storage.catalog.folders import CatalogFolder
from huemap_daemon.storage.library import Library

# Often enough for workers to start early, and for no other writer to wait long.
BATCH_CHANGES = 500
BATCH_SECONDS = 0.2


class ScanArea(NamedTuple):
    """This is the part of the disk that one root's scanner answers for."""

    root: bytes
    ignored: Ignored
    # Each has a scanner of its own.
    inner_roots: Container[bytes]


class Comparison:
    """A comparison finds how the disk differs from the catalog, and has `commit` write that."""

    def __init__(
        self,
        library: Library,
        area: ScanArea,
        mounts: Mounts,
        commit: Callable[[Changes], None],
    ) -> None:
        self._library = library
        self._area = area
        self._mounts = mounts
        self._commit = commit
        self._changes = Changes()
        self._committed_at = time.monotonic()
        self._perhaps_moved: list[Arrival] = []
        # The folders that could not be listed, each with the reason.
        self.failures: dict[bytes, str] = {}
        self.unindexed: dict[bytes, Counter[str]] = {}

    def run(self, hints: Hints) -> None:
        for top in sorted(hints.trees):
            self._compare_tree(top)
        for folder, names in hints.files.items():
            with self._library.read() as db:
                known = folders.at(db, folder)
            if not self._is_below_no_media(folder):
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
        waiting = [] if self._is_below_no_media(top) else [top]
        while waiting:
            folder = waiting.pop()
            if folder not in self._area.inner_roots:
                found = self._compare_folder(folder, unvisited.pop(folder, []), None)
                waiting += sorted(found, reverse=True)
        for folder, known in unvisited.items():
            hidden = paths.is_inside(folder, self.failures)
            self._reconcile(folder, known, None if hidden else FolderListing(), None)

    def _is_below_no_media(self, folder: bytes) -> bool:
        while len(folder := paths.parent(folder)) > len(self._area.root):
            if any(os.path.lexists(folder + marker) for marker in NO_MEDIA):
                return True
        return False

    def _known_under(self, top: bytes) -> dict[bytes, list[CatalogFolder]]:
        known = defaultdict(list)
        with self._library.read() as db:
            for folder in folders.under(db, top):
                if not paths.is_inside(folder.path, self._area.inner_roots):
                    known[folder.path].append(folder)
        return known

    def _compare_folder(
        self, folder: bytes, known: list[CatalogFolder], names: set[bytes] | None
    ) -> list[bytes]:
        listing, (root, ignored, _) = None, self._area
        try:
            listing = list_folder(folder, ignored, folder == root, names)
        except OSError as error:
            if error.errno in ABSENT:
                listing = FolderListing()
            else:
                self.failures[folder] = (error.strerror or "").lower()
        self.unindexed[folder] = (listing or FolderListing()).unindexed
        self._reconcile(folder, known, listing, names)
        return listing.subfolders if listing else []

    def _reconcile(
        self,
        path: bytes,
        known: list[CatalogFolder],
        listing: FolderListing | None,
        names: set[bytes] | None,
    ) -> None:
        """A listing speaks only for the volume that is there now; what else is known is offline."""
        mount = mount_of(self._mounts, path)
        here = next((folder for folder in known if listing and folder.volume == mount.volume), None)
        self._changes.offline_folders += [f.id for f in known if f.online and f is not here]
        if here and not here.online:
            self._changes.online_folders.append(here.id)
        if listing and not here:
            self._reconcile_files(path, mount, {}, listing)
        elif listing and here and (names is not None or listing.digest != here.digest):
            with self._library.read() as db:
                recorded = files.in_folder(db, here.id, names and names | listing.photos.keys())
            gone = recorded.keys() - listing.photos.keys()
            self._changes.vanished += [recorded[name].id for name in gone]
            if self._reconcile_files(path, mount, recorded, listing) and names is None and not gone:
                self._changes.unchanged_folders.append((here.id, listing.digest, len(recorded)))
        self._flush_if_due()

    def _reconcile_files(
        self,
        folder: bytes,
        mount: Mount,
        recorded: dict[bytes, files.RecordedFile],
        listing: FolderListing,
    ) -> bool:
        """Returns whether the files are all as recorded."""
        arrivals, changes = [], len(self._changes)
        for name, stat in listing.photos.items():
            photo, belongings = recorded.get(name), listing.belongings_of(name)
            if stat is None:
                self.failures.setdefault(folder + name, "it cannot be examined")
            elif photo is None or photo.stat != stat:
                file_id = mount.file_id_at(folder + name)
                arrivals.append(Arrival(folder, mount.volume, name, stat, file_id, belongings))
            else:
                if photo.belongings != belongings:
                    self._changes.belongings.append((photo.id, belongings))
                if photo.file_id is None:
                    self._changes.file_ids.append((photo.id, mount.file_id_at(folder + name)))
                if photo.postponed:
                    self._changes.resumed.append(photo.id)
        unchanged = len(self._changes) == changes and None not in listing.photos.values()
        self._take_in(sorted(arrivals), recorded)
        return unchanged and not arrivals

    def _take_in(self, arrivals: list[Arrival], recorded: dict[bytes, files.RecordedFile]) -> None:
        for start in range(0, len(arrivals), BATCH_CHANGES):
            with self._library.read() as db:
                for arrival in arrivals[start : start + BATCH_CHANGES]:
                    photo = recorded.get(arrival.name)
                    retouched = (
                        photo is not None
                        and photo.stat[:2] == arrival.stat[:2]
                        and photo.file_id in (None, arrival.file_id)
                    )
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
