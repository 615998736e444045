"""How much of a picture, and of its subject, goes by each basic colour name; and its moods."""

import numpy as np
from numpy.typing import NDArray

from huemap_core.features.canvas import SAMPLES, Canvas
from huemap_core.features.lab import to_bytes
from huemap_core.features.naming import NAMES, name_shares

MOODS = ("black and white", "sepia", "colourful")

# Where each part of the vector starts.
AREA, SUBJECT, MOOD = 0, len(NAMES), 2 * len(NAMES)
WIDTH = MOOD + len(MOODS)

GREY_CHROMA = 6  # root-mean-square chroma at which a picture stops being black and white
FULL_CONTRAST = 15  # deviation of L from which a picture has both darks and lights
SEPIA_HUE = np.radians(72)
SEPIA_CHROMA = (3, 10, 26, 42)  # the tint begins, is full, begins to be too strong, and is
SEPIA_STRAY = 9  # root-mean-square ΔE from an even tint at which a picture stops being sepia
FULL_COLOUR = 55  # spread of (a, b) that counts as wholly colourful


def compute(canvas: Canvas) -> NDArray[np.uint8]:
    """(WIDTH,): 255 √share of the area for each name, the same of the subject, then each mood."""
    named = name_shares(canvas.sample_rgb)
    area = np.full(SAMPLES, 1 / SAMPLES, np.float32) @ named
    shares = np.concatenate([area, canvas.subject @ named])
    return to_bytes(255 * np.concatenate([np.sqrt(shares), _moods(canvas.sample_lab)]))


def _moods(lab: NDArray[np.float32]) -> list[float]:
    """How black and white, how sepia and how colourful (3, n) samples are, each up to 1."""
    mean = lab.sum(1) / SAMPLES
    centred = lab - mean[:, None]
    variance_l, variance_a, variance_b = (
        np.einsum("ij,ij->i", centred, centred) / SAMPLES
    ).tolist()
    _, a, b = mean.tolist()
    spread = variance_a + variance_b
    contrast = 0.5 + 0.5 * min(1, variance_l**0.5 / FULL_CONTRAST)

    greyness = 1 - (a * a + b * b + spread) ** 0.5 / GREY_CHROMA
    tint = a * np.cos(SEPIA_HUE) + b * np.sin(SEPIA_HUE)
    stray = a * a + b * b - tint**2 + spread
    sepia = np.interp(tint, SEPIA_CHROMA, (0, 1, 1, 0)) * (1 - stray / SEPIA_STRAY**2)
    return [greyness * contrast, float(sepia * contrast), spread**0.5 / FULL_COLOUR]
