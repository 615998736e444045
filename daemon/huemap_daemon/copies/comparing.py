"""The tasks that compare two pictures: by their previews, and where need be by their originals."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from functools import lru_cache
from typing import BinaryIO, NamedTuple

from huemap_core import imaging
from huemap_core.features.keypoints.words import StoredKeypoints
from huemap_core.imaging.metadata import read_metadata
from huemap_core.imaging.orientation import UPRIGHT
from huemap_core.retrieval.copies import Relation, Sample, read_encoding, verify
from huemap_core.retrieval.copies.descent import was_made_from
from huemap_core.retrieval.copies.differences import (
    LONG_SIDE,
    Pixels,
    has_retouched_spot,
    have_other_print,
    may_be_page,
    places_of_difference,
    side_for_spots,
)
from huemap_core.retrieval.copies.relation import Change
from huemap_core.retrieval.copies.series import verify_in_series
from huemap_daemon.indexing.workers.tasks import ChangedError, open_unchanged
from huemap_daemon.storage.catalog.links import SizedPreview
from huemap_daemon.storage.catalog.photo_files import PhotoFile
from huemap_daemon.storage.fingerprint import Stat, stat_of

PLACES_OF_DIFFERENCE = 5

# The previews have the last word on a file that cannot be decoded whole.
_BAD_CONTENT = (imaging.UnreadableError, MemoryError)
AWAY = (OSError, ChangedError)


class LinkTask(NamedTuple):
    """This task asks which of a picture's candidates are copies of it."""

    id: int
    # These three are of the picture itself and of its candidates.
    samples: Mapping[int, SizedPreview] = {}
    keypoints: Mapping[int, StoredKeypoints] = {}
    originals: Mapping[int, PhotoFile] = {}
    # These candidates' files are named and written like the picture's. The likeliest is first.
    in_series: Sequence[int] = ()


class Links(NamedTuple):
    """These are a picture's copies. They are unchecked if an original was needed, but away."""

    relations: dict[int, Relation]
    is_unchecked: bool = False


class PairTask(NamedTuple):
    """This task asks for a look at the originals of two pictures whose previews are related."""

    first: PhotoFile
    second: PhotoFile
    relation: Relation


def relations(picture: Sample, candidates: Mapping[int, Sample]) -> dict[int, Relation]:
    """Return those candidates that are copies of the picture."""
    found = zip(candidates, verify(picture, candidates.values()), strict=True)
    return {candidate: relation for candidate, relation in found if relation}


def samples_of(
    previews: Mapping[int, SizedPreview], stored: Mapping[int, StoredKeypoints] = {}
) -> dict[int, Sample]:
    return {
        picture: Sample(imaging.open_preview(preview), size, stored.get(picture))
        for picture, (preview, size) in previews.items()
    }


def links_of(task: LinkTask) -> Links:
    others = samples_of(task.samples, task.keypoints)
    own = others.pop(task.id, None)
    if own is None:
        return Links({})
    in_series = {other: others[other] for other in task.in_series if other in others}
    rest = {other: others[other] for other in others if other not in in_series}
    found = verify_in_series(own, in_series) | relations(own, rest)
    copies, is_unchecked = [other for other in found if not found[other].are_frames], False
    for other in [each for each in copies if {each, task.id} <= task.originals.keys()]:
        pair = task.originals[task.id], task.originals[other]
        try:
            if are_pages([own.rgb, others[other].rgb], pair) and holds_other_print(
                PairTask(*pair, found[other])
            ):
                del found[other]
            else:
                found[other] = _refined(*pair, found[other])
        except AWAY:
            is_unchecked = True
    _decoded.cache_clear()
    return Links(found, is_unchecked)


def preferred(files: Sequence[PhotoFile]) -> PhotoFile:
    """Return the one file of a picture to look at."""
    return max(files, key=lambda file: (file.online, _is_certainly_first(file)))


def are_pages(previews: Iterable[Pixels], files: Sequence[PhotoFile]) -> bool:
    is_photo = any(file.provenance.shot for file in files)
    return not is_photo and all(map(may_be_page, previews))


def holds_other_print(task: PairTask) -> bool:
    with suppress(*_BAD_CONTENT):
        return have_other_print(_pixels(task.first), _pixels(task.second), task.relation)
    return False


def places_where_they_differ(task: PairTask) -> list[tuple[float, float]]:
    pair = _pixels(task.first), _pixels(task.second)
    return places_of_difference(*pair, task.relation, PLACES_OF_DIFFERENCE)


def read_photo_file(path: bytes) -> PhotoFile:
    """Read of a file outside the library what the catalog has of its own."""
    with open_unchanged(path, stat := stat_of(os.stat(path))) as file:
        provenance = read_metadata(file).provenance
        return PhotoFile(path, True, stat, UPRIGHT, read_encoding(file), provenance)


def _refined(first: PhotoFile, second: PhotoFile, relation: Relation) -> Relation:
    """Add what only the originals can tell of two files whose previews look the same."""
    if not relation.looks_reduced:
        return relation
    relation = relation._replace(descent=_descent(first, second, relation))
    is_resaved = not relation.is_resized and first.encoding != second.encoding
    # A RAW takes long to develop, and a HEIC to decode, and a phone exports them by the thousand.
    is_export = not {"raw", "heif"}.isdisjoint((first.encoding.format, second.encoding.format))
    if is_resaved and not is_export:
        side = side_for_spots(relation.sizes[0])
        with suppress(*_BAD_CONTENT):
            if has_retouched_spot(_pixels(first, side), _pixels(second, side), relation):
                return relation._replace(changes=(Change.PARTIAL,))
    return relation


def _descent(first: PhotoFile, second: PhotoFile, relation: Relation) -> int:
    """Ask whether the file that seems the better was made from the other, if that can be told."""
    if first.turn != second.turn:
        return 0
    ours, theirs = (
        (width * height, file.encoding.quality)
        for (width, height), file in zip(relation.sizes, (first, second), strict=True)
    )
    finer, coarser = (first, second) if ours > theirs else (second, first)
    is_hopeless = ours == theirs or (ours[0] == theirs[0] and coarser.encoding.format != "jpeg")
    # A copy can lose the camera's marks, but does not gain them.
    has_more_marks = finer.provenance.shot and not coarser.provenance.shot
    if is_hopeless or has_more_marks or _is_certainly_first(finer):
        return 0
    with suppress(*_BAD_CONTENT), opened(finer) as large, opened(coarser) as small:
        if was_made_from(large, small):
            return 1 if finer is second else -1
    return 0


def _is_certainly_first(file: PhotoFile) -> bool:
    is_untouched = file.provenance.has_maker_note and not file.provenance.is_edited
    return file.encoding.format in ("raw", "heif") or (is_untouched and file.encoding.from_camera)


def opened(file: PhotoFile) -> AbstractContextManager[BinaryIO]:
    _require_online(file)
    return open_unchanged(file.path, file.stat)


def _pixels(file: PhotoFile, long_side: int = LONG_SIDE) -> Pixels:
    _require_online(file)
    return _decoded(file.path, file.stat, file.turn, long_side)


def _require_online(file: PhotoFile) -> None:
    """Its path is not even tried, since that could hang, or lead to another disk's file."""
    if not file.online:
        raise FileNotFoundError(file.path)


@lru_cache(maxsize=2)
def _decoded(path: bytes, stat: Stat, turn: int, long_side: int) -> Pixels:
    """One picture is compared with several in a row."""
    with open_unchanged(path, stat) as file:
        return imaging.read_view(file, long_side, turn)
