"""Which of several copies is the best, and why."""

from typing import NamedTuple

from huemap_core.retrieval.copies.facts import LOSSLESS, Facts
from huemap_core.retrieval.copies.relation import WHOLE, Relation, Size

# A thumbnail of the whole does not outrank a large crop.
LEAST_DETAIL = 0.5
_FLAWS = {"framed": "no frame", "grey": "in colour", "blurred": "sharper"}


class Photo(NamedTuple):
    """A file, with what grouping needs to know. Give one of several links to a file."""

    path: bytes
    picture: bytes
    """The hash of its preview."""
    content: bytes
    """The same for identical files."""
    size: Size
    length: int
    """In bytes."""
    facts: Facts
    has_date: bool = False
    has_keywords: bool = False
    is_flat: bool = False
    """Its gist is all zeros, so an equal preview does not make a copy."""
    place: int = 0
    """Its place among its identical twins, from the one that a person would keep."""


def advantage(relation: Relation) -> str | None:
    """What the first picture has that the second, made from it, has lost."""
    if relation.scale > 1 / LEAST_DETAIL:
        return None
    kept, filled = relation.shares
    if kept < WHOLE and kept < filled and "unframed" not in relation.changes:
        return "uncropped"
    return next((_FLAWS[change] for change in relation.changes if change in _FLAWS), None)


def _merits(photo: Photo) -> dict[str, int]:
    """Weightiest first, each under the reason that it gives."""
    return {
        "the camera's own file": photo.facts.from_camera,
        "most pixels": photo.size[0] * photo.size[1],
        "lossless": photo.facts.quality == LOSSLESS,
        "least compressed": photo.facts.quality,
        "has keywords": photo.has_keywords,
        "has its date": photo.has_date,
        "largest file": photo.length,
    }


def rank(photo: Photo) -> tuple[list[int], int, bytes]:
    """Smallest for the best."""
    return [-merit for merit in _merits(photo).values()], photo.place, photo.path


def reason(best: Photo, second: Photo, relation: Relation) -> str:
    """Why one comes before the other."""
    if best.content == second.content:
        return "identical files"
    theirs = _merits(second)
    lead = next((why for why, merit in _merits(best).items() if merit > theirs[why]), None)
    if best.facts.from_camera and not second.facts.from_camera and lead:
        return lead
    return advantage(relation) or lead or "as good as the next"
