"""What colour words and hex values mean: regions of Lab space."""

import json
import math
from dataclasses import dataclass
from functools import cache

from huemap_core.features.fitted import TABLES
from huemap_core.features.lab import lab_of

HEX_RADIUS = 13.0  # ΔE within which a colour counts in full towards a hex value

# Word -> (the lightness that it pulls towards, how far, the factor on chroma).
MODIFIERS = {
    "dark": (5.0, 0.45, 0.75),
    "light": (97.0, 0.5, 0.7),
    "pale": (97.0, 0.65, 0.4),
}


@dataclass(frozen=True)
class Region:
    """An ellipsoid of Lab space, with its axes along lightness, chroma and hue."""

    centre: tuple[float, float, float]
    exact: bool
    """Whether the very centre is meant, and not just any colour of that name."""

    @property
    def radii(self) -> tuple[float, float, float]:
        """For a name, about the spread of the survey's answers, which grows with chroma."""
        if self.exact:
            return HEX_RADIUS, HEX_RADIUS, HEX_RADIUS
        lightness, a, b = self.centre
        chroma = math.hypot(a, b)
        return 12 + 0.08 * abs(lightness - 55), 4 + 0.27 * chroma, 4 + 0.16 * chroma

    def modified(self, word: str) -> "Region":
        """The darker, lighter or paler version."""
        goal, pull, saturation = MODIFIERS[word]
        lightness, a, b = self.centre
        centre = (lightness + pull * (goal - lightness), a * saturation, b * saturation)
        return Region(centre, self.exact)


def region_around(digits: str, exact: bool) -> Region:
    """The colours close to `rrggbb`."""
    lightness, a, b = lab_of(list(bytes.fromhex(digits)))[0].tolist()
    return Region((lightness, a, b), exact)


@cache
def swatches() -> dict[str, str]:
    """Every name of the xkcd colour survey -> its `rrggbb`."""
    return dict(json.loads((TABLES / "colour_swatches.json").read_bytes()))
