"""Arrays that are derived from the index's first rows, and hold only while those stay the same."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from huemap_daemon import array_folders
from huemap_daemon.array_folders import Arrays
from huemap_daemon.index.snapshot import Snapshot, Table

FORMAT = 1
# Filing all again for each photo that is deleted would wear the disk.
LINGERING_SHARE = 0.001


class TupleOfArrays(Protocol):
    @property
    def rows(self) -> int: ...
    def _asdict(self) -> dict[str, Any]: ...


Filed = TypeVar("Filed", bound=TupleOfArrays)


class Filing(Generic[Filed]):
    def __init__(self, kind: Callable[..., Filed], folder: Path, catalog: str) -> None:
        self._kind = kind
        self._folder = folder
        self._catalog = catalog
        self._lock = threading.Lock()
        self._held: Arrays | None = None

    def of(self, snapshot: Snapshot, table: Table) -> Filed | None:
        """What was filed, if it was from this table's rows."""
        if not (arrays := dict(self._arrays())):
            return None
        basis, (rows, _) = arrays.pop("basis").item(), arrays.pop("counts")
        return self._kind(**arrays) if basis == self._basis(snapshot, table, rows) else None

    def replace(self, snapshot: Snapshot, table: Table, make: Callable[[], Filed]) -> None:
        pictures = snapshot.ties != 0  # before any more are deleted
        filed = make()
        about = {
            "basis": np.array([self._basis(snapshot, table, filed.rows)]),
            "counts": np.array([filed.rows, np.count_nonzero(pictures[: filed.rows])]),
        }
        held = array_folders.saved(self._folder, about | filed._asdict())
        with self._lock:
            self._held = held

    def deleted_share(self, snapshot: Snapshot) -> float:
        """Of the pictures that were filed. What is derived from them lingers here."""
        rows, pictures = self._arrays().get("counts", (0, 0))
        return float(1 - np.count_nonzero(snapshot.ties[:rows]) / pictures) if pictures else 0.0

    def discard(self) -> None:
        with self._lock:
            self._held = {}
        array_folders.delete(self._folder)

    def _arrays(self) -> Arrays:
        with self._lock:
            if self._held is None:
                self._held = array_folders.mapped(self._folder) or {}
            return self._held

    def _basis(self, snapshot: Snapshot, table: Table, rows: int) -> str:
        last = snapshot.ids[rows - 1 : rows].tolist()
        return f"{FORMAT} {self._catalog} {table.versions} {last}"
