"""Loads the frozen tables that the scripts in `core/fitting` make."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

TABLES = Path(__file__).with_name("tables")


@cache
def fitted_table(name: str) -> NDArray[np.float32]:
    """The table of that name, read once. Callers must not change it."""
    return np.ascontiguousarray(np.load(TABLES / f"{name}.npy"), np.float32)
