"""The prefilter of a very large library: when it is used, and when it is made again."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from huemap_core.arrays import Mask
from huemap_core.retrieval.prefilter.arrays import Prefilter
from huemap_core.retrieval.prefilter.swatches import TILE
from huemap_core.warming import warm_searches
from huemap_daemon.storage.derived import DerivedArrays
from huemap_daemon.storage.index import Snapshot, Table
from huemap_daemon.storage.library import Library

# Every query scans the rows that came since, and making it again takes a second for a million.
NEWER_SHARE = 0.01


class PrefilterStore:
    """This store keeps the prefilter on disk while the library is too large to scan whole."""

    def __init__(self, library: Library, folder: Path, exact_up_to: Callable[[], int]) -> None:
        self._library = library
        self._stored = DerivedArrays.of_named_tuple(Prefilter, folder, library.identity)
        self._exact_up_to = exact_up_to
        library.on_compact(self._rebuild_if_stale)

    def for_query(self, snapshot: Snapshot, table: Table, allowed: Mask) -> Prefilter | None:
        return self._stored.current(snapshot, table) if self._pays(snapshot, allowed) else None

    def _pays(self, snapshot: Snapshot, rows: Mask) -> bool:
        # While features are upgraded, some columns may be half filled.
        return int(np.count_nonzero(rows)) > self._exact_up_to() and not snapshot.is_upgrading()

    def _rebuild_if_stale(self, max_deleted_fraction: float) -> None:
        snapshot = self._library.snapshot
        table, rows = snapshot.serving(), len(snapshot.ids)
        if not self._pays(snapshot, snapshot.live):
            self._stored.discard()
            return

        def build() -> Prefilter:
            warm_searches(prefiltered=True)
            return Prefilter.of(table.columns)

        def is_outgrown(stored: Prefilter | None) -> bool:
            return stored is None or rows > stored.rows * (1 + NEWER_SHARE) + TILE

        self._stored.rebuild_if_stale(snapshot, table, build, is_outgrown, max_deleted_fraction)
