"""Which of several files of one picture a person would keep. Searches show that one too."""

import re
from collections.abc import Sequence

from huemap_daemon.scanning.managed import is_in_bundle
from huemap_daemon.storage.catalog.photos import Photo

# Copying to another kind of disk can shift a file's time by a time zone, and that is no age.
CLOCK_SLACK_NANOSECONDS = 2 * 86_400 * 10**9

_SAYS_COPY = re.compile(
    "backup|download|sicherung|sauvegarde|téléchargement|descargas|scaricati|копия|副本|コピー"
    r"|(?<![a-z])(?:[ck]op(?:y|ies?|ia)|bak|te?mp)(?![a-z])|\(\d{1,2}\)"
)


def in_order_of_preference(photos: Sequence[Photo]) -> list[Photo]:
    """First comes the one that more hangs on, then the older, then the one not named as a copy."""
    if len(photos) < 2:
        return list(photos)
    oldest = min(photo.mtime for photo in photos)

    def drawbacks(photo: Photo) -> tuple[object, ...]:
        return (
            photo.is_link or is_in_bundle(photo.folder),
            -photo.set_size,
            photo.mtime - oldest > CLOCK_SLACK_NANOSECONDS,
            len(_SAYS_COPY.findall(photo.path.decode(errors="replace").lower())),
            photo.mtime,
            len(photo.path),
            photo.path,
        )

    return sorted(photos, key=drawbacks)
