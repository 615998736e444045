"""Pictures from outside the library, kept so that a page that shows one outlives a restart."""

from typing import NamedTuple

from huemap_daemon.storage.catalog.pictures import hash_of
from huemap_daemon.storage.database import Database

KEPT = 200
# Of the latest few that were pasted or dropped, the whole file is kept, if it is no larger.
KEPT_WHOLE, LARGEST_CONTENT = 5, 30 << 20


class OutsidePicture(NamedTuple):
    """This picture is an example that is not in the library."""

    width: int
    height: int
    preview: bytes
    path: bytes | None
    fingerprint: bytes | None
    content: bytes | None


def keep(db: Database, example: OutsidePicture) -> None:
    if len(example.content or b"") > LARGEST_CONTENT:
        example = example._replace(content=None)
    values = [hash_of(example.preview), *example]
    db.execute("REPLACE INTO examples VALUES (?, ?, ?, ?, ?, ?, ?)", values)
    db.execute("DELETE FROM examples WHERE rowid <= last_insert_rowid() - ?", [KEPT])
    db.execute(
        """UPDATE examples SET content = NULL WHERE rowid IN (
            SELECT rowid FROM examples WHERE content NOT NULL ORDER BY rowid DESC LIMIT -1 OFFSET ?
        )""",
        [KEPT_WHOLE],
    )


def find(db: Database, digest: bytes) -> OutsidePicture | None:
    query = f"SELECT {', '.join(OutsidePicture._fields)} FROM examples WHERE hash = ?"
    row = db.execute(query, [digest]).fetchone()
    return OutsidePicture(*row) if row else None


def clear(db: Database) -> None:
    db.execute("DELETE FROM examples")
