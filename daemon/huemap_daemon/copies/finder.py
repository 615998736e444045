"""The inverted file of visual words, kept on disk beside the index and rebuilt now and then."""

import json
import logging
import math
import shutil
import threading
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from huemap_core.retrieval.candidates import Candidates
from huemap_core.retrieval.copies import Probe
from huemap_core.retrieval.copies.lookup import InvertedFile, build_inverted_file, pick_candidates
from huemap_daemon.index import Snapshot
from huemap_daemon.layouts import KEYPOINTS
from huemap_daemon.library import Library

# Each of u unfiled pictures scans all u, while filing costs a fixed amount for each of all n:
# the two are about even at this many times √n.
_UNFILED_PER_ROOT = 8

log = logging.getLogger(__name__)


class _Filed(NamedTuple):
    inverted: InvertedFile
    # Tells whether the rows that it numbers are still the index's.
    basis: str


class Lookup:
    """The candidates for any number of probes, among one snapshot's allowed rows."""

    def __init__(
        self, inverted: InvertedFile, snapshot: Snapshot, allowed: NDArray[np.bool_]
    ) -> None:
        table = snapshot.tables[KEYPOINTS]
        self._inverted = inverted
        self._library = Candidates(table.columns, allowed & table.present, snapshot.ties)
        self._unfiled = inverted.uncovered(table.present)

    def candidates(self, probe: Probe, limit: int) -> NDArray[np.int64]:
        return pick_candidates(probe, self._inverted, self._library, self._unfiled, limit)


class Finder:
    def __init__(self, library: Library, folder: Path) -> None:
        self._library = library
        self._folder = folder
        self._loading = threading.Lock()
        self._filing = threading.Lock()
        self._filed: _Filed | None = None

    def lookup(self, snapshot: Snapshot, allowed: NDArray[np.bool_]) -> Lookup:
        """It never waits for filing: what is not filed is scanned."""
        return Lookup(self._inverted(snapshot), snapshot, allowed)

    def refile_if_due(self) -> None:
        with self._filing:
            snapshot = self._library.snapshot
            table = snapshot.tables[KEYPOINTS]
            inverted = self._inverted(snapshot)
            if not len(inverted.covered):
                shutil.rmtree(self._folder, ignore_errors=True)
            unfiled = len(inverted.uncovered(table.present))
            if unfiled > _UNFILED_PER_ROOT * math.sqrt(len(snapshot.ids)):
                built = build_inverted_file(table.columns, table.present.copy())
                self._filed = self._save(_Filed(built, self._basis(snapshot, len(built.covered))))

    def _inverted(self, snapshot: Snapshot) -> InvertedFile:
        with self._loading:
            filed = self._filed = self._filed or self._load() or self._nothing(snapshot)
        if filed.basis == self._basis(snapshot, len(filed.inverted.covered)):
            return filed.inverted
        return snapshot.remember("unfiled", lambda: self._nothing(snapshot)).inverted

    def _nothing(self, snapshot: Snapshot) -> _Filed:
        empty = build_inverted_file(snapshot.tables[KEYPOINTS].columns, np.zeros(0, np.bool_))
        return _Filed(empty, self._basis(snapshot, 0))

    def _basis(self, snapshot: Snapshot, rows: int) -> str:
        last = snapshot.ids[rows - 1 : rows].tolist()
        return f"{self._library.identity} {snapshot.tables[KEYPOINTS].versions} {last}"

    def _save(self, filed: _Filed) -> _Filed:
        """Returns it mapped from the disk, or as it is if the disk will not have it."""
        try:
            shutil.rmtree(self._folder, ignore_errors=True)
            self._folder.mkdir()
            for name, array in filed.inverted._asdict().items():
                np.save(self._folder / name, array)
            label = {"basis": filed.basis, "checksum": _checksum(filed.inverted)}
            (self._folder / "label.json").write_text(json.dumps(label))
        except OSError as error:
            log.warning("cannot save the visual words: %s", error)
        return self._load() or filed

    def _load(self) -> _Filed | None:
        try:
            label = json.loads((self._folder / "label.json").read_bytes())
            files = (self._folder / f"{name}.npy" for name in InvertedFile._fields)
            inverted = InvertedFile._make(np.load(file, mmap_mode="c") for file in files)
            # The kernels trust its row numbers.
            intact = label["checksum"] == _checksum(inverted)
        except Exception:
            return None
        return _Filed(inverted, label["basis"]) if intact else None


def _checksum(inverted: InvertedFile) -> list[int]:
    return [zlib.crc32(array.data) for array in inverted]
