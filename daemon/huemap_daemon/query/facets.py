"""What the library holds, for a client that offers filters: its years, cameras and types."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from huemap_daemon.query.view import LibraryView
from huemap_daemon.storage.catalog import documents, metadata
from huemap_daemon.storage.file_types import GROUPS, TYPES
from huemap_protocol import replies

_DAY_SECONDS = 86_400
# A file's time on the disk can be anything, and is counted in the nearest year within these.
_DAYS = np.arange("1826", "2100", dtype="datetime64[D]")


def facets_of(view: LibraryView) -> replies.Facets:
    """Years count the pictures that the view admits; cameras and types, all the files."""
    photos = view.snapshot.photos
    searchable = photos["picture_row"] >= 0
    with view.library.read() as db:
        cameras, words = metadata.cameras(db), documents.example_words(db)
    by_camera, types = Counter[str](), Counter[str]()
    for number, count in _counts(photos["camera"][searchable]).items():
        if camera := cameras.get(number):
            by_camera[camera.name] += count
    for number, count in _counts(photos["type"][searchable]).items():
        if name := TYPES.get(number):
            group = next((each for each in ("raw", "video") if name in GROUPS[each]), name)
            types[group] += count
    rated = int(np.count_nonzero(searchable & (photos["rating"] > 0)))
    return replies.Facets(_years(view), dict(by_camera), dict(types), rated, words)


def _years(view: LibraryView) -> dict[int, int]:
    photos, pictures = view.snapshot.photos, len(view.allowed)
    shown = view.shown_photos() & (photos["picture_row"] >= 0) & (photos["picture_row"] < pictures)
    # Of a picture's photos, one stands for it.
    dates = np.zeros(pictures, np.int64)
    dates[photos["picture_row"][shown]] = photos["date"][shown]
    days = (dates[view.allowed] // _DAY_SECONDS - _DAYS[0].astype(int)).clip(0, len(_DAYS) - 1)
    return _counts((_DAYS.astype("datetime64[Y]").astype(int) + 1970)[days])


def _counts(numbers: NDArray[np.integer]) -> dict[int, int]:
    counts = np.bincount(numbers)
    return {int(number): int(counts[number]) for number in np.flatnonzero(counts)}
