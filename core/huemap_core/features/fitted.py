"""Loads the frozen tables that the scripts in `core/fitting` make."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

TABLES = Path(__file__).with_name("tables")


@cache
def fitted_table(name: str) -> NDArray[Any]:
    """The table of that name, read once. Callers must not change it."""
    table = np.load(TABLES / f"{name}.npy")
    # Large tables are stored in half precision, in which numpy is slow.
    return np.asarray(table, np.float32 if table.dtype == np.float16 else None)
