"""The roots, and where their volumes are mounted."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from huemap_daemon.storage.database import Database


class RootIdentity(NamedTuple):
    """This says which folder, on which volume, a root was when it was last scanned."""

    volume: str | None
    inode: str | None


def paths(db: Database, *, hidden_too: bool = False) -> dict[bytes, bytes]:
    """Return each root's present path, by the path that names it in the config."""
    query = "SELECT named, path FROM roots WHERE ? OR hidden_since IS NULL ORDER BY rowid"
    return dict(db.execute(query, [hidden_too]))


def add(db: Database, named: bytes, path: bytes) -> None:
    db.execute("INSERT INTO roots (named, path) VALUES (?, ?)", [named, path])


def set_hidden(db: Database, named: bytes, since: float | None) -> None:
    db.execute("UPDATE roots SET hidden_since = ? WHERE named = ?", [since, named])


def drop_hidden(db: Database, before: float) -> None:
    db.execute("DELETE FROM roots WHERE hidden_since < ?", [before])


def set_successor(db: Database, path: bytes, successor: bytes | None) -> None:
    db.execute("UPDATE roots SET successor = ? WHERE path = ?", [successor, path])


def successors(db: Database) -> dict[bytes, bytes]:
    return dict(db.execute("SELECT path, successor FROM roots WHERE successor NOT NULL"))


def drop(db: Database, named: bytes) -> None:
    db.execute("DELETE FROM roots WHERE named = ?", [named])


def rename_to_path(db: Database, named: bytes) -> None:
    db.execute("UPDATE OR REPLACE roots SET named = path WHERE named = ?", [named])


def move(db: Database, path: bytes, new_path: bytes) -> None:
    db.execute("UPDATE roots SET path = ? WHERE path = ?", [new_path, path])


def identity(db: Database, path: bytes) -> RootIdentity:
    row = db.execute("SELECT volume, inode FROM roots WHERE path = ?", [path]).fetchone()
    return RootIdentity(*row or (None, None))


def set_identity(db: Database, path: bytes, to: RootIdentity) -> None:
    db.execute("UPDATE roots SET volume = ?, inode = ? WHERE path = ?", [*to, path])


def rename_volume(db: Database, old: str, new: str) -> None:
    for table in ("roots", "folders"):
        db.execute(f"UPDATE OR IGNORE {table} SET volume = ? WHERE volume = ?", [new, old])


def mount_points(db: Database) -> dict[str, set[bytes]]:
    points = defaultdict(set)
    for volume, point in db.execute("SELECT volume, point FROM mounts"):
        points[volume].add(point)
    return dict(points)


def set_mount_points(db: Database, points: Mapping[str, Iterable[bytes]]) -> None:
    db.execute("DELETE FROM mounts")
    rows = [(volume, point) for volume in points for point in points[volume]]
    db.executemany("INSERT INTO mounts VALUES (?, ?)", rows)
