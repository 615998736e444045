"""Arrays that are derived from the index's first rows, and hold only while those stay the same."""

import shutil
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from huemap_daemon import array_folders
from huemap_daemon.array_folders import Arrays
from huemap_daemon.index.snapshot import Snapshot, Table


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
        with self._lock:
            if self._held is None:
                self._held = array_folders.mapped(self._folder) or {}
            arrays = dict(self._held)
        if (basis := arrays.pop("basis", None)) is None:
            return None
        filed = self._kind(**arrays)
        return filed if basis.item() == self._basis(snapshot, table, filed.rows) else None

    def replace(self, snapshot: Snapshot, table: Table, filed: Filed) -> None:
        basis = np.array([self._basis(snapshot, table, filed.rows)])
        held = array_folders.saved(self._folder, {"basis": basis, **filed._asdict()})
        with self._lock:
            self._held = held

    def discard(self) -> None:
        with self._lock:
            self._held = {}
        shutil.rmtree(self._folder, ignore_errors=True)

    def _basis(self, snapshot: Snapshot, table: Table, rows: int) -> str:
        return f"{self._catalog} {table.versions} {snapshot.ids[rows - 1 : rows].tolist()}"
