"""How much of a picture, and of its subject, goes by each basic colour name; and its moods."""

import math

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
# Where a mean colour begins to be sepia, is wholly so, begins not to be, and is not.
SEPIA_HUES = (40, 58, 95, 108)  # degrees
SEPIA_CHROMAS = (3, 7, 36, 50)
SEPIA_STRAY = 6  # root-mean-square ΔE from a toning curve at which a picture stops being sepia
TONE_STEP = 5  # of L, along that curve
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

    greyness = 1 - (a * a + b * b + narrow + wide) ** 0.5 / GREY_CHROMA
    sepia = _ramp(math.degrees(math.atan2(b, a)), SEPIA_HUES) * _ramp(
        math.hypot(a, b), SEPIA_CHROMAS
    )
    if sepia:
        sepia *= 1 - (narrow + wide - _variance_by_tone(lab[0], centred[1:])) / SEPIA_STRAY**2
    colourfulness = (narrow**0.5 + TWO_TONE * wide**0.5) / FULL_COLOUR
    return [greyness * contrast, sepia * contrast, colourfulness]


def _ramp(value: float, corners: tuple[int, int, int, int]) -> float:
    return float(np.interp(value, corners, (0, 1, 1, 0)))


def _variance_by_tone(lightness: NDArray[np.float32], centred: NDArray[np.float32]) -> float:
    """The variance of (2, n) a and b that lightness explains: all of it, in a toned print."""
    tones = (lightness / TONE_STEP).astype(np.intp)
    sums = np.array([np.bincount(tones, channel) for channel in centred])
    return float((sums**2 / np.maximum(np.bincount(tones), 1)).sum() / SAMPLES)
