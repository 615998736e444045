"""How one picture relates to another that is a copy of it."""

import math
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Size = tuple[int, int]
Warp = NDArray[np.floating]
"""(3, 3): an affine map from one picture to another, each spanning 0..1 both ways."""

WHOLE = 0.97  # a share of a picture that counts as all of it
SAME_SCALE = 1.03
LEVEL_DEGREES = 0.5


class Change(StrEnum):
    """A change is what became of a copy's pixels. Its value is stored, and shown to users."""

    GREY = "grey"
    IN_COLOUR = "in colour"
    RECOLOURED = "recoloured"
    BRIGHTER = "brighter"
    DARKER = "darker"
    CONTRAST = "contrast changed"
    BLURRED = "blurred"
    SHARPER = "sharper"
    FRAMED = "framed"
    UNFRAMED = "unframed"
    PARTIAL = "partly changed"
    IN_PAGE = "appears in it"


_UNMOVED = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0)
_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
_OPPOSITES = {
    Change.GREY: Change.IN_COLOUR,
    Change.DARKER: Change.BRIGHTER,
    Change.BLURRED: Change.SHARPER,
    Change.FRAMED: Change.UNFRAMED,
}
_OPPOSITES |= {after: before for before, after in _OPPOSITES.items()}


def outline_of(warp: Warp) -> list[list[float]]:
    """Return the corners of the part of the warp's target that its source covers."""
    return [[round(x, 4), round(y, 4)] for x, y in _covered(*warp[:2].ravel().tolist())]


def shares_of(warp: Warp) -> tuple[float, float]:
    """Return how much of a warp's source, and of its target, the two have in common."""
    return _shares(warp[:2].ravel().tolist())


def _shares(coefficients: Sequence[float]) -> tuple[float, float]:
    a, b, _, c, d, _ = coefficients
    corners = _covered(*coefficients)
    area = abs(sum([x * v - y * u for (x, y), (u, v) in pairwise(corners + corners[:1])])) / 2
    return area / abs(a * d - b * c), area


def _covered(
    a: float, b: float, x: float, c: float, d: float, y: float
) -> list[tuple[float, float]]:
    """Clip the warped square at x = 0 four times, with a quarter turn after each.

    OpenCV's intersection errs where edges coincide, and numpy is slow for so few numbers.
    """
    corners = [(x, y), (a + x, c + y), (a + b + x, c + d + y), (b + x, d + y)]
    for _ in range(4):
        kept = []
        for (x, y), (u, v) in pairwise(corners + corners[:1]):
            if x >= 0:
                kept.append((y, 1 - x))
            if x * u < 0:
                kept.append((y + (v - y) * x / (x - u), 1))
        corners = kept
    return corners


