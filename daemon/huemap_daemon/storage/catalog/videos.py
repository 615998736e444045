"""Looking videos up by their length."""

from huemap_core.imaging.footage import HEAD_BYTES, Footage, footage_of
from huemap_daemon.storage.database import Database

# A dashboard camera writes thousands of one length. So many are looked at, the nearest first.
_MOST_OF_A_LENGTH = 2000


def footage_of_picture(db: Database, picture: int) -> Footage | None:
    query = "SELECT substr(data, 1, ?) FROM previews WHERE picture = ?"
    row = db.execute(query, [HEAD_BYTES, picture]).fetchone()
    return footage_of(row[0]) if row else None


def is_only_a_film(db: Database, picture: int) -> bool:
    query = """SELECT 1 FROM photos INDEXED BY photos_by_picture
        WHERE picture = ? AND partner IS NULL"""
    return db.execute(query, [picture]).fetchone() is None


def about_as_long(db: Database, duration: float, slack: float) -> dict[int, Footage]:
    """Return those videos by picture. Live photos' films are left out."""
    rows = db.execute(
        """SELECT picture, substr(data, 1, ?4) FROM previews WHERE picture IN (
            SELECT picture FROM photos INDEXED BY videos_by_duration
            WHERE duration BETWEEN ?1 - ?2 AND ?1 + ?2 AND partner IS NULL AND folder NOT NULL
            ORDER BY abs(duration - ?1) LIMIT ?3)""",
        [duration, slack, _MOST_OF_A_LENGTH, HEAD_BYTES],
    )
    return {picture: footage for picture, head in rows if (footage := footage_of(head))}
