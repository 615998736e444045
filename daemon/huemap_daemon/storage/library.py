"""The catalog and the index that follows it: one writer at a time, and readers that never wait."""

import queue
import secrets
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from huemap_daemon.storage.catalog import connection, documents, pairs, pictures, words, work
from huemap_daemon.storage.database import Database, cause_of, is_damage, transaction
from huemap_daemon.storage.index import Index, Snapshot
from huemap_daemon.storage.record_schema import RecordSchema
from huemap_protocol import HuemapError

# Derived arrays may hold this share of deleted pictures: rebuilding for each would wear the disk.
MAX_DELETED_FRACTION = 0.001
_YIELD_SECONDS = 0.01


class Library:
    """The library hands out connections to the catalog, and publishes the index's snapshots."""

    def __init__(
        self, cache: Path, schemas: Sequence[RecordSchema], on_damage: Callable[[], None]
    ) -> None:
        self._cache = cache
        self._on_damage = on_damage
        self._writing = threading.Lock()
        self._idle_readers: queue.LifoQueue[Database] = queue.LifoQueue()
        self._listeners: list[Callable[[], None]] = []
        self._derived: list[Callable[[float], None]] = []
        # Why the last change could not be stored.
        self.problem: str | None = None
        # It changes with each edit that changes anything.
        self.revision = secrets.token_hex(8)
        with self._storage_errors():
            self._writer = connection.open_writer(cache)
            with transaction(self._writer) as db:
                work.reread_if_reader_changed(db)
                pictures.begin_upgrades(db, schemas)
                pictures.finish_upgrades(db)
                documents.refresh(db)
            self.identity: str = connection.fact(db, "identity")
            self._index = Index(cache / "index", db)
            self.snapshot = self._index.catch_up(db)

    def on_change(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    def on_compact(self, rebuild_if_stale: Callable[[float], None]) -> None:
        """Register arrays that are derived from the index, whose rows compacting may renumber."""
        self._derived.append(rebuild_if_stale)

    @contextmanager
    def edit(self) -> Iterator[Database]:
        """Run one transaction, which queries see as soon as the block ends."""
        with self._exclusively():
            changes = self._writer.total_changes
            with transaction(self._writer) as db:
                yield db
                pairs.refresh(db)
                documents.refresh(db)
                pictures.finish_upgrades(db)
            self.snapshot = self._index.catch_up(db)
            if db.total_changes != changes:
                self.revision = secrets.token_hex(8)
        for listener in self._listeners:
            listener()

    @contextmanager
    def read(self) -> Iterator[Database]:
        with self._storage_errors():
            try:
                reader = self._idle_readers.get_nowait()
            except queue.Empty:
                reader = connection.open_reader(self._cache)
            try:
                with transaction(reader):
                    yield reader
            finally:
                self._idle_readers.put(reader)

    def write_stale_documents(self) -> None:
        """Finish what edits have left of the full-text index, a slice at a time."""
        while True:
            with self.read() as db:
                if not documents.any_stale(db):
                    return
            with self.edit():
                pass
            # A lock is not fair, so give the other writers their turn.
            time.sleep(_YIELD_SECONDS)

    def close_idle_readers(self) -> None:
        """Close idle connections, to free their page caches."""
        with suppress(queue.Empty):
            while self._idle_readers.qsize() > 1:
                self._idle_readers.get_nowait().close()

    def latest_snapshot(self) -> Snapshot:
        """Return a snapshot with all that the catalog has shown. It may wait for the writer."""
        with self._writing:
            return self.snapshot

    def compact(self, max_deleted_fraction: float = MAX_DELETED_FRACTION) -> None:
        """Drop what is deleted, and put the rest on disk. Call it in a quiet moment."""
        with self._exclusively():
            self._index.compact(self._writer)
            self.snapshot = self._index.catch_up(self._writer)
            self._index.checkpoint(self._writer)
            with transaction(self._writer) as db:
                words.compact(db, max_deleted_fraction)
            connection.shrink(self._writer)
        for rebuild_if_stale in self._derived:
            rebuild_if_stale(max_deleted_fraction)

    @contextmanager
    def _exclusively(self) -> Iterator[None]:
        with self._writing:
            try:
                with self._storage_errors():
                    yield
            except StorageError as error:
                self.problem = error.message
                raise
            self.problem = None

    @contextmanager
    def _storage_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, OSError) as error:
            if is_damage(error):
                self._on_damage()
                raise HuemapError("restarting", f"the cache is being rebuilt: {error}") from error
            if isinstance(error, sqlite3.OperationalError | OSError):
                message = f"cannot use {self._cache}: {cause_of(error, self._cache)}"
                raise StorageError("storage", message) from error
            raise


class StorageError(HuemapError):
    """The cache cannot be read or written for now, as on a full disk."""
