"""Arrays that are derived from the index: the prefilter, the visual words and the maps."""

import json
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from huemap_daemon.storage import array_folders
from huemap_daemon.storage.array_folders import Arrays
from huemap_daemon.storage.index import Snapshot, Table

FORMAT = 2


class _CoversRows(Protocol):
    @property
    def rows(self) -> int: ...


Value = TypeVar("Value", bound=_CoversRows)


@dataclass(frozen=True)
class Derived(Generic[Value]):
    """This is a value that stands for the index's first rows, with what it was derived from."""

    value: Value
    ids: NDArray[np.int64]
    catalog: str
    versions: Mapping[str, int]
    # So many of those rows had a picture that was not deleted.
    pictures: int


class DerivedArrays(Generic[Value]):
    """This keeps one derived value in a folder, and knows when it no longer fits the index."""

    def __init__(
        self,
        folder: Path,
        catalog: str,
        to_arrays: Callable[[Value], Arrays],
        from_arrays: Callable[[Arrays], Value],
    ) -> None:
        self._folder = folder
        self._catalog = catalog
        self._to_arrays, self._from_arrays = to_arrays, from_arrays
        self._held: list[Derived[Value] | None] = []
        self._loading, self._building = threading.Lock(), threading.Lock()

    @classmethod
    def of_named_tuple(cls, kind: type[Value], folder: Path, catalog: str) -> Self:
        made: Any = kind
        return cls(folder, catalog, made._asdict, lambda a: made._make(a[f] for f in made._fields))

    def latest(self) -> Derived[Value] | None:
        """Return what was last held or saved, whichever rows it was derived from."""
        with self._loading:
            self._held = self._held or [self._load()]
            return self._held[0]

    def current(self, snapshot: Snapshot, table: Table) -> Value | None:
        """Return the value if it was derived from this table's rows. Later rows are not in it."""
        held = self.latest()
        if held is None or (held.catalog, held.versions) != (self._catalog, table.versions):
            return None
        # Ids only rise, so the last one is still in its row only if no row before it was dropped.
        last = slice(len(held.ids) - 1, len(held.ids))
        return held.value if np.array_equal(held.ids[last], snapshot.ids[last]) else None

    def hold(self, snapshot: Snapshot, table: Table, value: Value) -> None:
        """Make it the value from now on, in memory only."""
        with self._loading:
            self._held = [self._describe(snapshot, table, value)]

    def save(self, snapshot: Snapshot, table: Table, value: Value) -> Value:
        """Write a value to the folder, and return it as mapped from there."""
        about = self._describe(snapshot, table, value)
        source = json.dumps([FORMAT, about.catalog, about.versions, about.pictures])
        arrays = {**self._to_arrays(value), "ids": about.ids, "source": np.array([source])}
        return self._from_arrays(array_folders.saved(self._folder, arrays))

    def rebuild_if_stale(
        self,
        snapshot: Snapshot,
        table: Table,
        build: Callable[[], Value],
        is_outgrown: Callable[[Value | None], bool],
        max_deleted_fraction: float,
    ) -> None:
        """Build anew if too many rows have come, or if too many of its pictures are deleted."""
        with self._building:
            value, held = self.current(snapshot, table), self.latest()
            if value is None or held is None:
                self.discard()
                is_stale = is_outgrown(None)
            else:
                left = self._describe(snapshot, table, value).pictures
                is_stale = is_outgrown(value) or left < held.pictures * (1 - max_deleted_fraction)
            if is_stale:
                # The rows are counted before the build, as more may be deleted meanwhile.
                snapshot = replace(snapshot, hash_prefix=snapshot.hash_prefix.copy())
                self.hold(snapshot, table, self.save(snapshot, table, build()))

    def discard(self) -> None:
        with self._loading:
            self._held = [None]
        array_folders.delete(self._folder)

    def _describe(self, snapshot: Snapshot, table: Table, value: Value) -> Derived[Value]:
        pictures = int(np.count_nonzero(snapshot.hash_prefix[: value.rows]))
        return Derived(value, snapshot.ids[: value.rows], self._catalog, table.versions, pictures)

    def _load(self) -> Derived[Value] | None:
        arrays = array_folders.mapped(self._folder) or {}
        # Whatever another version has saved is simply made again.
        with suppress(KeyError, ValueError):
            saved_format, *source = json.loads(arrays["source"].item())
            if saved_format == FORMAT:
                return Derived(self._from_arrays(arrays), arrays["ids"], *source)
        return None
