"""The sieve of a very large library: when it is used, and when it is made again."""

import threading
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from huemap_core.retrieval.sieve.sieve import Sieve
from huemap_core.retrieval.sieve.swatches import TILE
from huemap_core.warming import warm_searches
from huemap_daemon.index import Snapshot, Table
from huemap_daemon.index.filing import LINGERING_SHARE, Filing
from huemap_daemon.layouts import FIRST_STAGE
from huemap_daemon.library import Library

# Every query scans the rows that came since, and making it again takes a second for a million.
NEWER_SHARE = 0.01


class Sieving:
    def __init__(self, library: Library, folder: Path, exact_up_to: Callable[[], int]) -> None:
        self._library = library
        self._filing = Filing(Sieve, folder, library.identity)
        self._exact_up_to = exact_up_to
        self._making = threading.Lock()

    def sieve_for(
        self, snapshot: Snapshot, table: Table, allowed: NDArray[np.bool_]
    ) -> Sieve | None:
        pays = np.count_nonzero(allowed) > self._exact_up_to()
        # While features are upgraded, some columns may be half filled.
        pays &= FIRST_STAGE not in snapshot.outgoing
        return self._filing.of(snapshot, table) if pays else None

    def renew_if_due(self, lingering: float = LINGERING_SHARE) -> None:
        """`lingering` is the share of deleted pictures that it may still hold."""
        with self._making:
            snapshot = self._library.snapshot
            table = snapshot.serving()
            sieve = self._filing.of(snapshot, table)
            is_small = np.count_nonzero(snapshot.live) <= self._exact_up_to()
            if is_small or FIRST_STAGE in snapshot.outgoing:
                self._filing.discard()
            elif (
                sieve is None
                or len(snapshot.ids) > sieve.rows * (1 + NEWER_SHARE) + TILE
                or self._filing.deleted_share(snapshot) > lingering
            ):
                warm_searches(sieved=True)
                self._filing.replace(snapshot, table, lambda: Sieve.of(table.columns))
