"""The daemon from start to exit."""

import logging
import os
import shutil
import signal
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from msgspec import Struct

from huemap_daemon.api.server import Handlers, Server
from huemap_protocol import HuemapError, Places, make_private, process, requests

CHECK_SECONDS = 5.0
# sysexits.h's EX_TEMPFAIL, so that a service manager starts the daemon again.
RESTART_STATUS = 75
_CACHE_ENTRIES = (
    "catalog.sqlite",
    "catalog.sqlite-wal",
    "catalog.sqlite-shm",
    *("index", "maps", "words", "sieve", "embedding-signs"),
)

log = logging.getLogger(__name__)


class Daemon:
    """A daemon serves its socket from the start, loads the rest meanwhile, and restarts itself."""

    def __init__(self, places: Places, lock: int) -> None:
        self._places = places
        self._lock = lock
        self._handlers: Future[Handlers] = Future()
        self._asked = threading.Event()
        self._restart = self._cache_damaged = False
        self._failure: str | None = None
        for folder in (places.data, places.cache):
            make_private(folder)
        address = places.address(os.open(places.state, os.O_PATH))
        self._server = Server(address, self._respond)
        self._inodes = {
            path: _inode(path) for path in (places.socket, places.lock, places.subject_model)
        }
        self._installed = _installed()

    def run(self) -> int:
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, lambda *_: self._server.stop())
        # The socket answers pings while the heavy libraries and the index load.
        threading.Thread(target=self._load, name="start", daemon=True).start()
        self._server.serve(self._restart_if_changed, CHECK_SECONDS)
        _end_workers()
        # Unless it is a successor's by now.
        if _inode(self._places.socket) == self._inodes[self._places.socket]:
            self._places.socket.unlink(missing_ok=True)
        if self._cache_damaged:
            self._discard_cache()
        if self._restart and self._places.lock.exists():
            os.close(self._lock)
            with suppress(HuemapError, OSError):
                process.start_daemon(self._places)
            return RESTART_STATUS
        if self._failure:
            print(self._failure, file=sys.stderr)
        return 1 if self._failure else 0

    def _load(self) -> None:
        try:
            handlers = self._start_parts()
        except Exception as error:
            expected = isinstance(error, HuemapError)
            self._failure = str(error) if expected else repr(error)
            log.error("cannot start: %s", error, exc_info=not expected)
            self._server.stop()
            return
        catalog = self._places.cache / _CACHE_ENTRIES[0]
        self._inodes = {**self._inodes, catalog: _inode(catalog)}
        self._handlers.set_result(handlers)

    def _start_parts(self) -> Handlers:
        """While the disk is full, tell each client so, and try again."""
        from huemap_daemon.app import wiring
        from huemap_daemon.storage.library import StorageError

        while True:
            try:
                return wiring.start(self._places, self._rebuild_cache)
            except StorageError as error:
                refused, self._handlers = self._handlers, Future()
                refused.set_exception(error)
            self._asked.wait(CHECK_SECONDS)
            self._asked.clear()

    def _respond(self, request: requests.Request[Any]) -> Struct:
        handlers = self._handlers
        self._asked.set()
        return handlers.result()[type(request)](request)

    def _restart_if_changed(self) -> None:
        """Make way for a new daemon after an upgrade, or if its files were deleted under it."""
        changed = [path for path, inode in self._inodes.items() if _inode(path) != inode]
        if changed or _installed() != self._installed:
            log.info(
                "starting afresh after a change to %s", changed[0] if changed else "the program"
            )
            self._restart = True
            self._server.stop()

    def _rebuild_cache(self) -> None:
        log.warning("the cache is damaged: it will be rebuilt")
        self._restart = self._cache_damaged = True
        self._server.stop()

    def _discard_cache(self) -> None:
        for entry in (self._places.cache / name for name in _CACHE_ENTRIES):
            shutil.rmtree(entry, ignore_errors=True)
            entry.unlink(missing_ok=True)


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except OSError:
        return None


def _installed() -> float | None:
    """Return when the program was installed. An inode would not tell, as those are reused."""
    return os.path.getmtime(__file__) if os.path.exists(__file__) else None


def _end_workers() -> None:
    """Kill the workers now, or they would outlast `huemap stop` by a moment."""
    workers = psutil.Process().children()
    for worker in workers:
        with suppress(psutil.Error):
            worker.kill()
    psutil.wait_procs(workers, timeout=1)
