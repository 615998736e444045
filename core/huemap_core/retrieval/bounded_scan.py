"""Run a scan. Given bounds, take the most promising rows first, and stop when none can win."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from huemap_core.arrays import Rows
from huemap_core.retrieval.candidates import Bounds, Candidates
from huemap_core.retrieval.instructions import count_ones
from huemap_core.retrieval.scans import HOPELESS

FIRST_BAND = 1000  # rows, beyond those that are wanted
GROWTH = 12  # from one band to the next
_SAMPLED = 251  # one row in so many tells how the bounds are spread


def run_scan(
    scan: Callable[..., None],
    inputs: Sequence[NDArray[Any]],
    candidates: Candidates,
    limit: int,
    bounds: Bounds | None = None,
) -> tuple[Rows, NDArray[np.float32]]:
    """Run one of the scans: up to `limit` allowed rows in order of cost, and their costs."""
    allowed = candidates.allowed
    rows = np.zeros(min(limit, len(allowed)), np.int64)
    costs = np.full(len(rows), np.inf, np.float32)
    if len(rows):
        for among in bands(bounds, allowed, costs) if bounds else [np.flatnonzero(allowed)]:
            scan(*inputs, among.view(np.uint64), candidates.hash_prefix, rows, costs)
    order = np.lexsort((candidates.hash_prefix[rows], costs))[: np.isfinite(costs).sum()]
    return rows[order], costs[order]


def bands(
    bounds: Bounds, allowed: NDArray[np.bool_], costs: NDArray[np.float32]
) -> Iterator[NDArray[np.intp]]:
    """The rows to scan, a band at a time. `costs` is the heap that the scan fills meanwhile."""
    known = len(bounds.values)
    yield known + np.flatnonzero(allowed[known:])
    values = bounds.values
    unseen = np.packbits(allowed[:known], bitorder="little").view(np.uint64)
    sample = values.reshape(-1, 8)[::_SAMPLED].ravel()
    at_most = _SAMPLED * np.bincount(sample, minlength=HOPELESS).cumsum()
    start, count = 0, FIRST_BAND + len(costs)
    while start <= (highest := int(min(bounds.highest(float(costs[0])), HOPELESS - 1))):
        last = min(max(start, int(np.searchsorted(at_most, count))), highest)
        within = np.packbits(values <= last, bitorder="little").view(np.uint64)
        yield _set_bits(within & unseen)
        unseen &= ~within
        start, count = last + 1, count * GROWTH


@njit(nogil=True, cache=True)
def _set_bits(words: NDArray[np.uint64]) -> NDArray[np.intp]:
    """Their places: `np.flatnonzero` takes four times as long where few are set."""
    count, one = 0, np.uint64(1)
    for word in words:
        count += count_ones(word)
    places, found = np.empty(count, np.intp), 0
    for at, word in enumerate(words):
        while word:
            places[found] = 64 * at + count_ones((word - one) & ~word)
            word &= word - one
            found += 1
    return places
