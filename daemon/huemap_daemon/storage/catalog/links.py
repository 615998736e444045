"""Pairs of pictures of which one is a verified copy of the other."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import msgspec

from huemap_core.retrieval.copies import Relation
from huemap_daemon.storage.database import LISTED, Database, listed
from huemap_daemon.storage.record_schema import COPIES

# This is an encoded preview, with the full picture's width and height.
SizedPreview = tuple[bytes, tuple[int, int]]


class UnlinkedPicture(NamedTuple):
    """This picture's copies have not been looked for yet."""

    id: int


def due(db: Database, limit: int, busy: Collection[int]) -> list[UnlinkedPicture]:
    query = f"SELECT picture FROM backlog WHERE stage = ? AND picture NOT IN {LISTED} LIMIT ?"
    return list(map(UnlinkedPicture._make, db.execute(query, [COPIES, listed(busy), limit])))


def samples(
    db: Database, pictures: Iterable[int], videos_too: bool = False
) -> dict[int, SizedPreview]:
    """A video is never a copy of a still, and its one frame makes it no copy of a video."""
    rows = db.execute(
        f"""SELECT previews.picture, data, width, height FROM previews JOIN photos
        ON photos.id = (SELECT min(id) FROM photos WHERE picture = previews.picture)
        WHERE previews.picture IN {LISTED} AND (duration ISNULL OR ?)""",
        [listed(pictures), videos_too],
    )
    return {picture: (data, (width, height)) for picture, data, width, height in rows}


def of_picture(db: Database, picture: int) -> dict[int, Relation]:
    """Return each linked picture as a copy of this one."""
    query = "SELECT first, second, relation FROM links WHERE first = ?1 OR second = ?1"
    found: dict[int, Relation] = {}
    for first, second, stored in db.execute(query, [picture]):
        relation = msgspec.json.decode(stored, type=Relation)
        found |= {second: relation} if first == picture else {first: relation.inverted()}
    return found


def record(db: Database, picture: int, copies: Mapping[int, Relation], is_unchecked: bool) -> None:
    if is_unchecked:
        db.execute(
            "INSERT OR IGNORE INTO unchecked SELECT id FROM pictures WHERE id = ?", [picture]
        )
    db.execute("DELETE FROM backlog WHERE stage = ? AND picture = ?", [COPIES, picture])
    # Two frames pass for copies until a third one comes.
    frames = [other for other, relation in copies.items() if relation.are_frames]
    for frame in frames:
        for other, link in of_picture(db, frame).items():
            if other in frames and not link.are_frames:
                db.execute("DELETE FROM links WHERE first = ? AND second = ?", [frame, other])
    db.executemany(
        """INSERT OR IGNORE INTO links SELECT ?1, ?2, ?3
        WHERE (SELECT count(*) FROM pictures WHERE id IN (?1, ?2)) = 2""",
        [(picture, copy, msgspec.json.encode(relation)) for copy, relation in copies.items()],
    )


def everything(db: Database) -> dict[tuple[bytes, bytes], Relation]:
    """By the two pictures' hashes; a relation is the second as a copy of the first."""
    rows = db.execute(
        """SELECT one.hash, other.hash, relation FROM links
        JOIN pictures AS one ON one.id = first JOIN pictures AS other ON other.id = second"""
    )
    decoder = msgspec.json.Decoder(Relation)
    return {(first, second): decoder.decode(relation) for first, second, relation in rows}
