"""What the catalog and the user's database share: numbered migrations and transactions."""

import json
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

Database = sqlite3.Connection

# Bind `listed(ids)` to it: one statement serves a list of any length.
LISTED = "(SELECT value FROM json_each(?))"

_NEARLY_FULL_BYTES = 1 << 20


class UnusableError(sqlite3.DatabaseError):
    """SQLite can read the file, but what it holds makes no sense to this program."""


def connect(target: Path | str) -> Database:
    return sqlite3.connect(target, isolation_level=None, check_same_thread=False, uri=True)


def migrate(db: Database, folder: Path) -> None:
    """Run those of the folder's `NNN-name.sql` scripts that the database has not seen."""
    scripts = sorted(folder.glob("*.sql"))
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > len(scripts):
        raise UnusableError("it was written by a newer Huemap")
    for number, script in enumerate(scripts[version:], version + 1):
        db.executescript(f"BEGIN; {script.read_text()} PRAGMA user_version = {number}; COMMIT;")


@contextmanager
def transaction(db: Database) -> Iterator[Database]:
    db.execute("BEGIN")
    try:
        yield db
        db.commit()
    finally:
        db.rollback()


def listed(values: Iterable[int] | Iterable[str]) -> str:
    return json.dumps(list(values))


def cause_of(error: Exception, folder: Path) -> str:
    """Say why a file in the folder cannot be used. SQLite may call a full disk an I/O error."""
    is_refused = isinstance(error, OSError | sqlite3.OperationalError)
    if is_refused and folder.exists() and shutil.disk_usage(folder).free < _NEARLY_FULL_BYTES:
        return "the disk is full"
    return getattr(error, "strerror", None) or str(error)


def is_damage(error: BaseException) -> bool:
    """Return whether the file itself is at fault, and not a full disk or the statement."""
    primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return isinstance(error, UnusableError) or primary_code in (
        sqlite3.SQLITE_CORRUPT,
        sqlite3.SQLITE_NOTADB,
    )
