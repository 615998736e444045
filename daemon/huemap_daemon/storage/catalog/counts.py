"""Counts for `status`, and the list of skipped files."""

from collections.abc import Iterable
from typing import NamedTuple

from huemap_daemon.storage import paths
from huemap_daemon.storage.catalog.states import PENDING, State
from huemap_daemon.storage.database import Database
from huemap_daemon.storage.record_schema import COPIES, FIRST_STAGE, KEYPOINTS

_ONLINE = "FROM photos CROSS JOIN folders ON folders.id = folder WHERE online"
_SKIPPED = f"""SELECT path, name, reason {_ONLINE} AND state > {State.READ} AND reason NOT NULL
    UNION ALL SELECT path, name, sidecar_problem {_ONLINE} AND sidecar_problem NOT NULL"""


class WorkLeft(NamedTuple):
    """This counts the photos that each stage has still to do, and those not yet searchable."""

    stages: dict[str, int]
    unsearchable: int


def work_left(db: Database, feature_stages: Iterable[str]) -> WorkLeft:
    query = f"SELECT state, count(*) FROM photos WHERE {PENDING} GROUP BY state"
    states = dict(db.execute(query))
    unread = sum(states.values())
    queued = dict(db.execute("SELECT stage, count(*) FROM backlog GROUP BY stage"))
    (described,) = db.execute(
        """SELECT (SELECT count(*) FROM photos WHERE metadata_due)
        + (SELECT count(*) FROM stale_documents)"""
    ).fetchone()
    stages = {"glimpse": states.get(State.NEW, 0), "pixels": unread, "keywords": described}
    for stage in feature_stages:
        stages[stage] = queued.get(stage, 0) + (0 if stage == FIRST_STAGE else unread)
    stages[COPIES] = queued.get(COPIES, 0) + stages.get(KEYPOINTS, 0)
    return WorkLeft(stages, unread - states.get(State.GLIMPSED, 0))


def unfinished_stages(db: Database) -> frozenset[str]:
    """Return the stages that could still change an answer, which is all while files are read."""
    (reading,) = db.execute(
        f"""SELECT EXISTS (SELECT 1 FROM photos WHERE {PENDING})
        OR EXISTS (SELECT 1 FROM photos WHERE metadata_due)
        OR EXISTS (SELECT 1 FROM stale_documents)"""
    ).fetchone()
    query = "SELECT 1 FROM backlog WHERE stage = ?"
    every = [COPIES, *(stage for (stage,) in db.execute("SELECT stage FROM layouts"))]
    stages = {s for s in every if reading or db.execute(query, [s]).fetchone()}
    return frozenset(stages | {COPIES} if KEYPOINTS in stages else stages)


def searchable(db: Database, top: bytes) -> tuple[int, int]:
    """Count the searchable photos at or below a folder, and those of them that are offline."""
    everything, offline = db.execute(
        """SELECT total(searchable), total(searchable * NOT online)
        FROM folders WHERE path >= ? AND path < ?""",
        paths.span(top),
    ).fetchone()
    return int(everything), int(offline)


def by_folder(db: Database, top: bytes) -> list[tuple[bytes, int]]:
    """Return each folder at or below this one that has searchable photos, with their number."""
    query = "SELECT path, searchable FROM folders WHERE path >= ? AND path < ? AND searchable"
    return db.execute(query, paths.span(top)).fetchall()


def skipped_count(db: Database) -> int:
    return int(db.execute(f"SELECT count(*) FROM ({_SKIPPED})").fetchone()[0])


def skipped(db: Database, limit: int | None) -> list[tuple[bytes, str]]:
    rows = db.execute(f"{_SKIPPED} ORDER BY 1, 2 LIMIT ?", [limit or -1])
    return [(folder + name, reason) for folder, name, reason in rows]


def any_under(db: Database, top: bytes) -> bool:
    query = "SELECT 1 FROM folders WHERE path >= ? AND path < ? AND searchable"
    return db.execute(query, paths.span(top)).fetchone() is not None
