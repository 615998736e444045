"""One map, kept in step with the index's rows and saved across restarts."""

import logging
import threading
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from huemap_core import som
from huemap_core.som import PhotoMap
from huemap_daemon import array_folders
from huemap_daemon.array_folders import Arrays
from huemap_daemon.index import Snapshot
from huemap_daemon.library import Library

FORMAT = 1

log = logging.getLogger(__name__)


class _Sheet(NamedTuple):
    photo_map: PhotoMap
    # The picture of each placed row.
    ids: NDArray[np.int64]
    # What the tree was trained on, and what the rows were placed by.
    trained_on: str
    placed_by: str

    def to_arrays(self) -> Arrays:
        basis = np.array([self.trained_on, self.placed_by])
        return {"ids": self.ids, "basis": basis, **self.photo_map.to_arrays()}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(PhotoMap.from_arrays(arrays), arrays["ids"], *arrays["basis"].tolist())


class Atlas:
    def __init__(self, by: str, library: Library, folder: Path) -> None:
        self._by = by
        self._library = library
        self._folder = folder / by
        self._placing = threading.Lock()
        self._training = threading.Lock()
        self._sheet: _Sheet | None = None

    def current(self) -> tuple[PhotoMap, Snapshot]:
        """The map with every row placed. It waits for training only if there has been none."""
        photo_map, snapshot = self._placed()
        if photo_map.census.pictures or not snapshot.live.any():
            return photo_map, snapshot
        self.adapt()
        return self._placed()

    def adapt(self) -> None:
        with self._training:
            before, snapshot = self._placed()
            table = snapshot.serving()
            live, indexing = snapshot.live & table.present, snapshot.reading
            after = som.adapt(before, table.columns, live, snapshot.ties, indexing=indexing)
            if after is not before:
                arrays = self._sheet_of(after, snapshot).to_arrays()
                sheet = _Sheet.from_arrays(array_folders.saved(self._folder, arrays))
                with self._placing:
                    self._sheet = sheet

    def _placed(self) -> tuple[PhotoMap, Snapshot]:
        with self._placing:
            snapshot = self._library.snapshot
            blank = self._sheet_of(PhotoMap.empty(self._by), snapshot)
            photo_map, ids, trained_on, placed_by = self._sheet or self._load() or blank
            if trained_on != blank.trained_on:
                photo_map = blank.photo_map
            elif placed_by != blank.placed_by:
                photo_map = photo_map.keep_rows(slice(0))
            elif not np.array_equal(ids[-1:], snapshot.ids[len(ids) - 1 : len(ids)]):
                # The index was rebuilt without the rows of deleted pictures.
                photo_map = photo_map.keep_rows(np.isin(ids, snapshot.ids))
            photo_map = som.place(photo_map, snapshot.serving().columns)
            self._sheet = self._sheet_of(photo_map, snapshot)
            return photo_map, snapshot

    def _sheet_of(self, photo_map: PhotoMap, snapshot: Snapshot) -> _Sheet:
        versions = snapshot.serving().versions
        trained_on = f"{FORMAT} {versions.get(som.MAPS[self._by].feature)}"
        placed_by = f"{self._library.identity} {versions}"
        return _Sheet(photo_map, snapshot.ids[: photo_map.rows], trained_on, placed_by)

    def _load(self) -> _Sheet | None:
        try:
            return _Sheet.from_arrays(array_folders.mapped(self._folder) or {})
        except (KeyError, ValueError):
            log.info("starting a new %s map", self._by)
            return None
