"""The inverted file of visual words, kept on disk beside the index and rebuilt now and then."""

import math
import threading
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from huemap_core.retrieval.candidates import Candidates
from huemap_core.retrieval.copies import Probe
from huemap_core.retrieval.copies.lookup import InvertedFile, build_inverted_file, pick_candidates
from huemap_daemon.index import Snapshot
from huemap_daemon.index.filing import LINGERING_SHARE, Filing
from huemap_daemon.layouts import KEYPOINTS
from huemap_daemon.library import Library

# Each of u unfiled pictures scans all u, while filing costs a fixed amount for each of all n:
# the two are about even at this many times √n.
_UNFILED_PER_ROOT = 8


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
        self._filing = Filing(InvertedFile, folder, library.identity)
        self._refiling = threading.Lock()

    def lookup(self, snapshot: Snapshot, allowed: NDArray[np.bool_]) -> Lookup:
        """It never waits for filing: what is not filed is scanned."""
        return Lookup(self._inverted(snapshot), snapshot, allowed)

    def refile_if_due(self, lingering: float = LINGERING_SHARE) -> None:
        """`lingering` is the share of deleted pictures that it may still hold."""
        with self._refiling:
            snapshot = self._library.snapshot
            table = snapshot.tables[KEYPOINTS]
            inverted = self._inverted(snapshot)
            if not inverted.rows:
                self._filing.discard()
            unfiled = len(inverted.uncovered(table.present))
            is_stale = self._filing.deleted_share(snapshot) > lingering
            if is_stale or unfiled > _UNFILED_PER_ROOT * math.sqrt(len(snapshot.ids)):
                build = partial(build_inverted_file, table.columns, table.present.copy())
                self._filing.replace(snapshot, table, build)

    def _inverted(self, snapshot: Snapshot) -> InvertedFile:
        return self._filing.of(snapshot, snapshot.tables[KEYPOINTS]) or _nothing_filed()


@cache
def _nothing_filed() -> InvertedFile:
    return build_inverted_file({}, np.zeros(0, np.bool_))
