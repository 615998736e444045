"""What colour words and hex values mean: regions of Lab space."""

import json
import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from huemap_core.features.fitted import TABLES
from huemap_core.features.lab import lab_of

Lab = tuple[float, float, float]

SPAN_MARGIN = 1.2  # keeps both swatches of a name well inside its region

# Word -> (the lightness that it pulls towards, how far, the factor on chroma).
MODIFIERS = {
    "dark": (5.0, 0.45, 0.75),
    "light": (97.0, 0.5, 0.7),
    "pale": (97.0, 0.65, 0.4),
}


@dataclass(frozen=True)
class Region:
    """A region is an ellipsoid of Lab space, with its axes along lightness, chroma and hue."""

    centre: Lab
    exact: bool
    """Whether the very centre is meant, and not just any colour of that name."""
    span: Lab = (0, 0, 0)
    """From the centre to either swatch, for a name that has two."""

    @property
    def axes(self) -> NDArray[np.float64]:
        """(3, 3) M: an offset d from the centre is on the region's edge where ‖M d‖ = 1.

        The radii grow with chroma, as the spread of the survey's answers does. A hex value's
        region is a ball, so that nearer means fewer ΔE.
        """
        lightness, a, b = self.centre
        chroma, hue = math.hypot(a, b), math.atan2(b, a)
        cos, sin = math.cos(hue), math.sin(hue)
        directions = np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]])
        if self.exact:
            return np.asarray(directions / (11 + 0.12 * chroma), np.float64)
        usual = [12 + 0.08 * abs(lightness - 55), 4 + 0.27 * chroma, 4 + 0.16 * chroma]
        radii = np.maximum(usual, SPAN_MARGIN * np.abs(directions @ self.span))
        return np.asarray(directions / radii[:, None], np.float64)

    def modified(self, word: str) -> "Region":
        """The darker, lighter or paler version."""
        goal, pull, saturation = MODIFIERS[word]
        lightness, a, b = self.centre
        centre = (lightness + pull * (goal - lightness), a * saturation, b * saturation)
        return Region(centre, self.exact)


def hex_region(digits: str) -> Region:
    """The colours close to `rrggbb`."""
    return Region(tuple(lab_of(list(bytes.fromhex(digits)))[0].tolist()), exact=True)


def named_region(name: str) -> Region:
    """The colours that go by one of the names in `swatches()`."""
    lab = lab_of(list(bytes.fromhex("".join(swatches()[name]))))
    centre = lab.mean(0)
    return Region(tuple(centre.tolist()), exact=False, span=tuple((lab[0] - centre).tolist()))


@cache
def swatches() -> dict[str, list[str]]:
    """Every name of the xkcd colour survey -> its `rrggbb`, then that of CSS if it differs."""
    return dict(json.loads((TABLES / "colour_swatches.json").read_bytes()))
