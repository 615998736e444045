"""What the catalog knows of the files behind a picture, for telling copies apart."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from huemap_core.imaging.metadata import Provenance, Shot
from huemap_core.retrieval.copies import EncodingInfo
from huemap_daemon.storage.database import LISTED, Database, listed
from huemap_daemon.storage.dates import iso_date
from huemap_daemon.storage.fingerprint import Stat

_PROVENANCE = msgspec.json.Decoder(Provenance)


class PhotoFile(NamedTuple):
    """This is a photo's own file, as it was when it was read."""

    path: bytes
    online: bool
    stat: Stat
    turn: int
    encoding: EncodingInfo
    provenance: Provenance


class Annotations(NamedTuple):
    """These are what is written about one photo, and could be lost with it."""

    texts: frozenset[str]
    keywords: frozenset[str]
    rating: int
    # This is only a date that the file or a sidecar states.
    date: int | None
    has_sidecar: bool


def of_photos(db: Database, ids: Iterable[int]) -> dict[int, PhotoFile]:
    return {photo: each for photo, _, each in _select(db, f"photos.id IN {LISTED}", ids)}


def of_pictures(db: Database, ids: Iterable[int]) -> dict[int, list[PhotoFile]]:
    found = defaultdict(list)
    for _, picture, each in _select(db, f"picture IN {LISTED}", ids):
        found[picture].append(each)
    return found


def shots_of(files: Iterable[PhotoFile]) -> list[Shot]:
    return [file.provenance.shot for file in files if file.provenance.shot]


def _select(db: Database, where: str, ids: Iterable[int]) -> list[tuple[int, int, PhotoFile]]:
    rows = db.execute(
        f"""SELECT photos.id, picture, path, name, online, size, mtime, ctime, turn,
            format, quality, from_camera, provenance, taken
        FROM photos CROSS JOIN folders ON folders.id = folder WHERE {where} AND quality NOT NULL""",
        [listed(ids)],
    )
    found = []
    for (
        photo,
        picture,
        folder,
        name,
        online,
        *stat,
        turn,
        kind,
        quality,
        camera,
        own,
        taken,
    ) in rows:
        # A photo that has been offline since an upgrade has only its date to go by.
        shot = {"second": iso_date(taken)} if not own and camera and taken else {}
        provenance = _PROVENANCE.decode(own) if own else Provenance(shot)
        encoding = EncodingInfo(kind, quality, bool(camera))
        file = PhotoFile(folder + name, online, tuple(stat), turn, encoding, provenance)
        found.append((photo, picture, file))
    return found


def pictures_of_same_second(db: Database, picture: int, limit: int) -> list[int]:
    rows = db.execute(
        """SELECT DISTINCT other.picture FROM photos AS own CROSS JOIN photos AS other
        ON other.taken = own.taken AND other.camera = own.camera AND other.camera NOT NULL
        WHERE own.picture = ?1 AND other.picture != ?1 LIMIT ?2""",
        [picture, limit],
    )
    return [other for (other,) in rows]


def annotations(db: Database, ids: Iterable[int]) -> dict[int, Annotations]:
    rows = db.execute(
        f"""SELECT id, title, caption, people, rating,
            iif(date_source = 'sidecar', true_date, taken), instr(sidecars, x'2f'),
            (SELECT group_concat(keyword) FROM photo_keywords WHERE photo = photos.id)
        FROM photos WHERE id IN {LISTED}""",
        [listed(ids)],
    )
    return {
        photo: Annotations(
            frozenset([*title.splitlines(), *caption.splitlines()]),
            frozenset([*people.splitlines(), *filter(None, (words or "").split(","))]),
            rating,
            date,
            bool(has_sidecar),
        )
        for photo, title, caption, people, rating, date, has_sidecar, words in rows
    }
