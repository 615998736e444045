"""The photos that are still to be read, and what came of reading them."""

from collections.abc import Collection, Iterable
from datetime import datetime

from huemap_daemon import sidecars
from huemap_daemon.catalog import keywords, pictures, storage
from huemap_daemon.catalog.states import PENDING, State
from huemap_daemon.database import LISTED, Database, listed
from huemap_daemon.dates import wall_seconds
from huemap_daemon.workers.jobs import Failure, Limits
from huemap_daemon.workers.tasks import PhotoTask, SidecarKeywords, SidecarTask, Sight

# Raise it when a photo would give another preview or other metadata: all are then read again.
READER_VERSION = 1

_FROM_PHOTOS = "FROM photos CROSS JOIN folders ON folders.id = folder"
# A result counts only for the very file that the task was made from.
_UNCHANGED = f"id = ? AND size = ? AND mtime = ? AND ctime = ? AND {PENDING}"


def reread_if_reader_changed(db: Database) -> None:
    if storage.fact(db, "reader") != READER_VERSION:
        db.execute("UPDATE photos SET state = ?, reason = NULL", [State.POSTPONED])
        storage.set_fact(db, "reader", READER_VERSION)


def retry_if_limits_changed(db: Database, limits: Limits) -> None:
    if storage.fact(db, "limits") != repr(limits):
        db.execute(
            "UPDATE photos SET state = ? WHERE state = ?", [State.POSTPONED, State.UNREADABLE]
        )
        storage.set_fact(db, "limits", repr(limits))


def photo_tasks(db: Database, state: State, limit: int, busy: Collection[int]) -> list[PhotoTask]:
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


def record_sight(db: Database, task: PhotoTask, sight: Sight) -> None:
    if not db.execute(f"SELECT 1 FROM photos WHERE {_UNCHANGED}", [task.id, *task.stat]).fetchone():
        return
    if (reading := sight.reading) is None:
        db.execute("UPDATE photos SET state = ? WHERE id = ?", [State.UNSEEN, task.id])
        return
    picture = pictures.store(db, reading.preview, sight.record, final=sight.final)
    db.execute(
        """UPDATE photos SET (state, reason, fingerprint, picture, width, height, taken)
        = (?, NULL, ?, ?, ?, ?, ?) WHERE id = ?""",
        [
            State.READ if sight.final else State.GLIMPSED,
            sight.fingerprint,
            picture,
            reading.width,
            reading.height,
            wall_seconds(datetime.fromisoformat(reading.taken)) if reading.taken else None,
            task.id,
        ],
    )
    if sight.facts:
        query = "UPDATE photos SET (format, quality, from_camera) = (?, ?, ?) WHERE id = ?"
        db.execute(query, [*sight.facts, task.id])
        keywords.replace(db, task.id, "embedded", reading.keywords)


def record_failure(db: Database, task: PhotoTask, failure: Failure) -> None:
    change = (
        f"state = {State.UNREADABLE}, picture = NULL, fingerprint = NULL"
        if failure.lasting
        else f"state = {State.POSTPONED}"
    )
    db.execute(
        f"UPDATE photos SET {change}, reason = ? WHERE {_UNCHANGED}",
        [failure.reason, task.id, *task.stat],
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


def record_sidecars(db: Database, task: SidecarTask, outcome: SidecarKeywords | Failure) -> None:
    passing = isinstance(outcome, Failure) and not outcome.lasting
    signature = sidecars.UNKNOWN if passing else task.sidecars
    changed = db.execute(
        """UPDATE photos SET sidecars = ?, sidecars_due = 0, sidecar_problem = ?
        WHERE id = ? AND sidecars = ?""",
        [
            signature,
            outcome.reason if isinstance(outcome, Failure) else None,
            task.id,
            task.sidecars,
        ],
    )
    if changed.rowcount and not isinstance(outcome, Failure):
        keywords.replace(db, task.id, "sidecar", outcome)
