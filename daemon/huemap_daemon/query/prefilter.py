"""The prefilter of a very large library: when it is used, and when it is made again."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from huemap_core.arrays import Mask
from huemap_core.features.regions import embedding
from huemap_core.retrieval.candidates import BoundsSource
from huemap_core.retrieval.prefilter.arrays import LaterPrefilter, Prefilter
from huemap_core.retrieval.prefilter.swatches import TILE
from huemap_core.warming import warm_searches
from huemap_daemon.storage.derived import DerivedArrays
from huemap_daemon.storage.index import Snapshot, Table
from huemap_daemon.storage.library import Library
from huemap_daemon.storage.record_schema import FIRST_STAGE, REGIONS

# Every query scans the rows that came since, and making it again takes a second for a million.
NEWER_SHARE = 0.01

# By stage: the kind of its prefilter, its folder in the cache, and how it is made.
_KINDS: dict[str, tuple[Any, str, Callable[[Table], BoundsSource]]] = {
    FIRST_STAGE: (Prefilter, "sieve", lambda table: Prefilter.of(table.columns)),
    REGIONS: (
        LaterPrefilter,
        "embedding-signs",
        lambda table: LaterPrefilter.of(table.columns[embedding.WHOLE], table.present),
    ),
}


class PrefilterStore:
    """This store keeps the prefilters on disk while the library is too large to scan whole."""

    def __init__(self, library: Library, cache: Path, exact_up_to: Callable[[], int]) -> None:
        self._library = library
        self._stored: dict[str, DerivedArrays[Any]] = {
            stage: DerivedArrays.of_named_tuple(kind, cache / folder, library.identity)
            for stage, (kind, folder, _) in _KINDS.items()
        }
        self._exact_up_to = exact_up_to
        for stage in _KINDS:
            library.on_compact(partial(self._rebuild_if_stale, stage))

    def for_query(self, snapshot: Snapshot, table: Table, allowed: Mask) -> BoundsSource | None:
        if table.stage not in _KINDS or not self._pays(snapshot, table.stage, allowed):
            return None
        return self._stored[table.stage].current(snapshot, table)

    def _pays(self, snapshot: Snapshot, stage: str, rows: Mask) -> bool:
        # While features are upgraded, some columns may be half filled.
        is_large = int(np.count_nonzero(rows)) > self._exact_up_to()
        return is_large and not snapshot.is_upgrading(stage)

    def _rebuild_if_stale(self, stage: str, max_deleted_fraction: float) -> None:
        snapshot, stored = self._library.snapshot, self._stored[stage]
        table, rows = snapshot.serving(stage), len(snapshot.ids)
        if not self._pays(snapshot, stage, snapshot.live):
            stored.discard()
            return

        def build() -> Any:
            warm_searches(prefiltered=True)
            return _KINDS[stage][2](table)

        def is_outgrown(held: Any) -> bool:
            if held is None:
                return True
            filled = np.count_nonzero(table.present[held.lacking]) if stage == REGIONS else 0
            return bool(rows + filled > held.rows * (1 + NEWER_SHARE) + TILE)

        stored.rebuild_if_stale(snapshot, table, build, is_outgrown, max_deleted_fraction)
