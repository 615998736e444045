"""Keywords from the photo, from its sidecars and from the user."""

from collections.abc import Iterable, Sequence
from typing import Literal
from unicodedata import normalize

from huemap_daemon.storage.database import LISTED, Database, listed

Source = Literal["embedded", "sidecar", "user"]

# A RAW's keywords count for the JPEG that is shown for it.
_TAGGED = """FROM photo_keywords CROSS JOIN photos AS own ON own.id = photo
    CROSS JOIN photos AS shown ON shown.id = coalesce(own.partner, own.id)
    WHERE own.folder NOT NULL"""


def replace(db: Database, photo: int, source: Source, keywords: Iterable[Sequence[str]]) -> None:
    """Set a photo's keywords from one source. Each is a path through its hierarchy."""
    db.execute("DELETE FROM photo_keywords WHERE photo = ? AND source = ?", [photo, source])
    add(db, photo, source, keywords)


def add(db: Database, photo: int, source: Source, keywords: Iterable[Sequence[str]]) -> None:
    for levels in keywords:
        db.execute(
            "INSERT OR IGNORE INTO photo_keywords VALUES (?, ?, ?)",
            [photo, source, _id_of(db, "/".join(levels))],
        )


def _id_of(db: Database, keyword: str) -> int:
    if known := db.execute("SELECT id FROM keywords WHERE keyword = ?", [keyword]).fetchone():
        return int(known[0])
    return db.execute("INSERT INTO keywords (keyword) VALUES (?)", [keyword]).lastrowid or 0


def copy_embedded(db: Database, source: int, target: int) -> None:
    db.execute("DELETE FROM photo_keywords WHERE photo = ? AND source = 'embedded'", [target])
    db.execute(
        """INSERT INTO photo_keywords SELECT ?, source, keyword FROM photo_keywords
        WHERE photo = ? AND source = 'embedded'""",
        [target, source],
    )


def drop_source(db: Database, source: Source) -> None:
    db.execute("DELETE FROM photo_keywords WHERE source = ?", [source])


def counts(db: Database, photos: Iterable[int] | None = None) -> list[tuple[str, int]]:
    """Count how many of these photos, or of all, have each keyword."""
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
    return sorted(rows, key=lambda row: (normalize("NFKD", row[0].casefold()), row[0]))


def only_in_files(db: Database, photo: int) -> list[str]:
    """The photo's keywords that are not the user's own."""
    rows = db.execute(
        """SELECT keywords.keyword FROM photo_keywords JOIN keywords ON id = photo_keywords.keyword
        WHERE photo = ? GROUP BY id HAVING NOT max(source = 'user')""",
        [photo],
    )
    return [keyword for (keyword,) in rows]


def of_pictures(db: Database) -> tuple[str, dict[int, str]]:
    """Return the text "picture,keyword,picture,keyword,…" of ids, and each keyword by its id."""
    (numbers,) = db.execute(
        f"SELECT group_concat(shown.picture || ',' || keyword) {_TAGGED}"
    ).fetchone()
    return str(numbers or ""), dict(db.execute("SELECT id, keyword FROM keywords"))
