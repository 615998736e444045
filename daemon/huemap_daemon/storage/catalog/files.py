"""Photos as the scan sees them: files that arrive, change, move and vanish."""

import os
import time
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from huemap_core.imaging import RAW_SUFFIXES, VIDEO_SUFFIXES
from huemap_core.imaging.dates import date_in_name
from huemap_daemon.storage import file_ids, sidecars
from huemap_daemon.storage.catalog import keywords, pairs
from huemap_daemon.storage.catalog.states import PENDING, State
from huemap_daemon.storage.database import LISTED, Database, listed
from huemap_daemon.storage.fingerprint import Stat

# Enough to get past a few copies that are still in place, without going through thousands.
_TWINS_TRIED = 4
# The number by which clients know a photo.
NUMBER = "coalesce(serial, photos.id)"
# A hidden photo has no folder either, but it is kept for longer.
_VANISHED = "folder IS NULL AND hidden_folder IS NULL"
_READING = """reason, fingerprint, picture, width, height, taken, format, quality, from_camera,
    turn, true_date, date_source, title, caption, people, rating, camera, duration, provenance"""
_SETTLED_STATE = f"CASE WHEN {PENDING} THEN {State.POSTPONED} ELSE state END"
_RESUMED_STATE = f"""CASE WHEN state != {State.POSTPONED} THEN state
    WHEN picture NOT NULL AND fingerprint NOT NULL THEN {State.GLIMPSED} ELSE {State.NEW} END"""


class Belongings(NamedTuple):
    """These hang on a photo's name: its sidecars, as a signature, and so many files in all."""

    sidecars: bytes
    set_size: int


class RecordedFile(NamedTuple):
    """This is what the catalog knew of a file when the scan last saw it."""

    id: int
    stat: Stat
    # It is None until a scan has asked for it.
    file_id: bytes | None
    belongings: Belongings
    postponed: bool


class Twin(NamedTuple):
    """A twin has the time and fingerprint of a new file. It has no folder if it has vanished."""

    id: int
    name: bytes
    folder: bytes | None
    volume: str | None


def in_folder(
    db: Database, folder: int, names: Iterable[bytes] | None
) -> dict[bytes, RecordedFile]:
    query = f"""SELECT name, id, size, mtime, ctime, file_id, sidecars, set_size,
        state = {State.POSTPONED} FROM photos WHERE folder = ?"""
    if names is None:
        rows = db.execute(query, [folder]).fetchall()
    else:
        rows = [row for n in names for row in db.execute(f"{query} AND name = ?", [folder, n])]
    return {
        name: RecordedFile(
            photo, (size, mtime, ctime), file_id, Belongings(signature, set_size), postponed
        )
        for name, photo, size, mtime, ctime, file_id, signature, set_size, postponed in rows
    }


def may_have_twin(db: Database, stat: Stat) -> bool:
    query = "SELECT 1 FROM photos WHERE size = ? AND mtime = ? AND fingerprint NOT NULL"
    return db.execute(query, stat[:2]).fetchone() is not None


def twins(db: Database, stat: Stat, fingerprint: bytes, file_id: bytes) -> list[Twin]:
    """Return a few photos with this time and fingerprint: the very file, then vanished ones."""
    query = """SELECT photos.id, name, path, volume FROM photos
        LEFT JOIN folders ON folders.id = folder WHERE {} ORDER BY folder LIMIT ?3"""
    values = [fingerprint, stat[1], _TWINS_TRIED]
    rows = db.execute(query.format("fingerprint = ?1 AND mtime = ?2"), values).fetchall()
    if file_id and len(rows) > 1:
        same_file = query.format("file_id = ?4 AND +fingerprint = ?1 AND +mtime = ?2")
        rows[:0] = db.execute(same_file, [*values, file_id])
    return [Twin(*row) for row in rows]


def arrive(db: Database, folder: int, name: bytes, stat: Stat, file_id: bytes) -> int:
    """Note a new or changed file. A changed one shows its old picture until it is read.

    A change of the inode alone is most likely a chmod, but may hide an edit that kept the time.
    """
    seconds = stat[1] // 10**9
    wall_clock = seconds + time.localtime(seconds).tm_gmtoff
    suffix = os.path.splitext(name)[1].lower()
    is_raw, is_video = suffix in RAW_SUFFIXES, suffix in VIDEO_SUFFIXES
    inode_alone = "size = ?3 AND mtime = ?4 AND coalesce(file_id, ?7) = ?7 AND fingerprint NOT NULL"
    (photo,) = db.execute(
        f"""INSERT INTO photos
        (folder, name, size, mtime, ctime, modified, file_id, stem, raw, video, state, metadata_due)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, {State.NEW}, 1)
        ON CONFLICT DO UPDATE
        SET (size, mtime, ctime, modified, file_id, reason) = (?3, ?4, ?5, ?6, ?7, NULL),
            metadata_due = 1,
            state = iif({inode_alone}, {State.GLIMPSED}, {State.NEW}),
            fingerprint = iif({inode_alone}, fingerprint, NULL)
        RETURNING id""",
        [folder, name, *stat, wall_clock, file_id, pairs.stem_of(name), is_raw, is_video],
    ).fetchone()
    return int(photo)


def set_belongings(db: Database, photo: int, belongings: Belongings) -> None:
    db.execute(
        """UPDATE photos SET metadata_due = metadata_due OR sidecars != ?2, sidecars = ?2,
        set_size = ?3 WHERE id = ?1 AND (sidecars, set_size) != (?2, ?3)""",
        [photo, *belongings],
    )


