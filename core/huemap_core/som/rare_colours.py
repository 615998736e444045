"""Room on the colour map for rare strong colours, such as the few purple photos among thousands."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

HUES = 12
# A family is one hue within one of the two bands of chroma that start at these values.
CHROMA_BANDS = (30, 55)
FAMILIES = HUES * len(CHROMA_BANDS)
DULL = FAMILIES
# A family is shown to the map more often, until it makes up this share of the training.
FAIR_SHARE = 0.02
# With more repeats than this, most nodes in the family's room would be empty.
MOST_REPEATS = 4


def colour_families(colours: NDArray[Any]) -> NDArray[np.intp]:
    """Return the family of each of (n, 3) CIELAB colours, or `DULL` for one that has none."""
    a, b = colours[:, 1:].T.astype(np.float32)
    hues = np.floor(np.arctan2(b, a) * np.float32(HUES / (2 * np.pi))).astype(np.intp) % HUES
    bands = np.digitize(np.hypot(a, b), CHROMA_BANDS)
    return np.where(bands > 0, (bands - 1) * HUES + hues, DULL)


def training_repeats(colours: NDArray[np.int8]) -> NDArray[np.intp]:
    """Return how often to train on each picture, given the (n, 3) CIELAB main colours."""
    families = colour_families(colours)
    counts = np.bincount(families)[families]
    repeats = np.rint(np.clip(FAIR_SHARE * len(colours) / counts, 1, MOST_REPEATS))
    return np.where(families == DULL, 1, repeats.astype(np.intp))
