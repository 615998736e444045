"""The catalog's file: connections, named facts, and giving space back."""

from pathlib import Path
from typing import Any

from huemap_daemon.storage.database import Database, connect, migrate

FILE_NAME = "catalog.sqlite"


def open_writer(cache: Path) -> Database:
    db = connect(cache / FILE_NAME)
    db.executescript(
        """
        PRAGMA auto_vacuum = INCREMENTAL;
        PRAGMA journal_mode = WAL;
        -- A power cut may lose the last commits, which the next scan makes again.
        PRAGMA synchronous = NORMAL;
        -- Each checkpoint waits for the disk, and previews fill the default 4 MB in no time.
        PRAGMA wal_autocheckpoint = 16384;
        PRAGMA cache_size = -32768;
        PRAGMA foreign_keys = ON;
        -- A deleted photo's preview must not linger in a free page.
        PRAGMA secure_delete = ON;
        PRAGMA temp_store = MEMORY;
        """
    )
    migrate(db, Path(__file__).with_name("migrations"))
    return db


def open_reader(cache: Path) -> Database:
    db = connect(f"{(cache / FILE_NAME).as_uri()}?mode=ro")
    db.execute("PRAGMA temp_store = MEMORY")
    return db


def fact(db: Database, name: str) -> Any:
    row = db.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
    return row[0] if row else None


def set_fact(db: Database, name: str, value: str | int | None) -> None:
    db.execute("REPLACE INTO facts VALUES (?, ?)", [name, value])


def shrink(db: Database) -> None:
    """Give free pages back to the disk, and empty the write-ahead log of what was deleted."""
    db.executescript(
        "PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA shrink_memory;"
    )
