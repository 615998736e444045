"""Pictures: their previews, their feature records, and the journal that the index follows."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from huemap_daemon.storage.catalog.states import State
from huemap_daemon.storage.database import LISTED, Database, listed
from huemap_daemon.storage.record_schema import COPIES, FIRST_STAGE, KEYPOINTS, RecordSchema

# The table `layouts` holds the schemas of the records.
_NEWEST_SCHEMA = "(SELECT max(id) FROM layouts WHERE stage = ?)"


class PreviewTask(NamedTuple):
    """This task asks for one stage's features of a picture."""

    id: int
    preview: bytes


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
        db.execute(
            """INSERT OR IGNORE INTO backlog SELECT ?1, stage FROM layouts WHERE stage != ?2
            GROUP BY stage HAVING max(id) NOT IN (SELECT layout FROM records WHERE picture = ?1)""",
            [picture, FIRST_STAGE],
        )
    return picture


def store_record(db: Database, picture: int, stage: str, record: bytes) -> None:
    db.execute(
        f"INSERT OR IGNORE INTO records SELECT id, {_NEWEST_SCHEMA}, ? FROM pictures WHERE id = ?",
        [stage, record, picture],
    )
    if stage == KEYPOINTS:
        db.execute(
            "INSERT OR IGNORE INTO backlog SELECT id, ? FROM pictures WHERE id = ?",
            [COPIES, picture],
        )


def preview_tasks(stage: str, db: Database, limit: int, busy: Collection[int]) -> list[PreviewTask]:
    rows = db.execute(
        f"""SELECT picture, data FROM backlog JOIN previews USING (picture)
        WHERE stage = ? AND picture NOT IN {LISTED} LIMIT ?""",
        [stage, listed(busy), limit],
    )
    return [PreviewTask(*row) for row in rows]


def record_features(db: Database, stage: str, task: PreviewTask, record: bytes | None) -> None:
    """Store a stage's record, or None if it failed. A damaged preview's photos are read again."""
    db.execute("DELETE FROM backlog WHERE stage = ? AND picture = ?", [stage, task.id])
    if record is not None:
        store_record(db, task.id, stage, record)
        return
    db.execute(
        """UPDATE photos SET picture = NULL, state = iif(folder IS NULL, ?, ?)
        WHERE picture = (SELECT id FROM pictures WHERE id = ? AND hash != ?)""",
        [State.POSTPONED, State.NEW, task.id, hash_of(task.preview)],
    )


def schemas(db: Database) -> dict[int, RecordSchema]:
    """Return them oldest first. A stage has two while its features are being upgraded."""
    rows = db.execute("SELECT id, stage, description FROM layouts ORDER BY id")
    return {number: RecordSchema(stage, description) for number, stage, description in rows}


def begin_upgrades(db: Database, wanted: Sequence[RecordSchema]) -> None:
    """Queue every picture for each stage whose features are not those of the stored records."""
    newest = {schema.stage: schema.description for schema in schemas(db).values()}
    for schema in wanted:
        if schema.description != newest.get(schema.stage):
            db.execute(
                "INSERT INTO layouts VALUES (NULL, ?, ?)", [schema.stage, schema.description]
            )
            db.execute("INSERT OR IGNORE INTO backlog SELECT id, ? FROM pictures", [schema.stage])
    stages = listed([*(schema.stage for schema in wanted), COPIES])
    db.execute(f"DELETE FROM backlog WHERE stage NOT IN {LISTED}", [stages])
    _drop_schemas(db, f"stage NOT IN {LISTED}", [stages])


def finish_upgrades(db: Database) -> None:
    superseded = """id NOT IN (SELECT max(id) FROM layouts GROUP BY stage)
        AND NOT EXISTS (SELECT 1 FROM backlog WHERE backlog.stage = layouts.stage)"""
    _drop_schemas(db, superseded, [])


def _drop_schemas(db: Database, where: str, values: list[str]) -> None:
    for schema in db.execute(f"DELETE FROM layouts WHERE {where} RETURNING id", values).fetchall():
        db.execute("DELETE FROM records WHERE layout = ?", schema)


def sequence(db: Database) -> int:
    row = db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'journal'").fetchone()
    return int(row[0]) if row else 0


def changed_since(db: Database, seen: int) -> list[list[int]] | None:
    """Return the changed pictures and photos by id; None if the journal does not reach back."""
    rows = db.execute("SELECT picture, photo FROM journal WHERE sequence > ?", [seen]).fetchall()
    if len(rows) != sequence(db) - seen:
        return None
    return [sorted({row[column] for row in rows} - {0}) for column in (0, 1)]


def trim_journal(db: Database, seen: int) -> None:
    db.execute("DELETE FROM journal WHERE sequence <= ?", [seen])


def all_ids(db: Database) -> list[int]:
    return [picture for (picture,) in db.execute("SELECT id FROM pictures ORDER BY id")]


def hashes_and_liveness(db: Database, ids: Iterable[int]) -> list[tuple[int, bytes, bool]]:
    """A picture is live while some photo is shown as it. Deleted ones are left out."""
    return db.execute(
        f"""SELECT id, hash, EXISTS (SELECT 1 FROM photos INDEXED BY photos_by_picture
            WHERE picture = pictures.id AND folder NOT NULL AND partner IS NULL)
        FROM pictures WHERE id IN {LISTED}""",
        [listed(ids)],
    ).fetchall()


def records(db: Database, schema: int, ids: Iterable[int]) -> dict[int, bytes]:
    query = f"SELECT picture, data FROM records WHERE layout = ? AND picture IN {LISTED}"
    return dict(db.execute(query, [schema, listed(ids)]))


def previews(db: Database, ids: Iterable[int]) -> dict[int, bytes]:
    query = f"SELECT picture, data FROM previews WHERE picture IN {LISTED}"
    return dict(db.execute(query, [listed(ids)]))


def previews_of_photos(db: Database, numbers: Iterable[int]) -> dict[int, bytes]:
    query = f"""SELECT coalesce(serial, id), data FROM photos JOIN previews USING (picture)
        WHERE (serial IN {LISTED} OR (id IN {LISTED} AND serial IS NULL)) AND +folder NOT NULL"""
    return dict(db.execute(query, [listed(numbers)] * 2))


def count(db: Database) -> int:
    return int(db.execute("SELECT count(*) FROM pictures").fetchone()[0])
