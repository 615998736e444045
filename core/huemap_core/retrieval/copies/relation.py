"""How one picture relates to another that is a copy of it."""

import math
from enum import StrEnum
from functools import lru_cache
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
    """The corners of the part of the warp's target that its source covers.

    Clipped by one side after another. OpenCV's intersection errs where edges coincide.
    """
    corners: list[list[float]] = (_SQUARE @ warp[:2, :2].T + warp[:2, 2]).tolist()
    for axis, side, inwards in ((0, 0, 1), (0, 1, -1), (1, 0, 1), (1, 1, -1)):
        kept = []
        for start, end in pairwise(corners + corners[:1]):
            before, after = (inwards * (corner[axis] - side) for corner in (start, end))
            if before >= 0:
                kept.append(start)
            if before * after < 0:
                along = before / (before - after)
                kept.append([a + along * (b - a) for a, b in zip(start, end, strict=True)])
        corners = kept
    return [[round(x, 4), round(y, 4)] for x, y in corners]


def share_of(warp: Warp) -> float:
    """How much of the warp's target its source covers."""
    outline = outline_of(warp)
    return abs(sum(x * v - y * u for (x, y), (u, v) in pairwise(outline + outline[:1]))) / 2


def _coefficients_of(warp: Warp) -> tuple[float, ...]:
    return tuple(warp[:2].ravel().round(6).tolist())


def _warp_of(coefficients: tuple[float, ...]) -> Warp:
    return np.array([*coefficients, 0, 0, 1], float).reshape(3, 3)


@lru_cache(maxsize=8)
def _shares_under(coefficients: tuple[float, ...]) -> tuple[float, float]:
    """Each relation is asked for these several times in a row."""
    warp = _warp_of(coefficients)
    return share_of(np.linalg.inv(warp)), share_of(warp)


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
        return cls(_coefficients_of(warp), sizes, round(score, 4), changes)

    @classmethod
    def of_equals(cls, size: Size) -> "Relation":
        """Between two photos of one picture."""
        return cls(_UNMOVED, (size, size), 1.0, ())

    def between(self, first: Size, second: Size) -> "Relation":
        """For other photos of the same two pictures."""
        return self._replace(sizes=(first, second))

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
        return _warp_of(self.coefficients)

    def inverted(self) -> "Relation":
        """The first picture, as a copy of the second."""
        changes = tuple(_OPPOSITES.get(change, change) for change in self.changes)
        back = self._replace(sizes=self.sizes[::-1], changes=changes, descent=-self.descent)
        if self.coefficients == _UNMOVED:
            return back
        return back._replace(coefficients=_coefficients_of(np.linalg.inv(self.warp)))

    @property
    def outlines(self) -> tuple[list[list[float]], list[list[float]]]:
        """The shared area's corners in the first picture and in the second, as x and y in 0..1."""
        if self.coefficients == _UNMOVED:
            return _SQUARE.tolist(), _SQUARE.tolist()
        return outline_of(np.linalg.inv(self.warp)), outline_of(self.warp)

    @property
    def shares(self) -> tuple[float, float]:
        """How much of the first picture, and of the second, is shared."""
        return _shares_under(self.coefficients)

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
        return bool(self._reframing())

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

    def _reframing(self) -> list[str]:
        if self.coefficients == _UNMOVED and self.sizes[0] == self.sizes[1]:
            return []
        words = []
        kept, filled = self.shares
        if kept < WHOLE and Change.UNFRAMED not in self.changes:
            words.append(f"cropped to {kept:.0%}")
        if filled < WHOLE and Change.FRAMED not in self.changes:
            words.append(f"shows {1 / filled - 1:.0%} more")
        across, down = self._in_pixels.T
        if np.linalg.det(self._in_pixels) < 0:
            words.append("mirrored")
        if self.turn > LEVEL_DEGREES:
            words.append(f"turned by {self.turn:.0f}°")
        if not 1 / SAME_SCALE < np.hypot(*across) / np.hypot(*down) < SAME_SCALE:
            words.append("stretched")
        return words
