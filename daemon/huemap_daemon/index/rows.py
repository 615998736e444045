"""The index's rows: one a picture, copied from the catalog."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from huemap_daemon.catalog import pictures
from huemap_daemon.database import Database
from huemap_daemon.index.arrays import MappedArrays
from huemap_daemon.index.snapshot import Table, find_rows
from huemap_daemon.layouts import Layout

_CHUNK = 8192
_SAMPLED_ROWS = 256


class Rows:
    """Rows are only appended. That of a deleted picture is zeroed, but for its id."""

    def __init__(self, folder: Path, layouts: Mapping[int, Layout], count: int) -> None:
        self.layouts = layouts
        row_types: dict[str, np.dtype[Any]] = {"ties": np.dtype("u8"), "live": np.dtype("?")}
        row_types |= dict.fromkeys(("earliest", "latest"), np.dtype("i8"))
        for number, layout in layouts.items():
            row_types[f"{number}"] = np.dtype("?")
            row_types |= {f"{number}.{name}": layout.dtype[name] for name in layout.versions}
        self._row_types = row_types
        self.arrays = MappedArrays(folder, {"ids": np.dtype("i8"), **row_types}, count)

    def table(self, layout: int) -> Table:
        versions = self.layouts[layout].versions
        columns = {name: self.arrays[f"{layout}.{name}"] for name in versions}
        return Table(self.layouts[layout].stage, columns, versions, self.arrays[f"{layout}"])

    def copy(self, db: Database, ids: list[int]) -> None:
        """Make the rows of these pictures, in ascending order, what the catalog says."""
        for start in range(0, len(ids), _CHUNK):
            chunk = np.array(ids[start : start + _CHUNK])
            exists, values = self._read(db, chunk)
            arriving = chunk[exists & (find_rows(self.arrays["ids"], chunk) < 0)]
            first_new = self.arrays.rows
            self.arrays.extend(len(arriving))
            self.arrays["ids"][first_new:] = arriving
            rows = find_rows(self.arrays["ids"], chunk)
            for name, value in values.items():
                self.arrays[name][rows[rows >= 0]] = value[rows >= 0]

    def agree_with(self, db: Database) -> bool:
        """Whether a sample of the rows is what the catalog says: a test for damaged files."""
        ids = self.arrays["ids"]
        if not (np.diff(ids, prepend=0) > 0).all():
            return False
        rows = np.arange(0, len(ids), len(ids) // _SAMPLED_ROWS + 1)
        _, values = self._read(db, ids[rows])
        same = all(self.arrays[name][rows].tobytes() == values[name].tobytes() for name in values)
        return same and np.count_nonzero(self.arrays["ties"]) == pictures.count(db)

    def _read(
        self, db: Database, ids: NDArray[np.int64]
    ) -> tuple[NDArray[np.bool_], dict[str, NDArray[Any]]]:
        values = {name: np.zeros(len(ids), kind) for name, kind in self._row_types.items()}
        found = pictures.standings(db, ids.tolist())
        at = find_rows(ids, [picture.id for picture in found])
        values["ties"][at] = np.frombuffer(b"".join(picture.hash[:8] for picture in found), ">u8")
        for name in ("live", "earliest", "latest"):
            values[name][at] = [getattr(picture, name) for picture in found]
        for number, layout in self.layouts.items():
            records = pictures.records(db, number, ids.tolist())
            having = find_rows(ids, list(records))
            unpacked = layout.unpack(list(records.values()))
            values[f"{number}"][having] = True
            for name in layout.versions:
                values[f"{number}.{name}"][having] = unpacked[name]
        return np.isin(np.arange(len(ids)), at), values
