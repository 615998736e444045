"""The main colour of a picture: the swatch of its palette that a person would say it has.

A mean of colours is mud, and the largest swatch is often a dull ground. The eye goes to what is
strong, light and central, and takes the shades of one colour together.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from huemap_core.arrays import Floats
from huemap_core.features.lab import LAB_STEP, LAB_ZERO
from huemap_core.features.palette import AREA, BLUE_YELLOW, GREEN_RED, SUBJECT, SWATCHES

f32 = np.float32

# A grey draws the eye as much as this much more chroma does.
GREY_SALIENCE = 15.0
# Chroma well under this is a tint of the light, and hardly counts.
TINT_CHROMA = 10.0
# Black draws the eye this much as white does.
BLACK_SALIENCE = 0.5
# This part of a swatch's size is its share of the subject, and the rest its share of the area.
SUBJECT_PART = 0.2
# Swatches within this ΔE are shades of one colour. Lightness counts for less, as shadows vary it.
SHADE_REACH, SHADE_LIGHTNESS = 40.0, 0.6
# A swatch that covers less of the picture than this is never its main colour.
LEAST_AREA = 0.01
# The power of a swatch's support by which it counts in the blended colour.
BLEND_POWER = 10


class PictureColours(NamedTuple):
    """Three colours that sum up each picture. Each array is (n, 3) CIELAB."""

    main: Floats
    """The swatch with the most support."""
    blended: Floats
    """Nearly the main colour, but between two close rivals, so that copies of a photo agree."""
    mean: Floats


def picture_colours(palettes: NDArray[np.uint8]) -> PictureColours:
    """Return the colours of (n, palette.WIDTH) palettes."""
    found = np.empty((3, len(palettes), 3), np.float32)
    _weigh_swatches(np.ascontiguousarray(palettes), found)
    return PictureColours(*found)


@njit(nogil=True, cache=True, fastmath=True, error_model="numpy")
def _weigh_swatches(palettes: NDArray[np.uint8], found: Floats) -> None:
    """Fill (3, n, 3) with the main, blended and mean colours.

    support(i) = √salience(i) · Σ_j size(j) · salience(j) · max(0, 1 − ΔE(i, j)² / reach²)²
    """
    lab = np.empty((3, SWATCHES), f32)
    area, pull = np.empty(SWATCHES, f32), np.empty(SWATCHES, f32)
    own, support = np.empty(SWATCHES, f32), np.empty(SWATCHES, f32)
    for n in range(len(palettes)):
        for i in range(SWATCHES):
            lab[0, i] = f32(palettes[n, i]) * LAB_STEP[0]
            lab[1, i] = f32(palettes[n, GREEN_RED + i]) - LAB_ZERO[1]
            lab[2, i] = f32(palettes[n, BLUE_YELLOW + i]) - LAB_ZERO[2]
            area[i] = (f32(palettes[n, AREA + i]) / f32(255)) ** 2
            subject = (f32(palettes[n, SUBJECT + i]) / f32(255)) ** 2
            square = lab[1, i] ** 2 + lab[2, i] ** 2
            salience = f32(GREY_SALIENCE) + square / (np.sqrt(square) + f32(TINT_CHROMA))
            salience *= f32(BLACK_SALIENCE) + f32((1 - BLACK_SALIENCE) / 100) * lab[0, i]
            pull[i] = (area[i] + f32(SUBJECT_PART) * (subject - area[i])) * salience
            own[i] = np.sqrt(salience) * f32(area[i] >= LEAST_AREA)
        best = 0
        for i in range(SWATCHES):
            total = f32(0)
            for j in range(SWATCHES):
                square = (f32(SHADE_LIGHTNESS) * (lab[0, i] - lab[0, j])) ** 2
                square += (lab[1, i] - lab[1, j]) ** 2 + (lab[2, i] - lab[2, j]) ** 2
                total += pull[j] * max(f32(0), f32(1) - square * f32(SHADE_REACH**-2)) ** 2
            # The row of a deleted picture is all zeros, and must not divide by them.
            support[i] = own[i] * total + f32(1e-9)
            if support[i] > support[best]:
                best = i
        most = support[best]
        for i in range(SWATCHES):
            support[i] = (pull[i] + f32(1e-6)) * max(support[i] / most, f32(0.1)) ** BLEND_POWER
        for k in range(3):
            blended = blend_total = mean = area_total = f32(0)
            for i in range(SWATCHES):
                blended += support[i] * lab[k, i]
                blend_total += support[i]
                mean += area[i] * lab[k, i]
                area_total += area[i]
            found[0, n, k] = lab[k, best]
            found[1, n, k] = blended / blend_total
            found[2, n, k] = mean / max(area_total, f32(1e-9))
