"""Keep the rows in step with the catalog, across restarts and crashes."""

import logging
import shutil
from pathlib import Path

import msgspec
import numpy as np

from huemap_daemon.atomic import write_atomically
from huemap_daemon.catalog import pictures, storage, tallies
from huemap_daemon.database import Database
from huemap_daemon.index.rows import Rows
from huemap_daemon.index.snapshot import Snapshot, Table

FORMAT = 1
# Every query scans the rows of deleted pictures too; past this share it pays to copy the rest.
DEAD_SHARE = 0.2

log = logging.getLogger(__name__)


class Checkpoint(msgspec.Struct):
    """The files hold at least the catalog's state at `sequence`; its journal has the rest."""

    format: int
    catalog: str
    layouts: list[int]
    rows: int
    sequence: int


class Index:
    def __init__(self, folder: Path, db: Database) -> None:
        self._folder = folder
        self._checkpoint_file = folder / "checkpoint.json"
        self._catalog = storage.fact(db, "identity")
        self._sequence: int = 0
        self._saved: int | None = None
        try:
            self._restore(db)
        except (OSError, ValueError, msgspec.DecodeError) as error:
            log.info("building the index from the catalog: %s", error)
            self._rebuild(db)

    def catch_up(self, db: Database) -> Snapshot:
        changed = pictures.changed_since(db, self._sequence)
        if changed is None or list(pictures.layouts(db)) != list(self._rows.layouts):
            self._rebuild(db)
        else:
            self._rows.copy(db, changed)
            self._sequence = pictures.sequence(db)
        return self._snapshot(db)

    def compact(self, db: Database) -> None:
        ties = self._rows.arrays["ties"]
        if np.count_nonzero(ties) < len(ties) * (1 - DEAD_SHARE):
            self._rebuild(db)

    def checkpoint(self, db: Database) -> None:
        if self._saved == self._sequence:
            return
        self._rows.arrays.flush()
        state = Checkpoint(
            FORMAT, self._catalog, list(self._rows.layouts), self._rows.arrays.rows, self._sequence
        )
        write_atomically(self._checkpoint_file, msgspec.json.encode(state))
        self._saved = self._sequence
        pictures.trim_journal(db, self._sequence)

    def _restore(self, db: Database) -> None:
        saved = msgspec.json.decode(self._checkpoint_file.read_bytes(), type=Checkpoint)
        layouts = pictures.layouts(db)
        if (saved.format, saved.catalog, saved.layouts) != (FORMAT, self._catalog, list(layouts)):
            raise ValueError("it was made for another catalog or other features")
        self._rows = Rows(self._folder, layouts, saved.rows)
        self._sequence = self._saved = saved.sequence
        self.catch_up(db)
        if not self._rows.agree_with(db):
            raise ValueError("it is damaged")
        self._rows.arrays.release()

    def _rebuild(self, db: Database) -> None:
        """Into new files: queries go on reading the old ones, which stay mapped."""
        # No journal reaches back to this, so a rebuild that fails is begun again.
        self._sequence, self._saved = -1, None
        self._checkpoint_file.unlink(missing_ok=True)
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir()
        self._rows = Rows(self._folder, pictures.layouts(db), 0)
        self._rows.copy(db, pictures.all_ids(db))
        self._rows.arrays.release()
        self._sequence = pictures.sequence(db)

    def _snapshot(self, db: Database) -> Snapshot:
        newest, oldest = {}, dict[str, int]()
        for number, layout in self._rows.layouts.items():
            newest[layout.stage] = number
            oldest.setdefault(layout.stage, number)
        tables = {stage: self._rows.table(number) for stage, number in newest.items()}
        outgoing = {
            stage: _standing_in(self._rows.table(number), tables[stage])
            for stage, number in oldest.items()
            if number != newest[stage]
        }
        arrays = self._rows.arrays
        return Snapshot(
            arrays["ids"],
            arrays["ties"],
            arrays["live"].copy(),
            arrays["earliest"],
            arrays["latest"],
            tables,
            outgoing,
            self._sequence,
            tallies.unfinished_stages(db),
        )


def _standing_in(old: Table, new: Table) -> Table:
    """The old features, wherever they have the shape that the kernels now expect."""
    fitting = {
        name: was
        for name, column in new.columns.items()
        if (was := old.columns.get(name)) is not None
        and (was.dtype, was.shape) == (column.dtype, column.shape)
    }
    return old._replace(columns={**new.columns, **fitting})
