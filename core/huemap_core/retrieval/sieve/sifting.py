"""Runs a scan over the most promising rows first, and stops where none can be among the best."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

HOPELESS = 255
FIRST_BAND = 4  # rows for each one wanted
GROWTH = 12  # from one band to the next
_SAMPLED = 127  # one row in so many tells how the gaps are spread


class Gaps(NamedTuple):
    values: NDArray[np.uint8]
    """How unpromising each of the first rows is. Rows that came later are all scanned."""
    widest: Callable[[float], float]
    """The widest gap of a row that may cost this or less."""


def bands(
    gaps: Gaps, allowed: NDArray[np.bool_], costs: NDArray[np.float32]
) -> Iterator[NDArray[np.intp]]:
    """The rows to scan, a band at a time. `costs` is the heap that the scan fills meanwhile."""
    known = len(gaps.values)
    yield known + np.flatnonzero(allowed[known:])
    values = gaps.values
    values |= allowed[:known].view(np.uint8) - np.uint8(1)  # HOPELESS where not allowed
    at_most = _SAMPLED * np.bincount(values[::_SAMPLED], minlength=HOPELESS).cumsum()
    start, count = 0, FIRST_BAND * len(costs)
    while start <= (widest := int(min(gaps.widest(float(costs[0])), HOPELESS - 1))):
        last = min(max(start, int(np.searchsorted(at_most, count))), widest)
        # Gaps below the start wrap round to the top.
        yield np.flatnonzero(values - np.uint8(start) <= last - start)
        start, count = last + 1, count * GROWTH
