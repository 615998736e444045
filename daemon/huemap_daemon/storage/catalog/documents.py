"""Writing the full-text index: one document a photo, with all the words that find it."""

import os
from collections import defaultdict
from functools import lru_cache

from huemap_daemon.storage.catalog import roots
from huemap_daemon.storage.database import LISTED, Database, listed
from huemap_daemon.storage.tokens import joined_tokens, stored_tokens

# One edit writes this many at most, which takes under a second. An upgrade leaves far more.
SLICE = 10_000

_tokens_of_repeated = lru_cache(1024)(stored_tokens)


def any_stale(db: Database) -> bool:
    return db.execute("SELECT 1 FROM stale_documents").fetchone() is not None


def refresh(db: Database) -> None:
    """Bring stale documents up to date, the latest changes first."""
    if not any_stale(db):
        return
    taken = db.execute(
        """DELETE FROM stale_documents WHERE rowid IN
        (SELECT rowid FROM stale_documents ORDER BY rowid DESC LIMIT ?) RETURNING photo""",
        [SLICE],
    )
    stale = {photo for (photo,) in taken.fetchall()}
    partners = _partners(db, stale)
    stale.update(partners)
    partners = _partners(db, stale)
    wanted = _tokens_of_photos(db, stale, partners)
    query = f"SELECT id, photo, labels, others FROM documents WHERE photo IN {LISTED} ORDER BY id"
    outdated = []
    for number, photo, *tokens in db.execute(query, [listed(stale)]).fetchall():
        if wanted.get(photo) == tokens:
            del wanted[photo]
        else:
            outdated.append((number, photo, *tokens))
    db.executemany("DELETE FROM documents WHERE id = ?", [row[:1] for row in outdated])
    insert = "INSERT INTO documents (photo, labels, others) VALUES (?, ?, ?)"
    added = [(db.execute(insert, [p, *each]).lastrowid, *each) for p, each in wanted.items()]
    # The photos' rows in the index hold their documents' ids.
    changed = [(photo,) for photo in {*wanted, *(row[1] for row in outdated)}]
    db.executemany("INSERT INTO journal (picture, photo) VALUES (0, ?)", changed)
    # FTS5 writes a segment whenever another statement comes between these, so no trigger does it.
    db.executemany(
        "INSERT INTO words (words, rowid, labels, others) VALUES ('delete', ?, ?, ?)",
        [(number, *tokens) for number, _, *tokens in outdated],
    )
    db.executemany("INSERT INTO words (rowid, labels, others) VALUES (?, ?, ?)", added)


def example_words(db: Database) -> list[str]:
    """Return a keyword, a person and a folder's name that some photo has, where there is one."""
    latest = "(SELECT photo FROM documents ORDER BY id DESC LIMIT 2000)"
    found = db.execute(
        f"""SELECT * FROM (SELECT keywords.keyword FROM photo_keywords
            CROSS JOIN keywords ON id = photo_keywords.keyword WHERE photo IN {latest}
            GROUP BY id ORDER BY count(*) DESC LIMIT 1)
        UNION ALL SELECT * FROM (SELECT people FROM photos WHERE id IN {latest} AND people != ''
            GROUP BY people ORDER BY count(*) DESC LIMIT 1)"""
    )
    examples = [text.splitlines()[0].rpartition("/")[2] for (text,) in found]
    tops = set(roots.paths(db).values())
    fullest = db.execute(
        "SELECT path FROM folders WHERE searchable ORDER BY searchable DESC LIMIT 20"
    )
    names = (
        path.split(b"/")[-2].decode(errors="replace") for (path,) in fullest if path not in tops
    )
    return examples + [name for name in names if name.replace(" ", "").isalpha()][:1]


def _partners(db: Database, photos: set[int]) -> dict[int, list[int]]:
    """Return the RAWs of those that are JPEGs, and the JPEGs of the RAWs, both ways round."""
    pairs = db.execute(
        f"""SELECT id, partner FROM photos WHERE id IN {LISTED} AND +partner NOT NULL
        UNION SELECT id, partner FROM photos WHERE partner IN {LISTED}""",
        [listed(photos)] * 2,
    )
    partners = defaultdict(list)
    for raw, jpeg in pairs:
        partners[raw].append(jpeg)
        partners[jpeg].append(raw)
    return partners


def _tokens_of_photos(
    db: Database, photos: set[int], partners: dict[int, list[int]]
) -> dict[int, list[str]]:
    """Return the labels and the other tokens of each photo that can be shown."""
    ids = listed({*photos, *partners})
    labels, captions = defaultdict[int, list[str]](list), defaultdict[int, list[str]](list)
    names = {}
    for photo, keyword in db.execute(
        f"""SELECT photo, keywords.keyword FROM photo_keywords
        CROSS JOIN keywords ON id = photo_keywords.keyword WHERE photo IN {LISTED}""",
        [ids],
    ):
        labels[photo].append(_tokens_of_repeated(keyword))
    outermost_first = sorted(roots.paths(db).values())
    for photo, folder, name, title, caption, people in db.execute(
        f"""SELECT photos.id, path, name, title, caption, people
        FROM photos CROSS JOIN folders ON folders.id = folder
        WHERE photos.id IN {LISTED} AND +picture NOT NULL ORDER BY photos.id""",
        [ids],
    ):
        root = next((root for root in outermost_first if folder.startswith(root)), folder)
        below = os.fsdecode(folder[len(root) :])
        names[photo] = [stored_tokens(os.fsdecode(name)), _tokens_of_repeated(below)]
        labels[photo] += map(_tokens_of_repeated, people.splitlines())
        captions[photo] += map(stored_tokens, title.splitlines() + caption.splitlines())
    tokens = {}
    for photo in filter(photos.__contains__, names):
        pair = [photo, *partners.get(photo, ())]
        tokens[photo] = [
            joined_tokens(text for each in pair for text in labels[each]),
            joined_tokens([*names[photo], *(text for each in pair for text in captions[each])]),
        ]
    return tokens
