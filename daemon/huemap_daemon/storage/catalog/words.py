"""Searching the full-text index, which `documents` writes.

FTS5 lists a word's documents one by one, which takes 80 ms for "img" in a million photos. But
documents never change and their ids only rise. So a common word's answer is kept as a bitmap, and
FTS5 is asked only about the documents that came since.
"""

import zlib
from collections.abc import Iterable
from enum import StrEnum

import numpy as np

from huemap_core.arrays import Mask
from huemap_daemon.storage.catalog import connection
from huemap_daemon.storage.database import Database, listed

# FTS5 lists this many documents in 2 ms.
COMMON = 20_000


class Field(StrEnum):
    """A field says where a word is looked for. Its value is the filter of FTS5's columns."""

    ANY = ""
    # Keywords and people.
    LABELS = "labels:"
    # Titles, captions, and the names of the file and its folders.
    OTHERS = "others:"


def found_phrases(db: Database, phrases: Iterable[str], field: Field) -> list[str]:
    """Return those of the phrases that some photo has."""
    rows = db.execute(
        """SELECT value FROM json_each(?)
        WHERE EXISTS (SELECT 1 FROM words WHERE words MATCH ? || '"' || value || '"')""",
        [listed(phrases), field],
    )
    return [phrase for (phrase,) in rows]


def documents_with(db: Database, phrase: str, field: Field) -> Mask:
    """Return whether each document has the phrase. The first and the last entry stand for none."""
    query = f'{field}"{phrase}"'
    found, known = np.zeros(_newest_document(db) + 2, np.bool_), 0
    kept = db.execute("SELECT documents, bits FROM common_words WHERE query = ?", [query])
    for known, bits in kept:
        found[:known] = np.unpackbits(np.frombuffer(zlib.decompress(bits), np.uint8), count=known)
    (newer,) = db.execute(
        "SELECT group_concat(rowid) FROM words WHERE words MATCH ? AND rowid >= ?", [query, known]
    ).fetchone()
    found[np.fromstring(newer or "", np.int64, sep=",")] = True
    return found


def compact(db: Database, max_deleted_fraction: float) -> None:
    """Rid the index of deleted words, and renew the bitmaps, if enough has changed."""
    newest = _newest_document(db)
    (count,) = db.execute("SELECT count(*) FROM documents").fetchone()
    unpurged = newest - count - (connection.fact(db, "documents purged") or 0)
    is_purging = unpurged > count * max_deleted_fraction
    if is_purging:
        db.execute("INSERT INTO words (words) VALUES ('optimize')")
        connection.set_fact(db, "documents purged", newest - count)
    if is_purging or newest - (connection.fact(db, "documents counted") or 0) > COMMON // 2:
        common = db.execute("SELECT term FROM vocabulary WHERE doc > ?", [COMMON]).fetchall()
        bitmaps = [
            (f'{field}"{token}"', newest + 1, _packed(documents_with(db, token, field)))
            for (token,) in common
            for field in (Field.ANY, Field.LABELS)
        ]
        db.execute("DELETE FROM common_words")
        db.executemany("INSERT INTO common_words VALUES (?, ?, ?)", bitmaps)
        connection.set_fact(db, "documents counted", newest)


def _packed(documents: Mask) -> bytes:
    return zlib.compress(np.packbits(documents).tobytes(), level=1)


def _newest_document(db: Database) -> int:
    row = db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'documents'").fetchone()
    return int(row[0]) if row else 0
