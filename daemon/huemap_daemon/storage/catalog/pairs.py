"""A RAW and its JPEG are one photo to the user, and so are a live photo's film and its still."""

import re

from huemap_daemon.storage.database import Database

# The two files of a shot can be stamped a moment apart.
SAME_SHOT_SECONDS = 2
# A live photo's film lasts about 3 s. A longer video is more than the still that has its name.
LONGEST_FILM_SECONDS = 6.5
# A film's date may be that of another time zone.
_ZONES_SECONDS = 27 * 3600
_IS_STILL = """{0}.raw = 0 AND {0}.picture NOT NULL AND {0}.duration ISNULL
    AND {0}.format IS NOT 'svg'"""

_FORMAT_FOLDER = re.compile(
    rb"(?<=/)_?(raws?|jpe?gs?|hei[cf]|dng|cr[23]|nef|arw|raf|orf|rw2|pef)/\Z", re.IGNORECASE
)
# Phones mark each file of a shot: PXL_1.RAW-01.MP.COVER.jpg goes with PXL_1.RAW-02.ORIGINAL.dng.
_MARKS_AND_SUFFIX = re.compile(rb"(\.[A-Z][A-Z0-9_-]*|[_-](?i:raw)|_HEVC)*\.[^.]*\Z")


def album_of(folder: bytes) -> bytes:
    return _FORMAT_FOLDER.sub(b"", folder)


def stem_of(name: bytes) -> bytes:
    return _MARKS_AND_SUFFIX.sub(b"", name).lower()


def refresh(db: Database) -> None:
    """Find the partner of each RAW and each film whose namesakes have changed."""
    db.execute(
        f"""UPDATE photos AS negative SET partner = (
            SELECT print.id FROM folders AS here
            CROSS JOIN folders AS near ON near.album = here.album AND near.volume = here.volume
            CROSS JOIN photos AS print
                ON print.stem = negative.stem AND print.raw = 0 AND print.folder = near.id
            WHERE here.id = negative.folder AND {_IS_STILL.format("print")}
                AND coalesce(abs(print.taken - negative.taken), 0) <= ?
            ORDER BY near.path, print.name LIMIT 1
        ) WHERE raw = 1 AND stem IN (SELECT stem FROM unpaired)""",
        [SAME_SHOT_SECONDS],
    )
    db.execute(
        f"""UPDATE photos AS film SET partner = (
            SELECT still.id FROM photos AS still INDEXED BY photos_by_stem
            WHERE still.stem = film.stem AND still.folder = film.folder
                AND {_IS_STILL.format("still")} AND film.duration <= ?
                AND coalesce(abs(still.taken - film.taken), 0) <= ?
            ORDER BY still.name LIMIT 1
        ) WHERE stem IN (SELECT stem FROM unpaired) AND raw = 0
            AND (+duration NOT NULL OR +partner NOT NULL)""",
        [LONGEST_FILM_SECONDS, _ZONES_SECONDS],
    )
    db.execute("DELETE FROM unpaired WHERE 1")
