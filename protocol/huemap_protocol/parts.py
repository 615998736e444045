"""A part of a picture is named by the picture's reference, and a suffix that gives a rectangle."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from huemap_protocol.errors import HuemapError

# A URI of a file never holds this sign unescaped, and an id never holds it at all.
_SUFFIX = "#crop="


class Crop(NamedTuple):
    """A crop is a rectangle, in fractions of the upright picture's width and height."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def of(cls, sides: str | Iterable[float]) -> Self:
        """Make one from four numbers, or from text with commas between them."""
        try:
            crop = cls(*map(float, sides.split(",") if isinstance(sides, str) else sides))
        except (TypeError, ValueError) as error:
            problem = "a crop is four numbers from 0 to 1: LEFT,TOP,RIGHT,BOTTOM"
            raise HuemapError("bad-request", problem) from error
        if not all(0 <= side <= 1 for side in crop):
            problem = "the crop lies outside the picture: give fractions from 0 to 1, not pixels"
            raise HuemapError("bad-request", problem)
        if crop.left >= crop.right or crop.top >= crop.bottom:
            problem = "the crop is empty: LEFT must be less than RIGHT, and TOP less than BOTTOM"
            raise HuemapError("bad-request", problem)
        return crop


def part_of(reference: str, crop: Iterable[float] | None) -> str:
    """Return the reference to a part of a picture; with no crop, to all of it."""
    return reference if crop is None else reference + _SUFFIX + ",".join(map(str, Crop.of(crop)))


def whole_and_crop(reference: str) -> tuple[str, Crop | None]:
    whole, suffix, sides = reference.partition(_SUFFIX)
    return whole, Crop.of(sides) if suffix else None
