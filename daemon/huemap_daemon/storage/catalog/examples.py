"""Pictures from outside the library, kept so that a page that shows one outlives a restart."""

from typing import NamedTuple

from huemap_daemon.storage.catalog.pictures import hash_of
from huemap_daemon.storage.database import Database

KEPT = 200


class OutsidePicture(NamedTuple):
    """This picture is an example that is not in the library."""

    width: int
    height: int
    preview: bytes


def keep(db: Database, example: OutsidePicture) -> None:
    db.execute("REPLACE INTO examples VALUES (?, ?, ?, ?)", [hash_of(example.preview), *example])
    db.execute("DELETE FROM examples WHERE rowid <= last_insert_rowid() - ?", [KEPT])


def find(db: Database, digest: bytes) -> OutsidePicture | None:
    query = "SELECT width, height, preview FROM examples WHERE hash = ?"
    row = db.execute(query, [digest]).fetchone()
    return OutsidePicture(*row) if row else None


def clear(db: Database) -> None:
    db.execute("DELETE FROM examples")
