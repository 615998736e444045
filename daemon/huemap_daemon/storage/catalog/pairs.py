"""A RAW and the JPEG of the same shot are one photo to the user."""

import re

from huemap_daemon.storage.database import Database

# The two files of a shot can be stamped a moment apart.
SAME_SHOT_SECONDS = 2

_FORMAT_FOLDER = re.compile(
    rb"(?<=/)_?(raws?|jpe?gs?|hei[cf]|dng|cr[23]|nef|arw|raf|orf|rw2|pef)/\Z", re.IGNORECASE
)
# Phones mark each file of a shot: PXL_1.RAW-01.MP.COVER.jpg goes with PXL_1.RAW-02.ORIGINAL.dng.
_MARKS_AND_SUFFIX = re.compile(rb"(\.[A-Z][A-Z0-9_-]*|[_-](?i:raw))*\.[^.]*\Z")


def album_of(folder: bytes) -> bytes:
    return _FORMAT_FOLDER.sub(b"", folder)


def stem_of(name: bytes) -> bytes:
    return _MARKS_AND_SUFFIX.sub(b"", name).lower()


def refresh(db: Database) -> None:
    """Find the partner of each RAW whose namesakes have changed."""
    db.execute(
        """UPDATE photos AS negative SET partner = (
            SELECT print.id FROM folders AS here
            CROSS JOIN folders AS near ON near.album = here.album AND near.volume = here.volume
            CROSS JOIN photos AS print
                ON print.stem = negative.stem AND print.raw = 0 AND print.folder = near.id
            WHERE here.id = negative.folder AND print.picture NOT NULL
                AND coalesce(abs(print.taken - negative.taken), 0) <= ?
            ORDER BY near.path, print.name LIMIT 1
        ) WHERE raw = 1 AND stem IN (SELECT stem FROM unpaired)""",
        [SAME_SHOT_SECONDS],
    )
    db.execute("DELETE FROM unpaired WHERE 1")
