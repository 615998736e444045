"""What is written about photos: which are still to be read, and what was found."""

from collections.abc import Collection
from typing import NamedTuple, TypedDict

import msgspec

from huemap_core.imaging.metadata import Keyword, MergedMetadata, Provenance
from huemap_daemon.storage import sidecars
from huemap_daemon.storage.catalog import keywords
from huemap_daemon.storage.catalog.states import State
from huemap_daemon.storage.database import LISTED, Database, listed
from huemap_daemon.storage.dates import wall_seconds
from huemap_daemon.storage.fingerprint import Stat
from huemap_protocol.replies import DateSource

# A result counts only for the very files that the task was made from.
_UNCHANGED = "id = ? AND size = ? AND mtime = ? AND ctime = ? AND sidecars = ?"


class MetadataTask(NamedTuple):
    """This task asks for the metadata of a photo, and of the sidecars in its signature."""

    id: int
    folder: bytes
    name: bytes
    stat: Stat
    sidecars: bytes


class MetadataResult(NamedTuple):
    """This is what a worker read of one photo and its sidecars."""

    merged: MergedMetadata
    # These keywords are in the file itself, and so they are in each copy of it too.
    embedded: Collection[Keyword] = ()
    sidecar_problem: str | None = None
    # A sidecar could not be opened, which the next scan may find mended.
    is_partial: bool = False
    # Earlier versions indexed a HEIC that ends early.
    is_cut_off: bool = False
    provenance: Provenance = Provenance()


class Camera(NamedTuple):
    """This is a camera, as the metadata of its photos names it."""

    make: str
    model: str

    @property
    def name(self) -> str:
        """Many makers repeat their brand in the model, as in NIKON CORPORATION's NIKON D300."""
        is_repeated = not {*self.make.lower().split()}.isdisjoint(self.model.lower().split()[:1])
        return self.model if is_repeated else f"{self.make} {self.model}".strip()


class Description(TypedDict, total=False):
    """This is what the catalog has of one photo's metadata, under the names of `Details`."""

    title: str
    caption: str
    people: list[str]
    rating: int
    camera: str
    date_source: DateSource


def tasks(db: Database, limit: int, busy: Collection[int]) -> list[MetadataTask]:
    """A photo must be searchable first, which is more urgent."""
    rows = db.execute(
        f"""SELECT photos.id, path, name, size, mtime, ctime, sidecars
        FROM photos CROSS JOIN folders ON folders.id = folder
        WHERE metadata_due AND +state >= {State.GLIMPSED} AND photos.id NOT IN {LISTED} LIMIT ?""",
        [listed(busy), limit],
    )
    return [MetadataTask(row[0], row[1], row[2], row[3:6], row[6]) for row in rows]


def record(db: Database, task: MetadataTask, result: MetadataResult) -> None:
    """A photo whose preview is no longer right is left to be decoded again."""
    merged = result.merged
    values = {
        "metadata_due": False,
        "sidecars": sidecars.UNKNOWN if result.is_partial else task.sidecars,
        "sidecar_problem": result.sidecar_problem,
        "title": merged.title,
        "caption": merged.caption,
        "people": "\n".join(merged.people),
        "rating": merged.rating,
        "camera": _camera_id(db, Camera(merged.make, merged.model)),
        "turn": merged.turn,
        "true_date": wall_seconds(merged.date) if merged.date else None,
        "date_source": merged.date_source,
        "provenance": msgspec.json.encode(result.provenance),
    }
    taken = wall_seconds(merged.taken) if merged.taken else None
    changed = db.execute(
        f"""UPDATE photos SET {", ".join(f"{column} = ?" for column in values)},
        taken = coalesce(?, taken),
        state = iif(state = {State.READ} AND (turn != ? OR ?), {State.GLIMPSED}, state)
        WHERE {_UNCHANGED}""",
        [*values.values(), taken, merged.turn, result.is_cut_off, *_identity(task)],
    )
    if changed.rowcount:
        own = [keyword for keyword in merged.keywords if keyword in result.embedded]
        keywords.replace(db, task.id, "embedded", own)
        others = [keyword for keyword in merged.keywords if keyword not in result.embedded]
        # A sidecar that is broken, perhaps only while it is written, keeps the keywords it had.
        store = keywords.add if result.sidecar_problem else keywords.replace
        store(db, task.id, "sidecar", others)


def record_failure(db: Database, task: MetadataTask, lasting: bool) -> None:
    """The photo keeps its place and what it had. Unless that must last, the next scan retries."""
    query = f"UPDATE photos SET metadata_due = 0, sidecars = ? WHERE {_UNCHANGED}"
    db.execute(query, [task.sidecars if lasting else sidecars.UNKNOWN, *_identity(task)])


def cameras(db: Database) -> dict[int, Camera]:
    return {number: Camera(*names) for number, *names in db.execute("SELECT * FROM cameras")}


def description_of(db: Database, photo: int) -> Description:
    """Return a photo's metadata. A JPEG and its RAW each fill in what the other lacks."""
    rows = db.execute(
        """SELECT title, caption, people, rating, coalesce(make, ''), coalesce(model, ''),
            coalesce(date_source, iif(taken NOT NULL, 'metadata', 'disk'))
        FROM photos LEFT JOIN cameras ON cameras.id = camera
        WHERE photos.id IN (?1, (SELECT partner FROM photos WHERE id = ?1)) OR partner = ?1
        ORDER BY photos.id != ?1""",
        [photo],
    )
    if not (columns := list(zip(*rows, strict=True))):
        return {}
    title, caption, people, rating, make, model, source = (
        next(filter(None, column), column[0]) for column in columns
    )
    return {
        "title": title,
        "caption": caption,
        "people": people.splitlines(),
        "rating": rating,
        "camera": Camera(make, model).name,
        "date_source": source,
    }


def _identity(task: MetadataTask) -> tuple[object, ...]:
    return task.id, *task.stat, task.sidecars


def _camera_id(db: Database, camera: Camera) -> int | None:
    if not any(camera):
        return None
    known = db.execute("SELECT id FROM cameras WHERE make = ? AND model = ?", camera).fetchone()
    query = "INSERT INTO cameras (make, model) VALUES (?, ?)"
    return int(known[0]) if known else db.execute(query, camera).lastrowid
