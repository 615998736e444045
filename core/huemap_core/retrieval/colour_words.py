"""What colour words and hex values mean: regions of Lab space."""

import json
from dataclasses import dataclass, replace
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
    radii: tuple[float, float, float]
    exact: bool = False
    """Whether the very centre is meant, and not just any colour inside."""

    def modified(self, word: str) -> "Region":
        """The darker, lighter or paler version."""
        goal, pull, saturation = MODIFIERS[word]
        lightness, a, b = self.centre
        centre = (lightness + pull * (goal - lightness), a * saturation, b * saturation)
        return replace(self, centre=centre)


def hex_region(digits: str) -> Region:
    """The colours close to `rrggbb`."""
    lightness, a, b = lab_of(list(bytes.fromhex(digits)))[0].tolist()
    return Region((lightness, a, b), (HEX_RADIUS, HEX_RADIUS, HEX_RADIUS), exact=True)


@cache
def named_regions() -> dict[str, Region]:
    """Every name of the xkcd colour survey."""
    table = json.loads((TABLES / "colour_regions.json").read_text())
    return {name: Region(tuple(row[:3]), tuple(row[3:])) for name, row in table.items()}
