"""Looking photos up, for queries and for the user's own data."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from huemap_daemon.storage import file_types, paths
from huemap_daemon.storage.catalog.files import NUMBER
from huemap_daemon.storage.catalog.states import State
from huemap_daemon.storage.database import LISTED, Database, listed

# The index keeps these whole numbers of each photo for the filters: the SQL, and the numpy type.
FILTER_COLUMNS = {
    "folder": ("folder", "i4"),
    "date": ("date", "i8"),
    "width": ("width", "i4"),
    "height": ("height", "i4"),
    "type": (file_types.NUMBER_SQL, "i2"),
    # People rate the RAW, and see its JPEG.
    "rating": (
        "iif(rating, rating, (SELECT max(rating) FROM photos AS r WHERE r.partner = photos.id))",
        "i1",
    ),
    "camera": ("camera", "i4"),
    "document": ("(SELECT id FROM documents WHERE photo = photos.id)", "i4"),
}


class Photo(NamedTuple):
    """A photo is one file of the library, as the catalog has it."""

    id: int
    folder: bytes
    name: bytes
    online: bool
    size: int
    mtime: int
    state: int
    fingerprint: bytes | None
    # Zero and empty until it has been read.
    picture: int
    hash: bytes
    width: int
    height: int
    date: int
    raw: bool
    partner: int | None
    # Clients know it by this number, which survives a move.
    number: int
    file_id: bytes
    set_size: int
    # This is what a sidecar adds to the file's own orientation.
    turn: int = 1
    # In seconds, if it is a video.
    duration: float | None = None

    @property
    def is_film(self) -> bool:
        """A live photo's film is only ever its still's companion."""
        return self.partner is not None and self.duration is not None

    @property
    def is_link(self) -> bool:
        return self.set_size == 0

    @property
    def path(self) -> bytes:
        return self.folder + self.name

    @property
    def provisional(self) -> bool:
        return self.state != State.READ


def _select(db: Database, where: str, values: Sequence[object]) -> list[Photo]:
    rows = db.execute(
        f"""SELECT photos.id, path, name, online, size, mtime, state, fingerprint,
            coalesce(picture, 0), coalesce(hash, x''), width, height, date, raw, partner,
            {NUMBER}, coalesce(file_id, x''), set_size,
            turn, duration
        FROM photos JOIN folders ON folders.id = folder
        LEFT JOIN pictures ON pictures.id = picture WHERE {where}""",
        values,
    )
    return list(map(Photo._make, rows))


def all_at(db: Database, path: bytes) -> list[Photo]:
    """Disks that take turns at a mount point can each have one; the present one is first."""
    return _select(db, "path = ? AND name = ? ORDER BY online DESC", paths.split(path))


def at(db: Database, path: bytes) -> Photo | None:
    return next(iter(all_at(db, path)), None)


def with_ids(db: Database, ids: Iterable[int]) -> list[Photo]:
    return _select(db, f"photos.id IN {LISTED}", [listed(ids)])


def with_numbers(db: Database, numbers: Iterable[int]) -> dict[int, Photo]:
    where = f"serial IN {LISTED} OR (photos.id IN {LISTED} AND serial IS NULL)"
    return {photo.number: photo for photo in _select(db, where, [listed(numbers)] * 2)}


def with_file_id(db: Database, file_id: bytes) -> list[Photo]:
    """Hard links share one id."""
    return _select(db, "file_id = ?", [file_id]) if file_id else []


def with_twins(db: Database) -> list[Photo]:
    """Return the photos that share their fingerprint with another."""
    repeated = """SELECT fingerprint FROM photos WHERE fingerprint NOT NULL AND folder NOT NULL
        GROUP BY fingerprint HAVING count(*) > 1"""
    return _select(db, f"fingerprint IN ({repeated})", [])


def showing(db: Database, pictures: Iterable[int]) -> list[Photo]:
    return _select(db, f"picture IN {LISTED}", [listed(pictures)])


def raws_of(db: Database, photos: Iterable[int]) -> list[Photo]:
    """Return the RAWs and the films that these photos are shown for."""
    return _select(db, f"partner IN {LISTED}", [listed(photos)])


def partners_of(db: Database, photos: Sequence[Photo]) -> list[Photo]:
    """Return the RAWs of these JPEGs, and the JPEGs of these RAWs."""
    raws = raws_of(db, [photo.id for photo in photos])
    return raws + with_ids(db, [photo.partner for photo in photos if photo.partner])


def with_fingerprint(db: Database, fingerprint: bytes | None) -> list[Photo]:
    return _select(db, "fingerprint = ?", [fingerprint])


def with_picture_hash(db: Database, digest: bytes | None) -> list[Photo]:
    return _select(db, "picture = (SELECT id FROM pictures WHERE hash = ?)", [digest])


def with_copies(db: Database) -> list[Photo]:
    """Those whose picture is linked to another, or is shown by several files."""
    pictures = """SELECT first FROM links UNION SELECT second FROM links UNION
        SELECT picture FROM photos WHERE picture NOT NULL GROUP BY picture HAVING count(*) > 1"""
    return _select(db, f"picture IN ({pictures})", [])


def companions_of(db: Database, photos: Sequence[Photo]) -> dict[int, list[Photo]]:
    """Return, by each photo's id, the photos of its picture and its RAWs."""
    twins, raws = defaultdict(list), defaultdict(list)
    for twin in showing(db, {photo.picture for photo in photos}):
        twins[twin.picture].append(twin)
    for raw in raws_of(db, [photo.id for photo in photos]):
        raws[raw.partner].append(raw)
    return {photo.id: twins[photo.picture] + raws[photo.id] for photo in photos}


