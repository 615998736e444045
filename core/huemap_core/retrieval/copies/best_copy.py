"""Which of several copies is the best, and why."""

from typing import NamedTuple

from huemap_core.retrieval.copies.encoding import LOSSLESS, EncodingInfo
from huemap_core.retrieval.copies.relation import WHOLE, Change, Relation, Size

# A thumbnail of the whole does not outrank a large crop.
LEAST_DETAIL = 0.5
_FLAWS = {Change.FRAMED: "no frame", Change.GREY: "in colour", Change.BLURRED: "sharper"}


class CopyFile(NamedTuple):
    """This is a file, with what grouping needs to know. Give one of several links to it."""

    path: bytes
    picture: bytes
    """The hash of its preview."""
    content: bytes
    """The same for identical files."""
    size: Size
    length: int
    """In bytes."""
    encoding: EncodingInfo
    has_date: bool = False
    has_keywords: bool = False
    is_flat: bool = False
    """Its DCT signature is all zeros, so an equal preview does not make a copy."""
    place: int = 0
    """Its place among its identical twins, from the one that a person would keep."""


def advantage(relation: Relation) -> str | None:
    """What the first picture has that the second, made from it, has lost."""
    if relation.scale > 1 / LEAST_DETAIL:
        return None
    kept, filled = relation.shares
    if kept < WHOLE and kept < filled and Change.UNFRAMED not in relation.changes:
        return "uncropped"
    return next((_FLAWS[change] for change in relation.changes if change in _FLAWS), None)


def _qualities(photo: CopyFile) -> dict[str, int]:
    """Weightiest first, each under the reason that it gives."""
    return {
        "the camera's own file": photo.encoding.from_camera,
        "most pixels": photo.size[0] * photo.size[1],
        "lossless": photo.encoding.quality == LOSSLESS,
        "least compressed": photo.encoding.quality,
        "has keywords": photo.has_keywords,
        "has its date": photo.has_date,
        "largest file": photo.length,
    }


def rank(photo: CopyFile) -> tuple[list[int], int, bytes]:
    """Smallest for the best."""
    return [-quality for quality in _qualities(photo).values()], photo.place, photo.path


def reason(best: CopyFile, second: CopyFile, relation: Relation) -> str:
    """Why one comes before the other."""
    if best.content == second.content:
        return "identical files"
    theirs = _qualities(second)
    lead = next((why for why, quality in _qualities(best).items() if quality > theirs[why]), None)
    if best.encoding.from_camera and not second.encoding.from_camera and lead:
        return lead
    return advantage(relation) or lead or "as good as the next"
