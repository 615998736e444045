"""Pictures: their previews, their feature records, and the journal that the index follows."""

import hashlib
from collections.abc import Collection, Iterable
from typing import NamedTuple

from huemap_daemon.catalog.states import State
from huemap_daemon.database import LISTED, Database, listed
from huemap_daemon.layouts import COPIES, FEATURE_STAGES, FIRST_STAGE, KEYPOINTS, Layout
from huemap_daemon.workers.tasks import PreviewTask

_NEWEST_LAYOUT = "(SELECT max(id) FROM layouts WHERE stage = ?)"


class Standing(NamedTuple):
    id: int
    hash: bytes
    live: bool
    # Of the photos that are shown as it.
    earliest: int
    latest: int


def hash_of(preview: bytes) -> bytes:
    return hashlib.sha256(preview).digest()[:16]


def with_hash(db: Database, digest: bytes) -> int | None:
    row = db.execute("SELECT id FROM pictures WHERE hash = ?", [digest]).fetchone()
    return int(row[0]) if row else None


def store(db: Database, preview: bytes, record: bytes, *, final: bool) -> int:
    digest = hash_of(preview)
    if (picture := with_hash(db, digest)) is None:
        picture = db.execute("INSERT INTO pictures (hash) VALUES (?)", [digest]).lastrowid or 0
        db.execute("INSERT INTO previews VALUES (?, ?)", [picture, preview])
        store_record(db, picture, FIRST_STAGE, record)
    if final:
        db.executemany(
            f"""INSERT OR IGNORE INTO backlog SELECT ?1, ?2 WHERE NOT EXISTS
            (SELECT 1 FROM records WHERE picture = ?1 AND layout = {_NEWEST_LAYOUT}) """,
            [(picture, stage, stage) for stage in FEATURE_STAGES if stage != FIRST_STAGE],
        )
    return picture


def store_record(db: Database, picture: int, stage: str, record: bytes) -> None:
    db.execute(
        f"INSERT OR IGNORE INTO records SELECT id, {_NEWEST_LAYOUT}, ? FROM pictures WHERE id = ?",
        [stage, record, picture],
    )
    if stage == KEYPOINTS:
        db.execute(
            "INSERT OR IGNORE INTO backlog SELECT id, ? FROM pictures WHERE id = ?",
            [COPIES, picture],
        )


def preview_tasks(db: Database, stage: str, limit: int, busy: Collection[int]) -> list[PreviewTask]:
    rows = db.execute(
        f"""SELECT picture, data FROM backlog JOIN previews USING (picture)
        WHERE stage = ? AND picture NOT IN {LISTED} LIMIT ?""",
        [stage, listed(busy), limit],
    )
    return [PreviewTask(*row) for row in rows]


def record_features(db: Database, stage: str, task: PreviewTask, record: bytes | None) -> None:
    """Without a record, the stage failed; if the preview is at fault, its photos are read again."""
    db.execute("DELETE FROM backlog WHERE stage = ? AND picture = ?", [stage, task.id])
    if record is not None:
        store_record(db, task.id, stage, record)
        return
    db.execute(
        """UPDATE photos SET picture = NULL, state = iif(folder IS NULL, ?, ?)
        WHERE picture = (SELECT id FROM pictures WHERE id = ? AND hash != ?)""",
        [State.POSTPONED, State.NEW, task.id, hash_of(task.preview)],
    )


def layouts(db: Database) -> dict[int, Layout]:
    """Oldest first. A stage has two while its features are being upgraded."""
    rows = db.execute("SELECT id, stage, description FROM layouts ORDER BY id")
    return {number: Layout(stage, description) for number, stage, description in rows}


def begin_upgrades(db: Database) -> None:
    """Queue every picture for each stage whose features are not those of the stored records."""
    newest = {layout.stage: layout.description for layout in layouts(db).values()}
    for stage in FEATURE_STAGES:
        if (description := Layout.current(stage).description) != newest.get(stage):
            db.execute("INSERT INTO layouts VALUES (NULL, ?, ?)", [stage, description])
            db.execute("INSERT OR IGNORE INTO backlog SELECT id, ? FROM pictures", [stage])
    stages = listed([*FEATURE_STAGES, COPIES])
    db.execute(f"DELETE FROM backlog WHERE stage NOT IN {LISTED}", [stages])
    _drop_layouts(db, f"stage NOT IN {LISTED}", [stages])


def finish_upgrades(db: Database) -> None:
    superseded = """id NOT IN (SELECT max(id) FROM layouts GROUP BY stage)
        AND NOT EXISTS (SELECT 1 FROM backlog WHERE backlog.stage = layouts.stage)"""
    _drop_layouts(db, superseded, [])


def _drop_layouts(db: Database, where: str, values: list[str]) -> None:
    for layout in db.execute(f"DELETE FROM layouts WHERE {where} RETURNING id", values).fetchall():
        db.execute("DELETE FROM records WHERE layout = ?", layout)


def sequence(db: Database) -> int:
    row = db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'journal'").fetchone()
    return int(row[0]) if row else 0


def changed_since(db: Database, seen: int) -> list[int] | None:
    """In order of id; None if the journal does not reach back that far."""
    rows = db.execute("SELECT picture FROM journal WHERE sequence > ?", [seen]).fetchall()
    return sorted({row[0] for row in rows}) if len(rows) == sequence(db) - seen else None


def trim_journal(db: Database, seen: int) -> None:
    db.execute("DELETE FROM journal WHERE sequence <= ?", [seen])


def all_ids(db: Database) -> list[int]:
    return [picture for (picture,) in db.execute("SELECT id FROM pictures ORDER BY id")]


def standings(db: Database, ids: Iterable[int]) -> list[Standing]:
    """A picture is live while some photo is shown as it. Deleted ones are left out."""
    rows = db.execute(
        f"""SELECT pictures.id, hash, count(date), coalesce(min(date), 0), coalesce(max(date), 0)
        FROM pictures LEFT JOIN photos INDEXED BY photos_by_picture
            ON picture = pictures.id AND folder NOT NULL AND partner IS NULL
        WHERE pictures.id IN {LISTED} GROUP BY pictures.id""",
        [listed(ids)],
    )
    return [Standing(*row) for row in rows]


def records(db: Database, layout: int, ids: Iterable[int]) -> dict[int, bytes]:
    query = f"SELECT picture, data FROM records WHERE layout = ? AND picture IN {LISTED}"
    return dict(db.execute(query, [layout, listed(ids)]))


def previews(db: Database, ids: Iterable[int]) -> dict[int, bytes]:
    query = f"SELECT picture, data FROM previews WHERE picture IN {LISTED}"
    return dict(db.execute(query, [listed(ids)]))


def previews_of_photos(db: Database, numbers: Iterable[int]) -> dict[int, bytes]:
    query = f"""SELECT coalesce(serial, id), data FROM photos JOIN previews USING (picture)
        WHERE (serial IN {LISTED} OR (id IN {LISTED} AND serial IS NULL)) AND +folder NOT NULL"""
    return dict(db.execute(query, [listed(numbers)] * 2))


def count(db: Database) -> int:
    return int(db.execute("SELECT count(*) FROM pictures").fetchone()[0])
