"""The photos that are still to be read, and what came of reading them."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from huemap_core.imaging import DecodedPhoto
from huemap_core.imaging.footage import footage_of
from huemap_core.imaging.formats import Format
from huemap_core.imaging.orientation import UPRIGHT
from huemap_core.retrieval.copies import EncodingInfo
from huemap_daemon.storage import sidecars
from huemap_daemon.storage.catalog import connection, pictures
from huemap_daemon.storage.catalog.states import PENDING, State
from huemap_daemon.storage.database import LISTED, Database, listed
from huemap_daemon.storage.dates import wall_seconds
from huemap_daemon.storage.fingerprint import Stat

# Raise it when a photo would give another preview or other metadata: all are then read again.
READER_VERSION = 1

_FROM_PHOTOS = "FROM photos CROSS JOIN folders ON folders.id = folder"
# A result counts only for the very file that the task was made from.
_UNCHANGED = f"id = ? AND size = ? AND mtime = ? AND ctime = ? AND turn = ? AND {PENDING}"


class PhotoTask(NamedTuple):
    """This task asks for a photo to be read, unless its file has changed since the scan."""

    id: int
    path: bytes
    stat: Stat
    turn: int = UPRIGHT


class DecodeResult(NamedTuple):
    """This is what one stage read of a photo. A glimpse finds nothing if there is no thumbnail."""

    photo: DecodedPhoto | None
    fingerprint: bytes = b""
    format: Format | None = None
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


def photo_tasks(
    state: State, video: bool, db: Database, limit: int, busy: Collection[int]
) -> list[PhotoTask]:
    where = f"state = ? AND video = ? AND photos.id NOT IN {LISTED} ORDER BY photos.id LIMIT ?"
    return _photo_tasks(db, where, [state, video, listed(busy), limit])


def tasks_for(db: Database, photos: Iterable[int]) -> list[PhotoTask]:
    return _photo_tasks(db, f"photos.id IN {LISTED} AND +{PENDING}", [listed(photos)])


def _photo_tasks(db: Database, where: str, values: list[object]) -> list[PhotoTask]:
    columns = "photos.id, path, name, size, mtime, ctime, turn"
    rows = db.execute(f"SELECT {columns} {_FROM_PHOTOS} WHERE {where}", values)
    return [
        PhotoTask(photo, folder + name, (size, mtime, ctime), turn)
        for photo, folder, name, size, mtime, ctime, turn in rows
    ]


def record_decoded(db: Database, task: PhotoTask, result: DecodeResult) -> None:
    query = f"SELECT 1 FROM photos WHERE {_UNCHANGED}"
    if not db.execute(query, [task.id, *task.stat, task.turn]).fetchone():
        return
    if (decoded := result.photo) is None:
        db.execute("UPDATE photos SET state = ? WHERE id = ?", [State.UNSEEN, task.id])
        return
    picture = pictures.store(db, decoded.preview, result.record, final=bool(result.encoding))
    footage = footage_of(decoded.preview)
    db.execute(
        """UPDATE photos SET (state, reason, fingerprint, picture, width, height, format, taken)
        = (?, NULL, ?, ?, ?, ?, ?, iif(metadata_due, ?7, coalesce(taken, ?7))), duration = ?
        WHERE id = ?""",
        [
            State.READ if result.encoding else State.GLIMPSED,
            result.fingerprint,
            picture,
            decoded.width,
            decoded.height,
            result.format,
            wall_seconds(decoded.taken) if decoded.taken else None,
            footage.duration if footage else None,
            task.id,
        ],
    )
    if result.encoding:
        query = "UPDATE photos SET (format, quality, from_camera) = (?, ?, ?) WHERE id = ?"
        db.execute(query, [*result.encoding, task.id])


def record_failure(db: Database, task: PhotoTask, reason: str | None, lasting: bool) -> None:
    change = (
        f"state = {State.UNREADABLE}, picture = NULL, fingerprint = NULL"
        if lasting
        else f"state = {State.POSTPONED}"
    )
    db.execute(
        f"UPDATE photos SET {change}, reason = ?, metadata_due = 0 WHERE {_UNCHANGED}",
        [reason, task.id, *task.stat, task.turn],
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
        """UPDATE photos SET sidecars = ?, metadata_due = 0
        WHERE metadata_due AND folder IN (SELECT id FROM folders WHERE volume = ?)""",
        [sidecars.UNKNOWN, volume],
    )
