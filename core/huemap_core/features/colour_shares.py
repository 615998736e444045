"""How much of a picture, and of its subject, goes by each basic colour name; and its moods."""

import numpy as np
from numpy.typing import NDArray

from huemap_core.features.canvas import SAMPLES, Canvas
from huemap_core.features.lab import to_bytes
from huemap_core.features.naming import BASIC_NAMES, NAMES, name_shares

MOODS = ("black and white", "sepia", "colourful")

# Where each part of the vector starts.
AREA, SUBJECT, MOOD = 0, len(NAMES), len(NAMES) + len(BASIC_NAMES)
WIDTH = MOOD + len(MOODS)

GREY_CHROMA = 6  # root-mean-square chroma at which a picture stops being black and white
FULL_CONTRAST = 15  # deviation of L from which a picture has both darks and lights
SEPIA_HUE = np.radians(78)
_SEPIA = np.array([np.cos(SEPIA_HUE), np.sin(SEPIA_HUE)])
SEPIA_FADING = 0.7  # the part of the variance along that hue that is forgiven
SEPIA_CHROMA = (3, 10, 26, 42)  # the tint begins, is full, begins to be too strong, and is
SEPIA_STRAY = 9  # root-mean-square ΔE from an even tint at which a picture stops being sepia
FULL_COLOUR = 38  # spread of (a, b) that counts as wholly colourful
TWO_TONE = 0.45  # what spread along one line counts for: colourful takes more than two colours


def compute(canvas: Canvas) -> NDArray[np.uint8]:
    """(WIDTH,): 255 √share of the area by name, of the subject by basic name, then each mood."""
    named = name_shares(canvas.sample_rgb)
    area = np.full(SAMPLES, 1 / SAMPLES, np.float32) @ named
    shares = np.concatenate([area, (canvas.subject @ named)[: len(BASIC_NAMES)]])
    return to_bytes(255 * np.concatenate([np.sqrt(shares), _moods(canvas.sample_lab)]))


def _moods(lab: NDArray[np.float32]) -> list[float]:
    """How black and white, how sepia and how colourful (3, n) samples are, each up to 1."""
    mean = lab.sum(1) / SAMPLES
    centred = lab - mean[:, None]
    covariance = centred @ centred.T / SAMPLES
    _, a, b = mean.tolist()
    narrow, wide = np.abs(np.linalg.eigvalsh(covariance[1:, 1:])).tolist()
    contrast = 0.5 + 0.5 * min(1, float(covariance[0, 0]) ** 0.5 / FULL_CONTRAST)

    square_chroma = a * a + b * b + narrow + wide
    greyness = 1 - square_chroma**0.5 / GREY_CHROMA
    tint = a * _SEPIA[0] + b * _SEPIA[1]
    # A tint fades in the shadows and highlights, so spread along its own hue strays less.
    stray = square_chroma - tint**2 - SEPIA_FADING * float(_SEPIA @ covariance[1:, 1:] @ _SEPIA)
    sepia = np.interp(tint, SEPIA_CHROMA, (0, 1, 1, 0)) * (1 - stray / SEPIA_STRAY**2)
    colourfulness = (narrow**0.5 + TWO_TONE * wide**0.5) / FULL_COLOUR
    return [greyness * contrast, float(sepia * contrast), colourfulness]
