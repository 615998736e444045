"""Keep the rows in step with the catalog, across restarts and crashes."""

import logging
import shutil
from pathlib import Path

import msgspec

from huemap_daemon.storage.atomic import write_atomically
from huemap_daemon.storage.catalog import connection, counts, photos, pictures
from huemap_daemon.storage.database import Database
from huemap_daemon.storage.index.rows import PhotoRows, PictureRows
from huemap_daemon.storage.index.snapshot import Snapshot, Table

FORMAT = 3
_PHOTOS = "photos"
# Every query scans the rows of deleted pictures too; past this share it pays to copy the rest.
DEAD_SHARE = 0.2

log = logging.getLogger(__name__)


class Checkpoint(msgspec.Struct):
    """The files hold at least the catalog's state at `sequence`; its journal has the rest."""

    format: int
    catalog: str
    schemas: list[int]
    pictures: int
    photos: int
    sequence: int


class Index:
    """The index follows the catalog's journal, and is rebuilt from the catalog if it cannot."""

    def __init__(self, folder: Path, db: Database) -> None:
        self._folder = folder
        self._checkpoint_file = folder / "checkpoint.json"
        self._catalog = connection.fact(db, "identity")
        self._sequence: int = 0
        self._saved: int | None = None
        try:
            self._restore(db)
        except (OSError, ValueError, msgspec.DecodeError) as error:
            log.info("building the index from the catalog: %s", error)
            self._rebuild(db)

    def catch_up(self, db: Database) -> Snapshot:
        changed = pictures.changed_since(db, self._sequence)
        if changed is None or list(pictures.schemas(db)) != list(self._pictures.schemas):
            self._rebuild(db)
        else:
            for rows, ids in zip((self._pictures, self._photos), changed, strict=True):
                rows.copy(db, ids)
            self._sequence = pictures.sequence(db)
        return self._snapshot(db)

    def compact(self, db: Database) -> None:
        for rows in (self._pictures, self._photos):
            if rows.existing < rows.arrays.rows * (1 - DEAD_SHARE):
                self._rebuild(db, only_photos=rows is self._photos)
                return

    def checkpoint(self, db: Database) -> None:
        if self._saved == self._sequence:
            return
        self._pictures.arrays.flush()
        self._photos.arrays.flush()
        counts = self._pictures.arrays.rows, self._photos.arrays.rows
        state = Checkpoint(
            FORMAT, self._catalog, [*self._pictures.schemas], *counts, self._sequence
        )
        write_atomically(self._checkpoint_file, msgspec.json.encode(state))
        self._saved = self._sequence
        pictures.trim_journal(db, self._sequence)

    def _restore(self, db: Database) -> None:
        saved = msgspec.json.decode(self._checkpoint_file.read_bytes(), type=Checkpoint)
        schemas = pictures.schemas(db)
        if (saved.format, saved.catalog, saved.schemas) != (FORMAT, self._catalog, list(schemas)):
            raise ValueError("it was made for another catalog or other features")
        self._pictures = PictureRows(self._folder, schemas, saved.pictures)
        self._photos = PhotoRows(self._folder / _PHOTOS, self._pictures, saved.photos)
        self._sequence = self._saved = saved.sequence
        self.catch_up(db)
        for rows, count in ((self._pictures, pictures.count), (self._photos, photos.count)):
            if not rows.agree_with(db, count(db)):
                raise ValueError("it is damaged")
            rows.arrays.release()

    def _rebuild(self, db: Database, only_photos: bool = False) -> None:
        """Write new files: queries go on reading the old ones, which stay mapped."""
        # No journal reaches back to this, so a rebuild that fails is begun again.
        self._sequence, self._saved = -1, None
        self._checkpoint_file.unlink(missing_ok=True)
        shutil.rmtree(self._folder / _PHOTOS if only_photos else self._folder, ignore_errors=True)
        if not only_photos:
            self._pictures = PictureRows(self._folder, pictures.schemas(db), 0)
            self._pictures.copy(db, pictures.all_ids(db))
            self._pictures.arrays.release()
        self._photos = PhotoRows(self._folder / _PHOTOS, self._pictures, 0)
        self._photos.copy(db, photos.all_ids(db))
        self._sequence = pictures.sequence(db)

    def _snapshot(self, db: Database) -> Snapshot:
        newest, oldest = {}, dict[str, int]()
        for number, schema in self._pictures.schemas.items():
            newest[schema.stage] = number
            oldest.setdefault(schema.stage, number)
        tables = {stage: self._pictures.table(number) for stage, number in newest.items()}
        outgoing = {
            stage: _compatible_with(self._pictures.table(number), tables[stage])
            for stage, number in oldest.items()
            if number != newest[stage]
        }
        arrays = self._pictures.arrays
        return Snapshot(
            arrays["ids"],
            arrays["hash_prefix"],
            arrays["live"].copy(),
            self._photos.columns(),
            tables,
            outgoing,
            self._sequence,
            counts.unfinished_stages(db),
        )


def _compatible_with(old: Table, new: Table) -> Table:
    """Keep the old features wherever they have the shape that the kernels now expect."""
    fitting = {
        name: was
        for name, column in new.columns.items()
        if (was := old.columns.get(name)) is not None
        and (was.dtype, was.shape) == (column.dtype, column.shape)
    }
    return old._replace(columns={**new.columns, **fitting})
