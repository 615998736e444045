"""One map, kept in step with the index's rows and saved across restarts."""

import threading
from pathlib import Path

import numpy as np

from huemap_core import som
from huemap_core.som import PhotoMap
from huemap_daemon.storage.derived import DerivedArrays
from huemap_daemon.storage.index import Snapshot, Table
from huemap_daemon.storage.library import Library
from huemap_daemon.storage.record_schema import FIRST_STAGE, REGIONS


class MapStore:
    """A map store places new rows at once, and keeps a trained tree for as long as it can."""

    def __init__(self, by: str, library: Library, folder: Path) -> None:
        self._by = by
        self._library = library
        self._stored = DerivedArrays(
            folder / by, library.identity, PhotoMap.to_arrays, PhotoMap.from_arrays
        )
        self._placing = threading.Lock()
        self._training = threading.Lock()

    def current(self) -> tuple[PhotoMap, Snapshot]:
        """Return the map with every row placed. Wait for training only if there has been none."""
        photo_map, snapshot = self._placed()
        if photo_map.census.pictures or not snapshot.live.any():
            return photo_map, snapshot
        self.adapt()
        return self._placed()

    def table(self, snapshot: Snapshot) -> Table:
        """Return the first stage's features, with the map's own if that comes in a later stage."""
        first, later = snapshot.serving(), snapshot.tables[REGIONS]
        if (feature := som.MAPS[self._by].feature) not in later.columns:
            return first
        return first._replace(
            columns={**first.columns, feature: later.columns[feature]},
            versions={**first.versions, feature: later.versions[feature]},
        )

    def adapt(self) -> None:
        with self._training:
            before, snapshot = self._placed()
            table = self.table(snapshot)
            rows = snapshot.live & table.present, snapshot.hash_prefix
            is_later = som.MAPS[self._by].feature in snapshot.tables[REGIONS].columns
            indexing = (REGIONS if is_later else FIRST_STAGE) in snapshot.unfinished
            after = som.adapt(before, table.columns, *rows, indexing=indexing)
            if after is not before:
                saved = self._stored.save(snapshot, table, after)
                with self._placing:
                    self._stored.hold(snapshot, table, saved)

    def _placed(self) -> tuple[PhotoMap, Snapshot]:
        with self._placing:
            snapshot = self._library.snapshot
            table = self.table(snapshot)
            held = self._stored.current(snapshot, table)
            photo_map = som.place(held or self._salvaged(snapshot), table.columns)
            if photo_map is not held:
                self._stored.hold(snapshot, table, photo_map)
            return photo_map, snapshot

    def _salvaged(self, snapshot: Snapshot) -> PhotoMap:
        """Return what still holds of a map that was made from other rows or other features."""
        old, versions = self._stored.latest(), self.table(snapshot).versions
        feature = som.MAPS[self._by].feature
        if old is None or old.versions.get(feature) != versions.get(feature):
            return PhotoMap.empty(self._by)
        if (old.catalog, old.versions) != (self._library.identity, versions):
            return old.value.keep_rows(slice(0))
        # The index was rebuilt without the rows of deleted pictures.
        return old.value.keep_rows(np.isin(old.ids, snapshot.ids))
