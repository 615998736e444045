"""Adapt the maps in the background as the library changes."""

import logging
import threading
import time
from collections.abc import Callable
from pathlib import Path

from huemap_core.som import MAPS
from huemap_daemon.maps.store import MapStore
from huemap_daemon.storage.index import Snapshot
from huemap_daemon.storage.library import Library
from huemap_daemon.storage.record_schema import REGIONS
from huemap_protocol import HuemapError

PAUSE_WHILE_INDEXING_SECONDS = 2.0

log = logging.getLogger(__name__)


def _state_of(snapshot: Snapshot) -> object:
    """Changes with the pictures that the maps show, and when their embeddings are all there."""
    checksum = snapshot.cached(
        "checksum", lambda: int(snapshot.hash_prefix.sum(where=snapshot.live))
    )
    return checksum, snapshot.reading, REGIONS in snapshot.unfinished, snapshot.serving().versions


class MapTrainer:
    """The trainer adapts every map in a thread of its own, whenever the pictures change."""

    def __init__(self, library: Library, folder: Path, wait_to_start: Callable[[], None]) -> None:
        self._wait_to_start = wait_to_start
        self._library = library
        self._stores = {by: MapStore(by, library, folder) for by in MAPS}
        self._changed = threading.Event()
        self._hurried = threading.Event()
        self._adapted_to: object = None
        self._in_demand = False
        library.on_change(self._note_change)
        self._note_change()
        threading.Thread(target=self._keep_adapting, name="maps", daemon=True).start()

    @property
    def up_to_date(self) -> bool:
        return self._adapted_to == _state_of(self._library.snapshot)

    def store(self, by: str) -> MapStore:
        by = by.replace("color", "colour")
        if by not in self._stores:
            raise HuemapError(
                "bad-request", f"there is no map by {by!r}, only by {' or '.join(MAPS)}"
            )
        self._in_demand = True
        return self._stores[by]

    def _note_change(self) -> None:
        self._changed.set()
        if not self._library.snapshot.reading:
            self._hurried.set()

    def _keep_adapting(self) -> None:
        self._wait_to_start()
        while self._changed.wait():
            self._hurried.wait(PAUSE_WHILE_INDEXING_SECONDS)
            self._hurried.clear()
            self._changed.clear()
            snapshot = self._library.snapshot
            try:
                if not self.up_to_date and not self._should_yield(snapshot):
                    for store in self._stores.values():
                        store.adapt()
                    self._adapted_to = _state_of(snapshot)
            except Exception:
                log.exception("adapting the maps failed")
                self._adapted_to = _state_of(snapshot)
                time.sleep(PAUSE_WHILE_INDEXING_SECONDS)

    def _should_yield(self, snapshot: Snapshot) -> bool:
        """Reading photos comes first, unless someone is looking at a map.

        The map, and so the wall, then depends on the photos alone, and not on their order or pace.
        """
        in_demand, self._in_demand = self._in_demand, False
        return snapshot.reading and not in_demand
