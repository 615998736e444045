"""Ranks pictures by one of the paper's three search requests."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats
from huemap_core.features import Vectors
from huemap_core.features.regions.row import NAME, object_blocks
from huemap_core.retrieval.candidates import Candidates, Ranking, best_of
from huemap_core.retrieval.refractory.distances import LAYOUT, OBJECTS, SCENERY, scan_differences
from huemap_core.retrieval.refractory.dynamics import NEVER, fire
from huemap_core.retrieval.refractory.keywords import NOT_IN_USE, QueryKeywords


class Thresholds(NamedTuple):
    """These two thresholds decide which neurons fire."""

    state: float
    """θ1: a neuron fires only when its u is above this."""
    feature: float
    """θ2: and when no feature's mean of φ² reaches this."""


_NUMBERS = {"layout": LAYOUT, "scenery": SCENERY, "objects": OBJECTS}
REQUESTS = tuple(_NUMBERS)

# The best on the first half of the composed photos in benchmarks/refractory_thresholds.py.
# A θ2 of 0.40 is the loosest that is tried.
THRESHOLDS = {
    "layout": Thresholds(0.725, 0.15),
    "scenery": Thresholds(0.730, 0.40),
    "objects": Thresholds(0.790, 0.40),
}
MODULES = 1024
KEYWORD_WEIGHT = 0.2  # unrelated keywords then differ about as much as unrelated blocks
LEAST_SCENERY = 0.1  # of a key's blocks. With less, there is nothing to go by but its objects
NEAR_ZERO = np.float32(1e-20)


def rank_refractory(
    candidates: Candidates,
    request: str,
    like: Sequence[Vectors],
    unlike: Sequence[Vectors],
    keywords: QueryKeywords | None,
    limit: int,
    strict: bool,
) -> Ranking:
    """The best matches by D, scored 1 − D/√F'. If strict, only those whose neurons fire."""
    drives, largest = neuron_drives(candidates, request, like, unlike, keywords)
    rows = np.flatnonzero(candidates.allowed)
    if strict:
        rows = fired_rows(rows, drives, largest, candidates.hash_prefix, THRESHOLDS[request])
    rows = best_of(rows, drives[rows], candidates.hash_prefix, limit)
    return Ranking(rows, drives[rows])


def fired_rows(
    rows: NDArray[np.int64],
    drives: Floats,
    largest: Floats,
    hash_prefix: NDArray[np.uint64],
    thresholds: Thresholds,
) -> NDArray[np.int64]:
    """Those of the rows that fire. A row's hash picks its module, so the best are spread out."""
    rows = rows[drives[rows] > thresholds.state]  # the others neither fire nor hold one back
    rows = rows[np.argsort(hash_prefix[rows])]
    modules = (hash_prefix[rows] % MODULES).astype(np.int64)
    steps = fire(drives[rows], modules, largest[rows] < thresholds.feature, thresholds.state)
    return np.asarray(rows[steps != NEVER])


def neuron_drives(
    candidates: Candidates,
    request: str,
    like: Sequence[Vectors],
    unlike: Sequence[Vectors],
    keywords: QueryKeywords | None,
) -> tuple[Floats, Floats]:
    """(rows,) each neuron's u before any has fired, and (rows,) what θ2 is compared with.

    Counter-examples multiply the odds of m = D²/F' by 1 + m/(their own m), which tells near them.
    """
    if not like:
        raise ValueError("a search for similar photos needs at least one example")
    words = no_words = np.full(len(candidates.allowed), NOT_IN_USE, np.float32)
    if keywords:
        words = np.float32(KEYWORD_WEIGHT) * keywords.differences(len(words))
    means, largest = _differences(candidates, request, like, words)
    if unlike:
        against, _ = _differences(candidates, request, unlike, no_words)
        raised = means * (1 + means / (against + NEAR_ZERO))
        means = raised / (raised + (1 - means).clip(min=0))
    return np.asarray(1 - np.sqrt(means.clip(max=1)), np.float32), largest


def _differences(
    candidates: Candidates, request: str, examples: Sequence[Vectors], words: Floats
) -> tuple[Floats, Floats]:
    """The harmonic mean of D²/F' over the examples: 0 at any of them, and low near several."""
    keys = {example[NAME].tobytes(): example for example in examples}
    nearness, least = np.zeros_like(words), np.ones_like(words)
    for _, example in sorted(keys.items()):
        number = _NUMBERS[request]
        if number == SCENERY and object_blocks(example).mean() > 1 - LEAST_SCENERY:
            number = OBJECTS
        means, largest = scan_differences(
            candidates.columns[NAME], np.array(example[NAME]), number, words, candidates.allowed
        )
        nearness += 1 / (means + NEAR_ZERO)
        np.minimum(least, largest, out=least)
    return np.asarray(len(keys) / nearness, np.float32), least