def all_ids(db: Database) -> list[int]:
    return [photo for (photo,) in db.execute("SELECT id FROM photos ORDER BY id")]


def count(db: Database) -> int:
    return int(db.execute("SELECT count(*) FROM photos").fetchone()[0])


def filter_values(db: Database, ids: Iterable[int]) -> list[tuple[int, ...]]:
    """Return each photo's id, the picture that it shows, its partner, and its `FILTER_COLUMNS`."""
    # No filter brings a live photo's film out from behind its still, as one may a RAW.
    shown = "iif(folder AND (partner ISNULL OR duration ISNULL), picture, 0)"
    wanted = [shown, "partner", *(sql for sql, _ in FILTER_COLUMNS.values())]
    columns = ", ".join(f"coalesce({sql}, 0)" for sql in wanted)
    query = f"SELECT id, {columns} FROM photos WHERE id IN {LISTED}"
    return db.execute(query, [listed(ids)]).fetchall()


def paired_raws_among(db: Database, ids: Iterable[int]) -> list[int]:
    query = f"SELECT id FROM photos WHERE id IN {LISTED} AND +partner NOT NULL ORDER BY id"
    return [photo for (photo,) in db.execute(query, [listed(ids)])]


def take_unbound(db: Database, limit: int) -> list[tuple[bytes | None, ...]]:
    """The path, fingerprint, picture hash and file id of photos that came, went or changed."""
    taken = db.execute(
        "DELETE FROM unbound WHERE rowid IN (SELECT rowid FROM unbound LIMIT ?) RETURNING photo",
        [limit],
    ).fetchall()
    rows = db.execute(
        f"""SELECT path, name, fingerprint, hash, file_id FROM photos
        LEFT JOIN folders ON folders.id = folder LEFT JOIN pictures ON pictures.id = picture
        WHERE photos.id IN {LISTED}""",
        [listed(photo for (photo,) in taken)],
    )
    return [(folder and folder + name, *content) for folder, name, *content in rows]


def any_unbound(db: Database) -> bool:
    return db.execute("SELECT 1 FROM unbound").fetchone() is not None


def set_all_unbound(db: Database, unbound: bool) -> None:
    db.execute("DELETE FROM unbound")
    if unbound:
        db.execute("INSERT INTO unbound SELECT id FROM photos")
