"""The user's database. One that is damaged, or newer than this program, is left as it is."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from huemap_daemon.database import LISTED, Database, connect, listed, migrate, transaction
from huemap_protocol import HuemapError

FILE_NAME = "userdata.sqlite"


class UserDataError(HuemapError):
    pass


class Identity(NamedTuple):
    path: bytes
    fingerprint: bytes | None
    picture: bytes | None
    mtime: int


class Binding(NamedTuple):
    id: int
    path: bytes
    fingerprint: bytes | None
    picture: bytes | None
    mtime: int
    origin: bytes | None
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


def bindings(
    db: Database, path: bytes | None, fingerprint: bytes | None = None, picture: bytes | None = None
) -> list[Binding]:
    """Those that have any of the three."""
    rows = db.execute(
        "SELECT * FROM bindings WHERE path = ? OR fingerprint = ? OR picture = ? ORDER BY id",
        [path, fingerprint, picture],
    )
    return list(map(Binding._make, rows))


def create(db: Database, photo: Identity) -> int:
    query = "INSERT INTO bindings VALUES (NULL, ?, ?, ?, ?, NULL, ?, 0)"
    return db.execute(query, [*photo, time.time_ns()]).lastrowid or 0


def update(db: Database, binding: Binding) -> None:
    db.execute(
        """UPDATE bindings SET (path, fingerprint, picture, mtime, origin, since, gone)
        = (?2, ?3, ?4, ?5, ?6, ?7, ?8) WHERE id = ?1""",
        binding._replace(since=time.time_ns()),
    )


def set_dismissed(db: Database, original: int, copy: int, dismissed: bool) -> None:
    pair = [original, copy]
    db.execute("DELETE FROM dismissals WHERE (original, copy) IN (VALUES (?1, ?2), (?2, ?1))", pair)
    if dismissed:
        db.execute("INSERT INTO dismissals VALUES (?, ?)", pair)


def dismissals(db: Database) -> list[tuple[Binding, Binding]]:
    rows = db.execute(
        """SELECT one.*, other.* FROM dismissals JOIN bindings AS one ON one.id = original
        JOIN bindings AS other ON other.id = copy WHERE NOT one.gone AND NOT other.gone"""
    )
    width = len(Binding._fields)
    return [(Binding(*row[:width]), Binding(*row[width:])) for row in rows]


def keywords_of(db: Database, bound: Iterable[int]) -> list[str]:
    query = f"SELECT DISTINCT keyword FROM keywords WHERE binding IN {LISTED}"
    return [keyword for (keyword,) in db.execute(query, [listed(bound)])]


def add_keywords(db: Database, binding: int, keywords: Iterable[str]) -> None:
    db.executemany("INSERT OR IGNORE INTO keywords VALUES (?, ?)", [(binding, k) for k in keywords])
    _revise(db)


def remove_keywords(db: Database, bound: list[int], keywords: Iterable[str]) -> None:
    db.execute(
        f"DELETE FROM keywords WHERE binding IN {LISTED} AND keyword IN {LISTED}",
        [listed(bound), listed(keywords)],
    )
    db.execute(
        f"""DELETE FROM bindings WHERE id IN {LISTED}
        AND NOT EXISTS (SELECT 1 FROM keywords WHERE binding = bindings.id)
        AND NOT EXISTS (SELECT 1 FROM dismissals WHERE bindings.id IN (original, copy))""",
        [listed(bound)],
    )
    _revise(db)


def _revise(db: Database) -> None:
    db.execute("UPDATE revision SET token = randomblob(8)")
