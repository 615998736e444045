"""The folders that hold photos, each on its volume."""

from collections.abc import Iterable
from typing import NamedTuple

from huemap_daemon.storage import paths, sidecars
from huemap_daemon.storage.catalog import pairs
from huemap_daemon.storage.catalog.states import PENDING, State
from huemap_daemon.storage.database import LISTED, Database, listed


class CatalogFolder(NamedTuple):
    """This is a folder with photos, on one volume."""

    id: int
    path: bytes
    volume: str
    online: bool
    digest: int | None


_SELECT = "SELECT id, path, volume, online, digest FROM folders"


def under(db: Database, top: bytes) -> list[CatalogFolder]:
    rows = db.execute(f"{_SELECT} WHERE path >= ? AND path < ?", paths.span(top))
    return [CatalogFolder(*row) for row in rows]


def at(db: Database, path: bytes) -> list[CatalogFolder]:
    return [CatalogFolder(*row) for row in db.execute(f"{_SELECT} WHERE path = ?", [path])]


def volumes_under(db: Database, top: bytes) -> set[str]:
    query = "SELECT DISTINCT volume FROM folders WHERE path >= ? AND path < ?"
    return {volume for (volume,) in db.execute(query, paths.span(top))}


def ensure(db: Database, path: bytes, volume: str) -> int:
    (folder,) = db.execute(
        """INSERT INTO folders (path, volume, album) VALUES (?, ?, ?)
        ON CONFLICT DO UPDATE SET online = 1 RETURNING id""",
        [path, volume, pairs.album_of(path)],
    ).fetchone()
    return int(folder)


def set_online(db: Database, ids: Iterable[int], online: bool) -> None:
    chosen = listed(ids)
    db.execute(f"UPDATE folders SET online = ? WHERE id IN {LISTED}", [online, chosen])
    if not online:
        db.execute(
            f"UPDATE photos SET state = ? WHERE {PENDING} AND folder IN {LISTED}",
            [State.POSTPONED, chosen],
        )


def set_digest(db: Database, folder: int, digest: int, photos: int) -> None:
    """Store a listing's digest, unless a photo has left or been postponed since the comparison."""
    db.execute(
        f"""UPDATE folders SET digest = ?2 WHERE id = ?1 AND ?3 =
        (SELECT count(*) FROM photos WHERE folder = ?1 AND +state != {State.POSTPONED}
            AND sidecars != ?4)""",
        [folder, digest, photos, sidecars.UNKNOWN],
    )


def move(db: Database, folder: int, path: bytes) -> None:
    db.execute(
        "UPDATE OR IGNORE folders SET path = ?, album = ? WHERE id = ?",
        [path, pairs.album_of(path), folder],
    )
    db.execute("INSERT INTO unbound SELECT id FROM photos WHERE folder = ?", [folder])


def set_hidden(db: Database, ids: Iterable[int], hidden: bool) -> None:
    """Take the folders' photos out of the library without forgetting them, or return them."""
    if hidden:
        change = f"""hidden_folder = folder, folder = NULL,
            state = iif({PENDING}, {State.POSTPONED}, state) WHERE folder IN {LISTED}"""
    else:
        change = f"folder = hidden_folder, hidden_folder = NULL WHERE hidden_folder IN {LISTED}"
    db.execute(f"UPDATE photos SET {change}", [listed(ids)])


def sample_files(db: Database, top: bytes, volume: str, count: int) -> list[tuple[bytes, int]]:
    """Return the path and size of some photos below a folder, spread over all of it."""
    rows = db.execute(
        """SELECT path, name, size FROM folders CROSS JOIN photos ON folder = folders.id
        WHERE path >= ? AND path < ? AND volume = ? ORDER BY fingerprint LIMIT ?""",
        [*paths.span(top), volume, count],
    )
    return [(folder + name, size) for folder, name, size in rows]


def has_all_of(db: Database, new: bytes, old: bytes) -> bool:
    """Return whether each photo below the old folder has a twin below the new one."""
    lacking = db.execute(
        """SELECT 1 FROM folders CROSS JOIN photos AS own ON own.folder = folders.id
        WHERE path >= ?1 AND path < ?2 AND fingerprint NOT NULL AND NOT EXISTS (
            SELECT 1 FROM photos AS twin CROSS JOIN folders AS place ON place.id = twin.folder
            WHERE twin.fingerprint = own.fingerprint AND place.online
            AND place.path >= ?3 AND place.path < ?4)""",
        [*paths.span(old), *paths.span(new)],
    )
    return lacking.fetchone() is None


def delete(db: Database, ids: Iterable[int]) -> None:
    """Delete folders with their photos, and the pictures that only those show."""
    db.execute(f"DELETE FROM folders WHERE id IN {LISTED}", [listed(ids)])