class Relation(NamedTuple):
    """A relation describes the second picture as a copy of the first. It is stored as JSON."""

    coefficients: tuple[float, ...]
    """The top two rows of `warp`."""
    sizes: tuple[Size, Size]
    """In full pixels."""
    score: float
    """0..1: how well the aligned pixels agree."""
    changes: tuple[Change, ...]
    """What became of the shared area's pixels, beyond resizing and recompressing."""
    descent: int = 0
    """1 if the originals show that the second was made from the first, and −1 for the reverse."""
    are_frames: bool = False
    """The two were found to be frames of one series, so they are alike but are no copies."""

    @classmethod
    def of(cls, warp: Warp, sizes: tuple[Size, Size], score: float, *changes: Change) -> "Relation":
        return cls(tuple(warp[:2].ravel().round(6).tolist()), sizes, round(score, 4), changes)

    @classmethod
    def of_equals(cls, size: Size) -> "Relation":
        """Between two photos of one picture."""
        return cls(_UNMOVED, (size, size), 1.0, ())

    def between(self, first: Size, second: Size) -> "Relation":
        """For other photos of the same two pictures."""
        return self if self.sizes == (first, second) else self._replace(sizes=(first, second))

    def then(self, onward: "Relation") -> "Relation":
        """A copy of the second picture, as a copy of the first."""
        if self == self.of_equals(self.sizes[0]):
            return onward
        sizes, changes = (self.sizes[0], onward.sizes[1]), self.changes + onward.changes
        score = self.score * onward.score
        return self.of(onward.warp @ self.warp, sizes, score, *dict.fromkeys(changes))

    @property
    def warp(self) -> Warp:
        """From the first picture to the second."""
        return np.array([*self.coefficients, 0, 0, 1], float).reshape(3, 3)

    def inverted(self) -> "Relation":
        """The first picture, as a copy of the second."""
        changes = tuple(_OPPOSITES.get(change, change) for change in self.changes)
        back = self._replace(sizes=self.sizes[::-1], changes=changes, descent=-self.descent)
        if self.coefficients == _UNMOVED:
            return back
        a, b, x, c, d, y = self.coefficients
        inverse = d, -b, b * y - d * x, -c, a, c * x - a * y
        return back._replace(coefficients=tuple([round(k / (a * d - b * c), 6) for k in inverse]))

    @property
    def outlines(self) -> tuple[list[list[float]], list[list[float]]]:
        """The shared area's corners in the first picture and in the second, as x and y in 0..1."""
        if self.coefficients == _UNMOVED:
            return _SQUARE.tolist(), _SQUARE.tolist()
        return outline_of(np.linalg.inv(self.warp)), outline_of(self.warp)

    @property
    def shares(self) -> tuple[float, float]:
        """How much of the first picture, and of the second, is shared."""
        return (1.0, 1.0) if self.coefficients == _UNMOVED else _shares(self.coefficients)

    @property
    def scale(self) -> float:
        """The second picture's pixels for one of the first's, along a line in the shared area."""
        (a, b, _, c, d, _), (first, second) = self.coefficients, self.sizes
        return math.sqrt(abs(a * d - b * c) * math.prod(second) / math.prod(first))

    @property
    def turn(self) -> float:
        """In degrees either way, 0..180. Mirroring is from left to right."""
        return abs(float(np.degrees(np.arctan2(*self._in_pixels[:, 1]))))

    @property
    def looks_reduced(self) -> bool:
        """Whether, as far as previews can tell, it was only resized or recompressed."""
        return not self.changes and not self.is_reframed

    @property
    def is_reframed(self) -> bool:
        return any(self._reframing())

    @property
    def is_resized(self) -> bool:
        return not 1 / SAME_SCALE < self.scale < SAME_SCALE

    @property
    def words(self) -> str:
        """Such as "cropped to 40%, mirrored, smaller"."""
        if Change.IN_PAGE in self.changes:
            return Change.IN_PAGE.value
        words = [*self._reframing(), *self.changes]
        if self.is_resized:
            words.append("smaller" if self.scale < 1 else "larger")
        return ", ".join(words) or "looks the same"

    @property
    def _in_pixels(self) -> NDArray[np.float64]:
        first, second = np.array(self.sizes)
        return np.asarray(second[:, None] * self.warp[:2, :2] / first)

    def _reframing(self) -> Iterator[str]:
        if self.coefficients == _UNMOVED and self.sizes[0] == self.sizes[1]:
            return
        kept, filled = self.shares
        if kept < WHOLE and Change.UNFRAMED not in self.changes:
            yield f"cropped to {kept:.0%}"
        if filled < WHOLE and Change.FRAMED not in self.changes:
            yield f"shows {1 / filled - 1:.0%} more"
        across, down = self._in_pixels.T
        if np.linalg.det(self._in_pixels) < 0:
            yield "mirrored"
        if self.turn > LEVEL_DEGREES:
            yield f"turned by {self.turn:.0f}°"
        if not 1 / SAME_SCALE < np.hypot(*across) / np.hypot(*down) < SAME_SCALE:
            yield "stretched"
