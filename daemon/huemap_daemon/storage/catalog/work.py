"""The photos that are still to be read, and what came of reading them."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple

from huemap_core.imaging import DecodedPhoto
from huemap_core.retrieval.copies import EncodingInfo
from huemap_daemon.storage import sidecars
from huemap_daemon.storage.catalog import connection, keywords, pictures
from huemap_daemon.storage.catalog.states import PENDING, State
from huemap_daemon.storage.database import LISTED, Database, listed
from huemap_daemon.storage.dates import wall_seconds
from huemap_daemon.storage.fingerprint import Stat

# Raise it when a photo would give another preview or other metadata: all are then read again.
READER_VERSION = 1

_FROM_PHOTOS = "FROM photos CROSS JOIN folders ON folders.id = folder"
# A result counts only for the very file that the task was made from.
_UNCHANGED = f"id = ? AND size = ? AND mtime = ? AND ctime = ? AND {PENDING}"

SidecarKeywords = list[tuple[str, ...]]


class PhotoTask(NamedTuple):
    """This task asks for a photo to be read, unless its file has changed since the scan."""

    id: int
    path: bytes
    stat: Stat


class SidecarTask(NamedTuple):
    """This task asks for the sidecars that a photo's signature names to be read."""

    id: int
    folder: bytes
    sidecars: bytes


class DecodeResult(NamedTuple):
    """This is what one stage read of a photo. A glimpse finds nothing if there is no thumbnail."""

    photo: DecodedPhoto | None
    fingerprint: bytes = b""
    # Only the *pixels* stage reads it, and so it marks a result as final.
    encoding: EncodingInfo | None = None
    record: bytes = b""


def reread_if_reader_changed(db: Database) -> None:
    if connection.fact(db, "reader") != READER_VERSION:
        db.execute("UPDATE photos SET state = ?, reason = NULL", [State.POSTPONED])
        connection.set_fact(db, "reader", READER_VERSION)


def retry_if_limits_changed(db: Database, limits: str) -> None:
    if connection.fact(db, "limits") != limits:
        db.execute(
            "UPDATE photos SET state = ? WHERE state = ?", [State.POSTPONED, State.UNREADABLE]
        )
        connection.set_fact(db, "limits", limits)


def photo_tasks(state: State, db: Database, limit: int, busy: Collection[int]) -> list[PhotoTask]:
    where = f"state = ? AND photos.id NOT IN {LISTED} ORDER BY photos.id LIMIT ?"
    return _photo_tasks(db, where, [state, listed(busy), limit])


def tasks_for(db: Database, photos: Iterable[int]) -> list[PhotoTask]:
    return _photo_tasks(db, f"photos.id IN {LISTED} AND +{PENDING}", [listed(photos)])


def _photo_tasks(db: Database, where: str, values: list[object]) -> list[PhotoTask]:
    rows = db.execute(
        f"SELECT photos.id, path, name, size, mtime, ctime {_FROM_PHOTOS} WHERE {where}", values
    )
    return [
        PhotoTask(photo, folder + name, (size, mtime, ctime))
        for photo, folder, name, size, mtime, ctime in rows
    ]


def record_decoded(db: Database, task: PhotoTask, result: DecodeResult) -> None:
    if not db.execute(f"SELECT 1 FROM photos WHERE {_UNCHANGED}", [task.id, *task.stat]).fetchone():
        return
    if (decoded := result.photo) is None:
        db.execute("UPDATE photos SET state = ? WHERE id = ?", [State.UNSEEN, task.id])
        return
    picture = pictures.store(db, decoded.preview, result.record, final=bool(result.encoding))
    db.execute(
        """UPDATE photos SET (state, reason, fingerprint, picture, width, height, taken)
        = (?, NULL, ?, ?, ?, ?, ?) WHERE id = ?""",
        [
            State.READ if result.encoding else State.GLIMPSED,
            result.fingerprint,
            picture,
            decoded.width,
            decoded.height,
            wall_seconds(datetime.fromisoformat(decoded.taken)) if decoded.taken else None,
            task.id,
        ],
    )
    if result.encoding:
        query = "UPDATE photos SET (format, quality, from_camera) = (?, ?, ?) WHERE id = ?"
        db.execute(query, [*result.encoding, task.id])
        keywords.replace(db, task.id, "embedded", decoded.keywords)


def record_failure(db: Database, task: PhotoTask, reason: str | None, lasting: bool) -> None:
    change = (
        f"state = {State.UNREADABLE}, picture = NULL, fingerprint = NULL"
        if lasting
        else f"state = {State.POSTPONED}"
    )
    db.execute(
        f"UPDATE photos SET {change}, reason = ? WHERE {_UNCHANGED}",
        [reason, task.id, *task.stat],
    )


def volume_of(db: Database, photo: int) -> str | None:
    row = db.execute(f"SELECT volume {_FROM_PHOTOS} WHERE photos.id = ?", [photo]).fetchone()
    return row[0] if row else None


def postpone_volume(db: Database, volume: str, reason: str) -> None:
    db.execute(
        f"""UPDATE photos SET state = {State.POSTPONED}, reason = ?
        WHERE {PENDING} AND folder IN (SELECT id FROM folders WHERE volume = ?)""",
        [reason, volume],
    )
    db.execute(
        """UPDATE photos SET sidecars = ?, sidecars_due = 0
        WHERE sidecars_due AND folder IN (SELECT id FROM folders WHERE volume = ?)""",
        [sidecars.UNKNOWN, volume],
    )


def sidecar_tasks(db: Database, limit: int, busy: Collection[int]) -> list[SidecarTask]:
    rows = db.execute(
        f"""SELECT photos.id, path, sidecars {_FROM_PHOTOS}
        WHERE sidecars_due AND online AND photos.id NOT IN {LISTED} LIMIT ?""",
        [listed(busy), limit],
    )
    return [SidecarTask(*row) for row in rows]


def record_sidecars(db: Database, task: SidecarTask, found: SidecarKeywords) -> None:
    if _finish_sidecars(db, task, task.sidecars, None):
        keywords.replace(db, task.id, "sidecar", found)


def record_sidecar_failure(
    db: Database, task: SidecarTask, reason: str | None, lasting: bool
) -> None:
    _finish_sidecars(db, task, task.sidecars if lasting else sidecars.UNKNOWN, reason)


def _finish_sidecars(db: Database, task: SidecarTask, signature: bytes, why: str | None) -> bool:
    """Return whether the sidecars are still those that the task was made for."""
    query = """UPDATE photos SET sidecars = ?, sidecars_due = 0, sidecar_problem = ?
        WHERE id = ? AND sidecars = ?"""
    return db.execute(query, [signature, why, task.id, task.sidecars]).rowcount > 0
