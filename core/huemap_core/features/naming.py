"""Looks up how people name a colour."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from huemap_core.features.fitted import fitted_table

BASIC_NAMES = (
    *("black", "blue", "brown", "green", "grey", "orange"),
    *("pink", "purple", "red", "white", "yellow"),
)
TONES = ("dark", "light", "pale")
NAMES = (*BASIC_NAMES, *TONES)

RGB_LEVELS = 32  # of the table, a channel
_RGB_STRIDES = np.array([RGB_LEVELS**2, RGB_LEVELS, 1], np.float32)


def name_shares(rgb: NDArray[np.uint8]) -> NDArray[np.float32]:
    """(n, 3) sRGB -> (n, NAMES): how far each colour goes by each name. Basic names sum to 1."""
    levels = (rgb // (256 // RGB_LEVELS)).astype(np.float32)
    return _table().take((levels @ _RGB_STRIDES).astype(np.intp), axis=0)


@cache
def _table() -> NDArray[np.float32]:
    return fitted_table("colour_names").astype(np.float32) / np.float32(255)
