"""Photos as the scan sees them: files that arrive, change, move and vanish."""

import os
import time
from collections.abc import Iterable
from typing import NamedTuple

from huemap_core.imaging import RAW_SUFFIXES
from huemap_daemon.catalog import keywords, pairs
from huemap_daemon.catalog.states import PENDING, State
from huemap_daemon.database import LISTED, Database, listed
from huemap_daemon.fingerprint import Stat

# Enough to get past a few copies that are still in place, without going through thousands.
_TWINS_TRIED = 4
_READING = "reason, fingerprint, picture, width, height, taken, format, quality, from_camera"
_SETTLED_STATE = f"CASE WHEN {PENDING} THEN {State.POSTPONED} ELSE state END"
_RESUMED_STATE = f"""CASE WHEN state != {State.POSTPONED} THEN state
    WHEN picture NOT NULL AND fingerprint NOT NULL THEN {State.GLIMPSED} ELSE {State.NEW} END"""


class Known(NamedTuple):
    id: int
    stat: Stat
    sidecars: bytes
    postponed: bool


class Twin(NamedTuple):
    """A photo with the time and fingerprint of a new file. It has no folder if it has vanished."""

    id: int
    name: bytes
    folder: bytes | None
    volume: str | None


def in_folder(db: Database, folder: int, names: Iterable[bytes] | None) -> dict[bytes, Known]:
    query = "SELECT name, id, size, mtime, ctime, sidecars, state FROM photos WHERE folder = ?"
    if names is None:
        rows = db.execute(query, [folder]).fetchall()
    else:
        rows = [row for n in names for row in db.execute(f"{query} AND name = ?", [folder, n])]
    return {
        name: Known(photo, (size, mtime, ctime), sidecars, state == State.POSTPONED)
        for name, photo, size, mtime, ctime, sidecars, state in rows
    }


def may_have_twin(db: Database, stat: Stat) -> bool:
    query = "SELECT 1 FROM photos WHERE size = ? AND mtime = ? AND fingerprint NOT NULL"
    return db.execute(query, stat[:2]).fetchone() is not None


def twins(db: Database, stat: Stat, fingerprint: bytes) -> list[Twin]:
    """Vanished ones first."""
    rows = db.execute(
        """SELECT photos.id, name, path, volume FROM photos LEFT JOIN folders ON folders.id = folder
        WHERE fingerprint = ? AND mtime = ? ORDER BY folder LIMIT ?""",
        [fingerprint, stat[1], _TWINS_TRIED],
    )
    return [Twin(*row) for row in rows]


def arrive(db: Database, folder: int, name: bytes, stat: Stat, sidecars: bytes) -> int:
    """Note a new or changed file. A changed one shows its old picture until it is read.

    A change of the inode alone is most likely a chmod, but may hide an edit that kept the time.
    """
    seconds = stat[1] // 10**9
    wall_clock = seconds + time.localtime(seconds).tm_gmtoff
    is_raw = os.path.splitext(name)[1].lower() in RAW_SUFFIXES
    inode_alone = "size = ?3 AND mtime = ?4 AND fingerprint NOT NULL"
    (photo,) = db.execute(
        f"""INSERT INTO photos (folder, name, size, mtime, ctime, modified, stem, raw, state)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, {State.NEW})
        ON CONFLICT DO UPDATE SET (size, mtime, ctime, modified, reason) = (?3, ?4, ?5, ?6, NULL),
            state = iif({inode_alone}, {State.GLIMPSED}, {State.NEW}),
            fingerprint = iif({inode_alone}, fingerprint, NULL)
        RETURNING id""",
        [folder, name, *stat, wall_clock, pairs.stem_of(name), is_raw],
    ).fetchone()
    set_sidecars(db, photo, sidecars)
    return int(photo)


def set_sidecars(db: Database, photo: int, sidecars: bytes) -> None:
    db.execute(
        "UPDATE photos SET sidecars = ?1, sidecars_due = 1 WHERE id = ?2 AND sidecars != ?1",
        [sidecars, photo],
    )


def inherit(db: Database, photo: int, twin: int) -> None:
    """Take over what was read from the same content."""
    db.execute(
        f"""UPDATE photos SET (state, {_READING})
            = (SELECT {_RESUMED_STATE}, {_READING} FROM photos WHERE id = ?2)
        WHERE id = ?1 AND EXISTS (SELECT 1 FROM photos WHERE id = ?2)""",
        [photo, twin],
    )
    keywords.copy_embedded(db, twin, photo)


def keep_old_content(db: Database, photo: int) -> None:
    """Before a path gets new content, let the old content vanish: it may have moved."""
    columns = f"name, size, mtime, ctime, modified, stem, raw, {_READING}"
    added = db.execute(
        f"""INSERT INTO photos (state, {columns}) SELECT {_SETTLED_STATE}, {columns}
        FROM photos WHERE id = ? AND fingerprint NOT NULL RETURNING id""",
        [photo],
    )
    for (vanished,) in added.fetchall():
        keywords.copy_embedded(db, photo, vanished)


def vanish(db: Database, photos: Iterable[int]) -> None:
    db.execute(
        f"""UPDATE photos SET folder = NULL, state = {_SETTLED_STATE}, sidecars_due = 0
        WHERE id IN {LISTED}""",
        [listed(photos)],
    )


def drop_replaced(db: Database, photo: int) -> None:
    """Forget the photo's own self on the disk that was at its path before."""
    replaced = db.execute(
        """SELECT old.id FROM photos AS new JOIN folders AS here ON here.id = new.folder
        JOIN folders AS there ON there.path = here.path AND there.id != here.id
        JOIN photos AS old ON old.folder = there.id AND old.name = new.name
        WHERE new.id = ? AND old.fingerprint = new.fingerprint""",
        [photo],
    )
    vanish(db, [old for (old,) in replaced.fetchall()])


def resume(db: Database, photos: Iterable[int]) -> None:
    db.execute(
        f"""UPDATE photos SET state = {_RESUMED_STATE}, reason = NULL
        WHERE id IN {LISTED} AND state = {State.POSTPONED}""",
        [listed(photos)],
    )


def any_vanished(db: Database) -> bool:
    return db.execute("SELECT 1 FROM photos WHERE folder IS NULL").fetchone() is not None


def has_vanished(db: Database, fingerprint: bytes | None) -> bool:
    query = "SELECT 1 FROM photos WHERE fingerprint = ? AND +folder IS NULL"
    return db.execute(query, [fingerprint]).fetchone() is not None


def purge_vanished(db: Database) -> set[bytes]:
    """Returns their fingerprints."""
    db.execute(
        "DELETE FROM folders WHERE NOT EXISTS (SELECT 1 FROM photos WHERE folder = folders.id)"
    )
    purged = db.execute("DELETE FROM photos WHERE folder IS NULL RETURNING fingerprint")
    return {fingerprint for (fingerprint,) in purged.fetchall() if fingerprint}
