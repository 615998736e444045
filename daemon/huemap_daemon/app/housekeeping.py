"""What waits until the library is at rest: following moves, purging, and compacting."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from huemap_daemon.scanning.roots import Roots
from huemap_daemon.storage.catalog import files, photos
from huemap_daemon.storage.library import Library
from huemap_daemon.storage.userdata.binding import Binder
from huemap_daemon.storage.userdata.store import UserDataError
from huemap_protocol import HuemapError

# A move can arrive as a deletion and a later creation.
GRACE_SECONDS = 4.0
# A folder that never comes to rest must not keep deleted photos for ever.
LONGEST_GRACE_SECONDS = 600.0
_POLL_SECONDS = 0.01

log = logging.getLogger(__name__)


class Housekeeper:
    """A housekeeper keeps vanished photos while they may turn out to have moved, and no longer."""

    def __init__(
        self, library: Library, roots: Roots, binder: Binder, paused: Callable[[], bool], now: float
    ) -> None:
        self._library = library
        self._roots = roots
        self._binder = binder
        self._paused = paused
        self._seen = self._tidied = ""
        self._changed_at = self._tidied_at = now
        self._rescans = self._rescans_settled = 0
        self._wake = threading.Event()

    @property
    def is_settled(self) -> bool:
        return self._rescans_settled == self._rescans

    def settle_soon(self) -> None:
        """Call it after asking for a rescan. Once that is read, no move is left to wait for."""
        self._rescans += 1
        self._wake.set()

    def run(self, tick_seconds: float) -> None:
        ticked_at = time.monotonic()
        while True:
            self._wake.wait(tick_seconds if self.is_settled else _POLL_SECONDS)
            self._wake.clear()
            try:
                self._library.write_stale_documents()
                self.settle()
                if (now := time.monotonic()) - ticked_at >= tick_seconds:
                    ticked_at = now
                    self.tick(now)
            except Exception as error:
                is_fault = not isinstance(error, HuemapError)
                log.error("housekeeping failed: %s", error, exc_info=is_fault)
                time.sleep(tick_seconds)

    def settle(self) -> None:
        rescans = self._rescans
        is_at_rest = not (self._roots.scanning or self._library.snapshot.reading)
        if not self.is_settled and is_at_rest and self._roots.drop_moved():
            if self._purge():
                self._library.compact()
            self._rescans_settled = rescans

    def tick(self, now: float) -> None:
        """Call it every few seconds. It costs nothing while nothing changes."""
        if (revision := self._library.revision) != self._seen:
            self._seen, self._changed_at = revision, now
        if revision == self._tidied:
            self._tidied_at = now
        elif not self._roots.scanning:
            self._follow_photos()
            at_rest = self._paused() or not self._library.snapshot.reading
            is_quiet = at_rest and now - self._changed_at >= GRACE_SECONDS
            if is_quiet or now - self._tidied_at > LONGEST_GRACE_SECONDS:
                self._roots.drop_moved()
                self._purge()
                self._library.compact()
                self._tidied, self._tidied_at = revision if is_quiet else "", now

    def _follow_photos(self) -> None:
        # `status` reports it, and the photos stay listed as unbound until it is mended.
        with suppress(UserDataError):
            self._binder.follow()

    def _purge(self) -> bool:
        """Return whether any photo had vanished or moved."""
        self._follow_photos()
        with self._library.read() as db:
            if not files.any_unsettled(db):
                return False
        with self._library.edit() as db, suppress(UserDataError):
            # What the latest scan found must be followed first, while its vanished photos exist.
            if not self._roots.scanning and (self._binder.problem or not photos.any_unbound(db)):
                self._binder.note_deleted(db, files.purge_vanished(db))
        return True
