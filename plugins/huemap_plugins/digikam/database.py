"""Reading collections and tags from digiKam's SQLite database."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from huemap_protocol import HuemapError, uri_of

# digiKam may be writing.
_BUSY_SECONDS = 10
_WAL_VERSION_AT, _WAL_VERSION = 18, b"\x02"

_TAGGED = """
WITH RECURSIVE paths(id, path) AS (
    SELECT id, name FROM Tags WHERE pid = 0 AND id != 0 AND name != '_Digikam_Internal_Tags_'
    UNION ALL
    SELECT Tags.id, path || '/' || name FROM Tags JOIN paths ON pid = paths.id WHERE Tags.id != 0
)
SELECT albumRoot, relativePath || '/' || Images.name, paths.id, path
FROM ImageTags
JOIN paths ON paths.id = tagid
JOIN Images ON Images.id = imageid AND Images.status = 1
JOIN Albums ON Albums.id = Images.album
"""
_FILES = """
SELECT albumRoot, relativePath || '/' || name
FROM Images JOIN Albums ON Albums.id = album WHERE status = 1
"""
_DATABASE_ID = "SELECT value FROM Settings WHERE keyword = 'databaseUUID'"
# Face detection's "Unknown", "Unconfirmed" and "Ignored" are nobody's keywords.
_PLACEHOLDERS = """
SELECT tagid FROM TagProperties
WHERE property IN ('unknownPerson', 'unconfirmedPerson', 'ignoredPerson')
"""


class Collection(NamedTuple):
    """A collection is one of digiKam's root folders."""

    # It names the database, wherever that is moved or copied to.
    source: str
    label: str
    # A URL whose query names the volume, and the collection's folder on that volume.
    identifier: str
    folder_on_volume: str
    # By the path of each file within the collection, also of those that have none.
    tags: dict[str, list[str]]


def read_collections(database: Path) -> list[Collection]:
    try:
        with closing(sqlite3.connect(_address(database), _BUSY_SECONDS, uri=True)) as db:
            db.text_factory = os.fsdecode
            db.execute("BEGIN")
            return _collections(db)
    except OSError as error:
        raise HuemapError("not-found", f"cannot read {database}: {error.strerror}") from error
    except sqlite3.Error as error:
        cause = "it is not digiKam's main database" if "no such" in str(error) else error
        raise HuemapError("unreadable", f"cannot read {database}: {cause}") from error


def _address(database: Path) -> str:
    """Even to read, SQLite would create a closed WAL database's log beside the photos."""
    with database.open("rb") as file:
        uses_log = os.pread(file.fileno(), 1, _WAL_VERSION_AT) == _WAL_VERSION
    closed = uses_log and not os.path.exists(f"{database.resolve()}-wal")
    return f"{uri_of(database)}?{'immutable=1' if closed else 'mode=ro'}"


def _collections(db: sqlite3.Connection) -> list[Collection]:
    source = ":".join(["digikam", *(value for (value,) in db.execute(_DATABASE_ID))])
    collections = {
        root: Collection(source, label or folder, identifier or "", folder or "/", {})
        for root, label, identifier, folder in db.execute(
            "SELECT id, label, identifier, specificPath FROM AlbumRoots ORDER BY id"
        )
    }
    for root, file in db.execute(_FILES):
        if root in collections:
            collections[root].tags[file.lstrip("/")] = []
    has_properties = db.execute("PRAGMA table_info(TagProperties)").fetchall()
    placeholders = {tag for (tag,) in db.execute(_PLACEHOLDERS)} if has_properties else set()
    for root, file, tag, keyword in db.execute(_TAGGED):
        if root in collections and tag not in placeholders:
            collections[root].tags[file.lstrip("/")].append(keyword)
    return list(collections.values())