def set_file_ids(db: Database, found: list[tuple[int, bytes]]) -> None:
    db.executemany("UPDATE photos SET file_id = ?2 WHERE id = ?1", found)
    db.executemany("INSERT INTO unbound VALUES (?)", [(photo,) for photo, _ in found])


def inherit(db: Database, photo: int, twin: int) -> None:
    """Take over what was read from the same content."""
    db.execute(
        f"""UPDATE photos SET (state, {_READING})
            = (SELECT {_RESUMED_STATE}, {_READING} FROM photos WHERE id = ?2)
        WHERE id = ?1 AND EXISTS (SELECT 1 FROM photos WHERE id = ?2)""",
        [photo, twin],
    )
    keywords.copy_embedded(db, twin, photo)
    if _has_metadata_of(db, photo, twin):
        keywords.replace(db, photo, "sidecar", [])
        db.execute(
            "UPDATE photos SET metadata_due = 0, sidecar_problem = NULL WHERE id = ?", [photo]
        )


def _has_metadata_of(db: Database, photo: int, twin: int) -> bool:
    """Return whether neither a sidecar nor a date in its name sets a file apart from its twin."""
    names = db.execute(
        """SELECT new.name, old.name FROM photos AS new, photos AS old
        WHERE new.id = ? AND old.id = ? AND NOT old.metadata_due
        AND length(new.sidecars) + length(old.sidecars) = 0""",
        [photo, twin],
    ).fetchone()
    now = datetime.now()
    return bool(names) and len({date_in_name(os.fsdecode(name), now) for name in names}) == 1


def complete_move(db: Database, photo: int) -> None:
    """If the photo is a vanished one in a new place, give it that one's number, and delete that."""
    if (source := _source_of_move(db, photo)) is None:
        return
    (number,) = db.execute(
        f"DELETE FROM photos WHERE id = ? RETURNING {NUMBER}", [source]
    ).fetchone()
    # Another file may have taken the old path, and so the number. The source's id is free for it.
    db.execute(
        "UPDATE photos SET serial = ?1 WHERE serial = ?2 OR (id = ?2 AND serial IS NULL)",
        [source, number],
    )
    db.execute("UPDATE photos SET serial = ? WHERE id = ?", [number, photo])
    db.execute("INSERT OR IGNORE INTO moved VALUES (?)", [photo])


def _source_of_move(db: Database, photo: int) -> int | None:
    query = "SELECT file_id, fingerprint, mtime, name FROM photos WHERE id = ?"
    file_id, fingerprint, mtime, name = db.execute(query, [photo]).fetchone()
    query = "SELECT id FROM photos WHERE file_id = ? AND +fingerprint = ? AND +folder IS NULL"
    if file_id and (same_file := db.execute(query, [file_id, fingerprint]).fetchone()):
        return int(same_file[0])
    rows = db.execute(
        f"""SELECT name != ?, id, file_id FROM photos INDEXED BY photos_by_fingerprint
        WHERE fingerprint = ? AND mtime = ? AND {_VANISHED} LIMIT ?""",
        [name, fingerprint, mtime, _TWINS_TRIED],
    )
    possible = (
        old for _, old, old_id in sorted(rows) if not file_ids.rule_out_move(old_id, file_id)
    )
    return next(possible, None)


def keep_old_content(db: Database, photo: int) -> None:
    """Before a path gets new content, let the old content vanish: it may have moved."""
    columns = f"name, size, mtime, ctime, file_id, modified, stem, raw, {_READING}"
    added = db.execute(
        f"""INSERT INTO photos (state, serial, sidecars, {columns})
        SELECT {_SETTLED_STATE}, {NUMBER}, iif(metadata_due, ?, sidecars), {columns}
        FROM photos WHERE id = ? AND fingerprint NOT NULL RETURNING id""",
        [sidecars.UNKNOWN, photo],
    )
    for (vanished,) in added.fetchall():
        keywords.copy_embedded(db, photo, vanished)


def vanish(db: Database, photos: Iterable[int]) -> None:
    db.execute(
        f"UPDATE photos SET folder = NULL, state = {_SETTLED_STATE} WHERE id IN {LISTED}",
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
        f"""UPDATE photos SET state = {_RESUMED_STATE}, reason = NULL, metadata_due = 1
        WHERE id IN {LISTED} AND state = {State.POSTPONED}""",
        [listed(photos)],
    )


def any_unsettled(db: Database) -> bool:
    """Return whether a photo has vanished or moved since the last purge."""
    query = f"SELECT 1 FROM photos WHERE {_VANISHED} UNION ALL SELECT 1 FROM moved"
    return db.execute(query).fetchone() is not None


def has_moved(db: Database, photo: int) -> bool:
    return db.execute("SELECT 1 FROM moved WHERE photo = ?", [photo]).fetchone() is not None


def purge_vanished(db: Database) -> set[bytes]:
    """Delete the vanished photos and forget the moves. Return those photos' fingerprints."""
    db.execute("DELETE FROM moved")
    db.execute(
        """DELETE FROM folders WHERE NOT EXISTS (SELECT 1 FROM photos WHERE folder = folders.id)
        AND NOT EXISTS (SELECT 1 FROM photos WHERE hidden_folder = folders.id)"""
    )
    purged = db.execute(f"DELETE FROM photos WHERE {_VANISHED} RETURNING fingerprint")
    return {fingerprint for (fingerprint,) in purged.fetchall() if fingerprint}
