"""The roots, and where their volumes are mounted."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from huemap_daemon.database import Database


class Anchor(NamedTuple):
    """What a root was when it was last scanned."""

    volume: str | None
    inode: str | None


def paths(db: Database) -> dict[bytes, bytes]:
    """Each root's present path, by the path that names it in the config."""
    return dict(db.execute("SELECT named, path FROM roots ORDER BY rowid"))


def add(db: Database, named: bytes, path: bytes) -> None:
    db.execute("INSERT INTO roots (named, path) VALUES (?, ?)", [named, path])


def drop(db: Database, named: bytes) -> None:
    db.execute("DELETE FROM roots WHERE named = ?", [named])


def rename_to_path(db: Database, named: bytes) -> None:
    db.execute("UPDATE OR REPLACE roots SET named = path WHERE named = ?", [named])


def move(db: Database, path: bytes, new_path: bytes) -> None:
    db.execute("UPDATE roots SET path = ? WHERE path = ?", [new_path, path])


def anchor(db: Database, path: bytes) -> Anchor:
    row = db.execute("SELECT volume, inode FROM roots WHERE path = ?", [path]).fetchone()
    return Anchor(*row or (None, None))


def set_anchor(db: Database, path: bytes, to: Anchor) -> None:
    db.execute("UPDATE roots SET volume = ?, inode = ? WHERE path = ?", [*to, path])


def mount_points(db: Database) -> dict[str, set[bytes]]:
    points = defaultdict(set)
    for volume, point in db.execute("SELECT volume, point FROM mounts"):
        points[volume].add(point)
    return dict(points)


def set_mount_points(db: Database, points: Mapping[str, Iterable[bytes]]) -> None:
    db.execute("DELETE FROM mounts")
    rows = [(volume, point) for volume in points for point in points[volume]]
    db.executemany("INSERT INTO mounts VALUES (?, ?)", rows)
