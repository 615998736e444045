"""The index's rows, copied from the catalog: one for each picture, and one for each photo."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from huemap_daemon.storage.catalog import photos, pictures
from huemap_daemon.storage.database import Database
from huemap_daemon.storage.index.arrays import MappedArrays
from huemap_daemon.storage.index.snapshot import Table, find_rows
from huemap_daemon.storage.record_schema import RecordSchema

_CHUNK = 8192
_SAMPLED_ROWS = 256

Ids = NDArray[np.int64]
Values = dict[str, NDArray[Any]]


class MirroredRows(ABC):
    """These rows are only appended, in order of id. A deleted one is zeroed, but for its id."""

    def __init__(self, folder: Path, types: Mapping[str, Any], count: int) -> None:
        self._types = {name: np.dtype(kind) for name, kind in {"exists": "?", **types}.items()}
        folder.mkdir(parents=True, exist_ok=True)
        self.arrays = MappedArrays(folder, {"ids": np.dtype("i8"), **self._types}, count)

    @property
    def existing(self) -> int:
        return int(np.count_nonzero(self.arrays["exists"]))

    def copy(self, db: Database, ids: list[int]) -> None:
        """Make the rows with these ids, which are in ascending order, what the catalog says."""
        for start in range(0, len(ids), _CHUNK):
            chunk = np.array(ids[start : start + _CHUNK])
            values = self._values(db, chunk)
            arriving = chunk[values["exists"] & (find_rows(self.arrays["ids"], chunk) < 0)]
            first_new = self.arrays.rows
            self.arrays.extend(len(arriving))
            self.arrays["ids"][first_new:] = arriving
            rows = find_rows(self.arrays["ids"], chunk)
            for name, value in values.items():
                self.arrays[name][rows[rows >= 0]] = value[rows >= 0]

    def agree_with(self, db: Database, count: int) -> bool:
        """Test for damaged files: compare a sample of the rows with the catalog."""
        ids = self.arrays["ids"]
        if not (np.diff(ids, prepend=0) > 0).all() or self.existing != count:
            return False
        rows = np.arange(0, len(ids), len(ids) // _SAMPLED_ROWS + 1)
        values = self._values(db, ids[rows])
        return all(self.arrays[name][rows].tobytes() == values[name].tobytes() for name in values)

    def _values(self, db: Database, ids: Ids) -> Values:
        values = {name: np.zeros(len(ids), kind) for name, kind in self._types.items()}
        self._fill(db, ids, values)
        return values

    @abstractmethod
    def _fill(self, db: Database, ids: Ids, values: Values) -> None: ...


class PictureRows(MirroredRows):
    """A picture's row holds its features, under each schema that the catalog has records of."""

    def __init__(self, folder: Path, schemas: Mapping[int, RecordSchema], count: int) -> None:
        self.schemas = schemas
        types: dict[str, Any] = {"hash_prefix": "u8", "live": "?"}
        for number, schema in schemas.items():
            types[f"{number}"] = "?"
            types |= {f"{number}.{name}": schema.dtype[name] for name in schema.versions}
        super().__init__(folder, types, count)

    def table(self, number: int) -> Table:
        schema = self.schemas[number]
        columns = {name: self.arrays[f"{number}.{name}"] for name in schema.versions}
        return Table(schema.stage, columns, schema.versions, self.arrays[f"{number}"])

    def _fill(self, db: Database, ids: Ids, values: Values) -> None:
        found = pictures.hashes_and_liveness(db, ids.tolist())
        at = find_rows(ids, [picture for picture, _, _ in found])
        values["exists"][at], values["live"][at] = True, [live for _, _, live in found]
        values["hash_prefix"][at] = np.frombuffer(b"".join(h[:8] for _, h, _ in found), ">u8")
        for number, schema in self.schemas.items():
            records = pictures.records(db, number, ids.tolist())
            having, unpacked = find_rows(ids, list(records)), schema.unpack(list(records.values()))
            values[f"{number}"][having] = True
            for name in schema.versions:
                values[f"{number}.{name}"][having] = unpacked[name]


class PhotoRows(MirroredRows):
    """A photo's row holds what filters read, and the rows of its picture and of a RAW's JPEG."""

    def __init__(self, folder: Path, picture_rows: PictureRows, count: int) -> None:
        self._picture_rows = picture_rows
        types = {name: kind for name, (_, kind) in photos.FILTER_COLUMNS.items()}
        super().__init__(folder, {"picture_row": "i4", "partner_row": "i4", **types}, count)

    def columns(self) -> Values:
        return {name: self.arrays[name] for name in ("ids", *self._types)}

    def copy(self, db: Database, ids: list[int]) -> None:
        super().copy(db, ids)
        # A RAW's JPEG may have got its row only after the RAW did.
        super().copy(db, photos.paired_raws_among(db, ids))

    def _fill(self, db: Database, ids: Ids, values: Values) -> None:
        found = np.array(photos.filter_values(db, ids.tolist()), np.int64)
        own, picture, partner, *columns = found.reshape(-1, 3 + len(photos.FILTER_COLUMNS)).T
        at = find_rows(ids, own)
        values["exists"][at], values["picture_row"][:], values["partner_row"][:] = True, -1, -1
        values["picture_row"][at] = find_rows(self._picture_rows.arrays["ids"], picture)
        values["partner_row"][at] = find_rows(self.arrays["ids"], partner)
        for name, column in zip(photos.FILTER_COLUMNS, columns, strict=True):
            values[name][at] = column
