"""Ranks pictures by one of the paper's three search requests."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats, Rows
from huemap_core.features import Vectors
from huemap_core.features.regions import embedding
from huemap_core.features.regions.row import NAME
from huemap_core.retrieval.bounded_scan import bands
from huemap_core.retrieval.candidates import Bounds, Candidates, Ranking, best_of
from huemap_core.retrieval.refractory.distances import (
    BOUND_STEPS,
    LAYOUT,
    NOT_IN_USE,
    OBJECTS,
    SCENERY,
    bound_differences,
    scan_differences,
)
from huemap_core.retrieval.refractory.dynamics import NEVER, fire
from huemap_core.retrieval.refractory.keywords import QueryKeywords


class Thresholds(NamedTuple):
    """These two thresholds decide which neurons fire."""

    state: float
    """θ1: a neuron fires only when its u is above this."""
    feature: float
    """θ2: and when no feature's mean of φ² reaches this."""


_NUMBERS = {"layout": LAYOUT, "scenery": SCENERY, "objects": OBJECTS}
REQUESTS = tuple(_NUMBERS)
_EMBEDDINGS = {
    "layout": embedding.OF_SCENERY,
    "scenery": embedding.OF_SCENERY,
    "objects": embedding.OF_OBJECTS,
}
_FEATURES = NAME, embedding.OF_SCENERY, embedding.OF_OBJECTS

# The best on the first half of the composed photos in benchmarks/refractory_thresholds.py.
# A θ2 of 0.40 is the loosest that is tried.
THRESHOLDS = {
    "layout": Thresholds(0.655, 0.17),
    "scenery": Thresholds(0.655, 0.40),
    "objects": Thresholds(0.735, 0.19),
}
MODULES = 1024
KEYWORD_WEIGHT = 0.2  # unrelated keywords then differ about as much as unrelated blocks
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
    if not like:
        raise ValueError("a search for similar photos needs at least one example")
    words = None
    if keywords:
        words = np.float32(KEYWORD_WEIGHT) * keywords.differences(len(candidates.allowed))
    # This is the D²/F' of the worst row that is still wanted.
    to_beat = np.array([(1 - THRESHOLDS[request].state) ** 2 if strict else 1], np.float32)
    bounds, found = _bounds(candidates, request, like, words is not None), []
    for among in bands(bounds, candidates.allowed, to_beat):
        found.append((among, *neuron_drives(candidates, request, like, unlike, words, among)))
        rows, drives, largest = map(np.concatenate, zip(*found, strict=True))
        if not strict and 0 < limit <= len(rows):
            to_beat[0] = (1 - np.partition(drives, -limit)[-limit]) ** 2
    hash_prefix, kept = candidates.hash_prefix[rows], np.arange(len(rows))
    if strict:
        kept = fired_rows(drives, largest, hash_prefix, THRESHOLDS[request])
    kept = best_of(kept, drives[kept], hash_prefix, limit)
    return Ranking(rows[kept], drives[kept])


def fired_rows(
    drives: Floats, largest: Floats, hash_prefix: NDArray[np.uint64], thresholds: Thresholds
) -> Rows:
    """The rows that fire. A row's hash picks its module, so the best are spread out."""
    rows = np.flatnonzero(drives > thresholds.state)  # the others neither fire nor hold one back
    rows = rows[np.argsort(hash_prefix[rows])]
    modules = (hash_prefix[rows] % MODULES).astype(np.int64)
    steps = fire(drives[rows], modules, largest[rows] < thresholds.feature, thresholds.state)
    return np.asarray(rows[steps != NEVER])


def neuron_drives(
    candidates: Candidates,
    request: str,
    like: Sequence[Vectors],
    unlike: Sequence[Vectors],
    words: Floats | None,
    among: Rows,
) -> tuple[Floats, Floats]:
    """For the rows `among`: each neuron's u before any has fired, and what θ2 is compared with.

    Counter-examples multiply the odds of m = D²/F' by 1 + m/(their own m), which tells near them.
    """
    no_words = np.full(len(among), NOT_IN_USE, np.float32)
    own_words = no_words if words is None else words[among]
    means, largest = _differences(candidates, request, like, own_words, among)
    if unlike:
        against, _ = _differences(candidates, request, unlike, no_words, among)
        raised = means * (1 + means / (against + NEAR_ZERO))
        means = raised / (raised + (1 - means).clip(min=0))
    return np.asarray(1 - np.sqrt(means.clip(max=1)), np.float32), largest


def _distinct(examples: Sequence[Vectors]) -> list[Vectors]:
    """Return the examples, whatever their order and however often each was given."""
    by_bytes = {b"".join(each[name].tobytes() for name in _FEATURES): each for each in examples}
    return [by_bytes[key] for key in sorted(by_bytes)]


def _bounds(
    candidates: Candidates, request: str, like: Sequence[Vectors], with_keywords: bool
) -> Bounds:
    """Bound each row by its embedding alone, which is a tenth of all that is compared."""
    values = np.full(len(candidates.allowed) // 64 * 64, BOUND_STEPS, np.uint8)
    feature, most_in_use = _EMBEDDINGS[request], 4 + (request == "objects") + with_keywords
    for example in _distinct(like):
        bound_differences(candidates.columns[feature], np.array(example[feature]), values)
    return Bounds(values, lambda mean: BOUND_STEPS * most_in_use * mean + 1)


def _differences(
    candidates: Candidates, request: str, examples: Sequence[Vectors], words: Floats, among: Rows
) -> tuple[Floats, Floats]:
    """The harmonic mean of D²/F' over the examples: 0 at any of them, and low near several."""
    keys, columns, feature = _distinct(examples), candidates.columns, _EMBEDDINGS[request]
    nearness, least = np.zeros_like(words), np.ones_like(words)
    for key in keys:
        pairs = columns[NAME], np.array(key[NAME]), columns[feature], np.array(key[feature])
        means, largest = scan_differences(*pairs, _NUMBERS[request], words, among)
        nearness += 1 / (means + NEAR_ZERO)
        np.minimum(least, largest, out=least)
    return np.asarray(len(keys) / nearness, np.float32), least
