"""The user's database. One that is damaged, or newer than this program, is left as it is."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from huemap_daemon.storage.database import (
    LISTED,
    Database,
    cause_of,
    connect,
    listed,
    migrate,
    transaction,
)
from huemap_protocol import HuemapError

FILE_NAME = "userdata.sqlite"
# The source of the keywords that the user gave in Huemap.
OWN = ""


class UserDataError(HuemapError):
    """The user's database cannot be used, and is left as it is."""


class Identity(NamedTuple):
    """An identity is all that a photo can be recognised by."""

    path: bytes
    fingerprint: bytes | None
    picture: bytes | None
    mtime: int
    file_id: bytes


class Origin(NamedTuple):
    """A binding had this file before it was lent, and goes back to it if it returns."""

    path: bytes | None
    fingerprint: bytes | None
    file_id: bytes


class Binding(NamedTuple):
    """A binding is the photo that some of the user's entries belong to, as last seen."""

    id: int
    path: bytes
    fingerprint: bytes | None
    picture: bytes | None
    mtime: int
    since: int
    gone: bool
    file_id: bytes
    origins: tuple[Origin, ...]


class Store:
    """The store opens the user's database, and remembers why it last could not."""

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
            self.problem = (
                f"cannot use your data in {self.path}: {cause_of(error, self.path.parent)}"
            )
            raise UserDataError("storage", self.problem) from error
        self.problem = None


def revision(db: Database) -> str:
    return str(db.execute("SELECT hex(token) FROM revision").fetchone()[0])


def bindings(
    db: Database,
    path: bytes | None,
    fingerprint: bytes | None = None,
    picture: bytes | None = None,
    file_id: bytes | None = None,
) -> list[Binding]:
    """Return the bindings that have any of these, or that await a file with this path or id."""
    where = """path = ?1 OR fingerprint = ?2 OR picture = ?3 OR file_id = ?4
        OR id IN (SELECT binding FROM origins WHERE path = ?1 OR file_id = ?4)"""
    return _select(db, where, [path, fingerprint, picture, file_id or None])


def bindings_at(db: Database, path: bytes) -> list[Binding]:
    return _select(db, "path = ? AND NOT gone", [path])


def in_use(db: Database) -> list[Binding]:
    """Return the bindings of present photos that hold a keyword or a mark."""
    where = """NOT gone AND id IN (SELECT binding FROM keywords
        UNION SELECT original FROM dismissals UNION SELECT copy FROM dismissals)"""
    return _select(db, where, [])


def _select(db: Database, where: str, values: list[bytes | None]) -> list[Binding]:
    query = "SELECT path, fingerprint, file_id FROM origins WHERE binding = ? ORDER BY rowid"
    return [
        Binding._make([*row, tuple(map(Origin._make, db.execute(query, row[:1])))])
        for row in db.execute(f"SELECT * FROM bindings WHERE {where} ORDER BY +id", values)
    ]


def create(db: Database, photo: Identity) -> int:
    query = f"INSERT INTO bindings ({', '.join(Identity._fields)}, since) VALUES (?, ?, ?, ?, ?, ?)"
    return db.execute(query, [*photo, time.time_ns()]).lastrowid or 0


def update(db: Database, binding: Binding) -> None:
    columns = ", ".join(f"{field} = :{field}" for field in Binding._fields[1:-1])
    values = binding._replace(since=time.time_ns())._asdict()
    db.execute(f"UPDATE bindings SET {columns} WHERE id = :id", values)
    db.execute("DELETE FROM origins WHERE binding = ?", [binding.id])
    origins = [(binding.id, *origin) for origin in binding.origins]
    db.executemany("INSERT INTO origins VALUES (?, ?, ?, ?)", origins)


def dismiss(db: Database, original: int, copy: int) -> None:
    db.execute("INSERT INTO dismissals VALUES (?, ?)", [original, copy])


def undo_dismissals(db: Database, one: list[int], other: list[int]) -> None:
    """Forget the marks between two photos, each given as all its bindings."""
    query = f"DELETE FROM dismissals WHERE original IN {LISTED} AND copy IN {LISTED}"
    db.executemany(query, [(listed(one), listed(other)), (listed(other), listed(one))])


def dismissals(db: Database) -> list[tuple[Binding, Binding]]:
    where = "NOT gone AND id IN (SELECT original FROM dismissals UNION SELECT copy FROM dismissals)"
    bound = {binding.id: binding for binding in _select(db, where, [])}
    pairs = db.execute("SELECT original, copy FROM dismissals")
    return [(bound[one], bound[other]) for one, other in pairs if one in bound and other in bound]


def keywords_of(db: Database, bound: Iterable[int]) -> list[str]:
    query = f"SELECT DISTINCT keyword FROM keywords WHERE binding IN {LISTED}"
    return [keyword for (keyword,) in db.execute(query, [listed(bound)])]


def add_keywords(db: Database, binding: int, keywords: Iterable[str], source: str = OWN) -> None:
    """A keyword that the photo has in another letter case keeps that spelling."""
    spellings = {word.casefold(): word for word in keywords_of(db, [binding])}
    rows = [(binding, source, spellings.setdefault(word.casefold(), word)) for word in keywords]
    db.executemany("INSERT OR IGNORE INTO keywords VALUES (?, ?, ?)", rows)
    _revise(db)


def remove_keywords(db: Database, bound: list[int], keywords: Iterable[str]) -> None:
    db.execute(
        f"DELETE FROM keywords WHERE binding IN {LISTED} AND keyword IN {LISTED}",
        [listed(bound), listed(keywords)],
    )
    drop_unused(db, bound)
    _revise(db)


def has_source(db: Database, path: bytes, source: str) -> bool:
    query = "SELECT 1 FROM bindings JOIN keywords ON binding = id WHERE path = ? AND source = ?"
    return db.execute(query, [path, source]).fetchone() is not None


def remove_source(db: Database, bound: list[int], source: str) -> None:
    query = f"DELETE FROM keywords WHERE binding IN {LISTED} AND source = ?"
    db.execute(query, [listed(bound), source])
    _revise(db)


def drop_unused(db: Database, bound: list[int]) -> None:
    db.execute(
        f"""DELETE FROM bindings WHERE id IN {LISTED}
        AND NOT EXISTS (SELECT 1 FROM keywords WHERE binding = bindings.id)
        AND NOT EXISTS (SELECT 1 FROM dismissals WHERE bindings.id IN (original, copy))""",
        [listed(bound)],
    )


def _revise(db: Database) -> None:
    db.execute("UPDATE revision SET token = randomblob(8)")
