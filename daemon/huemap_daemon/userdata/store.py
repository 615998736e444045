"""The user's database. One that is damaged, or newer than this program, is left as it is."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from huemap_daemon.database import Database, connect, migrate, transaction
from huemap_protocol import HuemapError

FILE_NAME = "userdata.sqlite"


class UserDataError(HuemapError):
    pass


class Binding(NamedTuple):
    id: int
    path: bytes
    fingerprint: bytes | None
    mtime: int
    since: int
    gone: bool


class Store:
    def __init__(self, data: Path) -> None:
        self.path = data / FILE_NAME
        self._checked = False
        self.problem: str | None = None

    @contextmanager
    def open(self) -> Iterator[Database]:
        """One transaction, on the disk when the block ends.

        The file is opened each time, so that one restored from a backup counts at once. Keep the
        catalog's statements out of the block, or their errors would be laid at this file's door.
        """
        try:
            with closing(connect(self.path)) as db:
                if not self._checked and db.execute("PRAGMA quick_check").fetchall() != [("ok",)]:
                    raise sqlite3.DatabaseError("it is damaged")
                self._checked = True
                db.executescript("PRAGMA synchronous = EXTRA; PRAGMA foreign_keys = ON;")
                migrate(db, Path(__file__).with_name("migrations"))
                with transaction(db):
                    yield db
        except sqlite3.DatabaseError as error:
            self._checked = False
            self.problem = f"cannot use your data in {self.path}: {error}"
            raise UserDataError("storage", self.problem) from error
        self.problem = None


def revision(db: Database) -> str:
    return str(db.execute("SELECT hex(token) FROM revision").fetchone()[0])


def bindings(db: Database, path: bytes | None, fingerprint: bytes | None) -> list[Binding]:
    rows = db.execute(
        "SELECT * FROM bindings WHERE path = ? OR fingerprint = ? ORDER BY id", [path, fingerprint]
    )
    return [Binding(*row) for row in rows]


def bind(
    db: Database, binding: int | None, path: bytes, fingerprint: bytes | None, mtime: int
) -> int:
    """Make a binding, or point one at a photo."""
    (bound,) = db.execute(
        """INSERT INTO bindings VALUES (?1, ?2, ?3, ?4, ?5, 0) ON CONFLICT DO UPDATE
        SET (path, fingerprint, mtime, since, gone) = (?2, ?3, ?4, ?5, 0) RETURNING id""",
        [binding, path, fingerprint, mtime, time.time_ns()],
    ).fetchone()
    return int(bound)


def binding_at(db: Database, path: bytes, fingerprint: bytes | None, mtime: int) -> int:
    """The binding of the photo that is at the path now; a new one if it has none."""
    known = next((binding.id for binding in bindings(db, path, None) if not binding.gone), None)
    return bind(db, known, path, fingerprint, mtime)


def set_dismissed(db: Database, original: int, copy: int, dismissed: bool) -> None:
    pair = [original, copy]
    db.execute("DELETE FROM dismissals WHERE (original, copy) IN (VALUES (?1, ?2), (?2, ?1))", pair)
    if dismissed:
        db.execute("INSERT INTO dismissals VALUES (?, ?)", pair)


def dismissed_paths(db: Database) -> list[tuple[bytes, bytes]]:
    return db.execute(
        """SELECT one.path, other.path FROM dismissals JOIN bindings AS one ON one.id = original
        JOIN bindings AS other ON other.id = copy WHERE NOT one.gone AND NOT other.gone"""
    ).fetchall()


def mark_gone(db: Database, binding: int) -> None:
    db.execute("UPDATE bindings SET gone = 1 WHERE id = ?", [binding])


def keywords_at(db: Database, path: bytes) -> list[str]:
    rows = db.execute(
        """SELECT DISTINCT keyword FROM bindings JOIN keywords ON binding = id
        WHERE path = ? AND NOT gone""",
        [path],
    )
    return [keyword for (keyword,) in rows]


def add_keywords(db: Database, binding: int, keywords: Iterable[str]) -> None:
    db.executemany("INSERT OR IGNORE INTO keywords VALUES (?, ?)", [(binding, k) for k in keywords])
    _revise(db)


def remove_keywords(db: Database, path: bytes, keywords: Iterable[str]) -> None:
    here = "SELECT id FROM bindings WHERE path = ? AND NOT gone"
    db.executemany(
        f"DELETE FROM keywords WHERE binding IN ({here}) AND keyword = ?",
        [(path, keyword) for keyword in keywords],
    )
    db.execute(
        """DELETE FROM bindings WHERE path = ?
        AND NOT EXISTS (SELECT 1 FROM keywords WHERE binding = bindings.id)
        AND NOT EXISTS (SELECT 1 FROM dismissals WHERE bindings.id IN (original, copy))""",
        [path],
    )
    _revise(db)


def _revise(db: Database) -> None:
    db.execute("UPDATE revision SET token = randomblob(8)")
