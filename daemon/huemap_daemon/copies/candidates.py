"""The inverted file of visual words, from which the candidates for a picture's copies come."""

import math
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np

from huemap_core.arrays import Mask, Rows
from huemap_core.retrieval.candidates import Candidates
from huemap_core.retrieval.copies import Probe
from huemap_core.retrieval.copies.lookup import InvertedFile, build_inverted_file, pick_candidates
from huemap_daemon.storage.derived import DerivedArrays
from huemap_daemon.storage.index import Snapshot
from huemap_daemon.storage.library import Library
from huemap_daemon.storage.record_schema import KEYPOINTS

# Each of u new pictures scans all u, while a rebuild costs a fixed amount for each of all n:
# the two are about even at this many times √n.
_NEW_PER_SQUARE_ROOT = 8


class CopyCandidates:
    """This picker keeps the inverted file on disk, and scans the pictures that are not in it."""

    def __init__(self, library: Library, folder: Path) -> None:
        self._library = library
        self._stored = DerivedArrays.of_named_tuple(InvertedFile, folder, library.identity)
        library.on_compact(self.rebuild_if_stale)

    def among(self, snapshot: Snapshot, allowed: Mask) -> Callable[[Probe, int], Rows]:
        """Return a function that picks up to so many of the allowed rows for a probe."""
        table = snapshot.tables[KEYPOINTS]
        inverted = self._stored.current(snapshot, table) or _empty()
        rows = Candidates(table.columns, allowed & table.present, snapshot.hash_prefix)
        new_rows = inverted.uncovered(table.present)
        return lambda probe, limit: pick_candidates(probe, inverted, rows, new_rows, limit)

    def rebuild_if_stale(self, max_deleted_fraction: float) -> None:
        snapshot = self._library.snapshot
        table = snapshot.tables[KEYPOINTS]
        present, most_new = (
            table.present.copy(),
            _NEW_PER_SQUARE_ROOT * math.sqrt(len(snapshot.ids)),
        )

        def is_outgrown(stored: InvertedFile | None) -> bool:
            return len((stored or _empty()).uncovered(present)) > most_new

        build = partial(build_inverted_file, table.columns, present)
        self._stored.rebuild_if_stale(snapshot, table, build, is_outgrown, max_deleted_fraction)


@cache
def _empty() -> InvertedFile:
    return build_inverted_file({}, np.zeros(0, np.bool_))
