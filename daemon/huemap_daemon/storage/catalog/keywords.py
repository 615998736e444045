"""Keywords from the photo, from its sidecars and from the user, and the terms that find them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal

from huemap_daemon.storage.database import LISTED, Database, listed

Source = Literal["embedded", "sidecar", "user"]

# A RAW's keywords count for the JPEG that is shown for it.
_TAGGED = """FROM photo_keywords CROSS JOIN photos AS own ON own.id = photo
    CROSS JOIN photos AS shown ON shown.id = coalesce(own.partner, own.id)
    WHERE own.folder NOT NULL"""
_FOUND_BY = "keyword IN (SELECT keyword FROM terms WHERE term = ?)"


def fold(text: str) -> str:
    """Letter case and accents do not matter to a search."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return re.sub(r"[\u0300-\u036f]", "", decomposed)


def terms_of(text: str) -> list[str]:
    """The words of a keyword or of a search, without the punctuation around and between them."""
    parts = re.split(r"[\s,/|_-]+", fold(text))
    return [part.strip("\"'()[].;:!?") or part for part in parts if part]


def replace(db: Database, photo: int, source: Source, keywords: Iterable[Sequence[str]]) -> None:
    """Each keyword is a path through its hierarchy."""
    db.execute("DELETE FROM photo_keywords WHERE photo = ? AND source = ?", [photo, source])
    for levels in keywords:
        db.execute(
            "INSERT OR IGNORE INTO photo_keywords VALUES (?, ?, ?)",
            [photo, source, _id_of(db, "/".join(levels))],
        )


def _id_of(db: Database, keyword: str) -> int:
    if known := db.execute("SELECT id FROM keywords WHERE keyword = ?", [keyword]).fetchone():
        return int(known[0])
    number = db.execute("INSERT INTO keywords (keyword) VALUES (?)", [keyword]).lastrowid or 0
    db.executemany("INSERT INTO terms VALUES (?, ?)", [(t, number) for t in {*terms_of(keyword)}])
    return number


def copy_embedded(db: Database, source: int, target: int) -> None:
    db.execute("DELETE FROM photo_keywords WHERE photo = ? AND source = 'embedded'", [target])
    db.execute(
        """INSERT INTO photo_keywords SELECT ?, source, keyword FROM photo_keywords
        WHERE photo = ? AND source = 'embedded'""",
        [target, source],
    )


def drop_source(db: Database, source: Source) -> None:
    db.execute("DELETE FROM photo_keywords WHERE source = ?", [source])


def known_terms(db: Database, terms: Iterable[str]) -> set[str]:
    query = f"SELECT value FROM {LISTED} WHERE EXISTS (SELECT 1 FROM terms WHERE term = value)"
    return {term for (term,) in db.execute(query, [listed(terms)])}


def terms_like(db: Database, term: str) -> list[str]:
    """Those of about its length that begin as it does: few enough to compare with it one by one."""
    rows = db.execute(
        """SELECT DISTINCT term FROM terms WHERE term >= ?1 AND term < ?1 || char(1114111)
        AND abs(length(term) - ?2) <= 2""",
        [term[0], len(term)],
    )
    return [like for (like,) in rows]


def pictures_with(db: Database, term: str) -> str:
    """A picture and its date for each photo that the term finds, as one list of numbers."""
    (numbers,) = db.execute(
        f"""SELECT group_concat(shown.picture || ',' || shown.date) {_TAGGED} AND {_FOUND_BY}""",
        [term],
    ).fetchone()
    return str(numbers or "")


def photos_with(db: Database, terms: Iterable[str], pictures: Iterable[int]) -> set[int]:
    """Among the photos of these pictures, those that a term finds."""
    rows = db.execute(
        f"""SELECT photos.id FROM photos CROSS JOIN photo_keywords ON photo = photos.id
        CROSS JOIN terms USING (keyword) WHERE picture IN {LISTED} AND term IN {LISTED}""",
        [listed(pictures), listed(terms)],
    )
    return {photo for (photo,) in rows}


def counts(db: Database, photos: Iterable[int] | None = None) -> list[tuple[str, int]]:
    """How many of the photos, or of all, have each keyword."""
    if photos is None:
        # The few photos that are gone or paired are found once, so that no other is looked up.
        shown = """iif(photo IN (SELECT id FROM photos WHERE partner NOT NULL),
            (SELECT partner FROM photos WHERE id = photo), photo)"""
        links = (
            "FROM photo_keywords WHERE photo NOT IN (SELECT id FROM photos WHERE folder IS NULL)"
        )
        values = []
    else:
        shown, values = "shown.id", [listed(photos)] * 3
        links = f"""{_TAGGED} AND photo IN (SELECT id FROM photos WHERE id IN {LISTED}
            OR partner IN {LISTED} UNION SELECT partner FROM photos WHERE id IN {LISTED})"""
    rows = db.execute(
        f"""SELECT (SELECT keyword FROM keywords WHERE id = photo_keywords.keyword),
        count(DISTINCT {shown}) {links} GROUP BY photo_keywords.keyword""",
        values,
    )
    return sorted(rows, key=lambda row: (fold(row[0]), row[0]))


def only_in_files(db: Database, photo: int) -> list[str]:
    """The photo's keywords that are not the user's own."""
    rows = db.execute(
        """SELECT keywords.keyword FROM photo_keywords JOIN keywords ON id = photo_keywords.keyword
        WHERE photo = ? GROUP BY id HAVING NOT max(source = 'user')""",
        [photo],
    )
    return [keyword for (keyword,) in rows]


def of_pictures(db: Database) -> tuple[str, dict[int, str]]:
    """Each picture and keyword that go together, as one list of numbers; and the keywords."""
    (numbers,) = db.execute(
        f"SELECT group_concat(shown.picture || ',' || keyword) {_TAGGED}"
    ).fetchone()
    return str(numbers or ""), dict(db.execute("SELECT id, keyword FROM keywords"))
