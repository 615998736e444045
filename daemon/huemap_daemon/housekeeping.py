"""What is done once the library has come to rest: binding, purging and putting things on disk."""

import threading
import time
from contextlib import suppress

from huemap_daemon.catalog import files
from huemap_daemon.indexer import Indexer
from huemap_daemon.library import Library
from huemap_daemon.scanning.roots import Roots
from huemap_daemon.userdata.binding import Binder
from huemap_daemon.userdata.store import UserDataError
from huemap_protocol import HuemapError

# A move can arrive as a deletion and a later creation.
GRACE_SECONDS = 4.0
# A folder that never comes to rest must not keep deleted photos for ever.
LONGEST_GRACE_SECONDS = 600.0
SCAN_AWAITED_SECONDS = 20.0
_GLANCE_SECONDS = 0.01


class Housekeeper:
    def __init__(self, library: Library, roots: Roots, indexer: Indexer, binder: Binder) -> None:
        self._library = library
        self._roots = roots
        self._indexer = indexer
        self._binder = binder
        self._lock = threading.Lock()
        self._changed_at = self._rested_at = time.monotonic()
        self._untidy = True
        self._rescanned = False
        library.on_change(self._note_change)

    def attend(self) -> None:
        """Call it every few seconds; it costs nothing while nothing changes."""
        now = time.monotonic()
        if not self._untidy:
            self._rested_at = now
            return
        with self._lock:
            if self._roots.scanning:
                return
            self._follow()
            at_rest = self._indexer.paused or not self._library.snapshot.reading
            quiet = at_rest and now - self._changed_at > GRACE_SECONDS
            if quiet or now - self._rested_at > LONGEST_GRACE_SECONDS:
                self._roots.drop_moved()
                self._follow()
                self._purge()
                self._untidy, self._rested_at = not quiet, now
                self._library.tidy()

    def note_rescan(self) -> None:
        self._rescanned = True

    def settle(self) -> bool:
        """Call it when all is indexed. After a rescan, there is no move left to wait for."""
        if not self._rescanned:
            return False
        with self._lock:
            self._roots.drop_moved()
            self._follow()
            if self._purge():
                self._library.tidy()
            self._rescanned = False
        return True

    def follow_photos(self, *, after_scan: bool = False) -> None:
        """Bring the user's data to where its photos are, which a scan under way leaves open."""
        deadline = time.monotonic() + SCAN_AWAITED_SECONDS
        while self._roots.scanning:
            if not after_scan:
                return
            if time.monotonic() > deadline:
                raise HuemapError("unfinished", "a scan is under way; try after `huemap wait`")
            time.sleep(_GLANCE_SECONDS)
        with self._lock:
            self._binder.follow()

    def _note_change(self) -> None:
        self._changed_at, self._untidy = time.monotonic(), True

    def _follow(self) -> None:
        # `status` reports it, and the photos stay listed as unbound until it is mended.
        with suppress(UserDataError):
            self._binder.follow()

    def _purge(self) -> bool:
        with self._library.read() as db:
            if not files.any_unsettled(db):
                return False
        with self._library.edit() as db, suppress(UserDataError):
            if not self._roots.scanning:
                self._binder.note_deleted(db, files.purge_vanished(db))
        return True
