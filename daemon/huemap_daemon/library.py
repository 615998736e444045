"""The catalog and the index that follows it: one writer at a time, and readers that never wait."""

import queue
import secrets
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from huemap_daemon.catalog import pairs, pictures, storage, work
from huemap_daemon.database import Database, cause_of, is_damage, transaction
from huemap_daemon.index import Index, Snapshot
from huemap_protocol import HuemapError


class Library:
    def __init__(self, cache: Path, on_damage: Callable[[], None]) -> None:
        self._cache = cache
        self._on_damage = on_damage
        self._writing = threading.Lock()
        self._idle_readers: queue.LifoQueue[Database] = queue.LifoQueue()
        self._listeners: list[Callable[[], None]] = []
        self._tidiers: list[Callable[[], None]] = []
        # Why the last change could not be stored.
        self.problem: str | None = None
        # It changes with each edit that changes anything.
        self.revision = secrets.token_hex(8)
        with self._storage_errors():
            self._writer = storage.open_writer(cache)
            with transaction(self._writer) as db:
                work.reread_if_reader_changed(db)
                pictures.begin_upgrades(db)
                pictures.finish_upgrades(db)
            self.identity: str = storage.fact(db, "identity")
            self._index = Index(cache / "index", db)
            self.snapshot = self._index.catch_up(db)

    def on_change(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    def on_tidy(self, tidier: Callable[[], None]) -> None:
        """For what numbers the index's rows, since tidying may renumber them."""
        self._tidiers.append(tidier)

    @contextmanager
    def edit(self) -> Iterator[Database]:
        """One transaction, which queries see as soon as the block ends."""
        with self._exclusively():
            changes = self._writer.total_changes
            with transaction(self._writer) as db:
                yield db
                pairs.refresh(db)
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
                reader = storage.open_reader(self._cache)
            try:
                with transaction(reader):
                    yield reader
            finally:
                self._idle_readers.put(reader)

    def close_spare_readers(self) -> None:
        """Each holds a cache of pages."""
        with suppress(queue.Empty):
            while self._idle_readers.qsize() > 1:
                self._idle_readers.get_nowait().close()

    def latest_snapshot(self) -> Snapshot:
        """One that holds all that the catalog has shown so far; it may wait for the writer."""
        with self._writing:
            return self.snapshot

    def tidy(self) -> None:
        """For a quiet moment: drop what is deleted, and put the rest on disk."""
        with self._exclusively():
            self._index.compact(self._writer)
            self.snapshot = self._index.catch_up(self._writer)
            self._index.checkpoint(self._writer)
            storage.shrink(self._writer)
        for tidier in self._tidiers:
            tidier()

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
    pass
