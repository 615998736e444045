"""Ranks pictures by their likeness to examples."""

from collections.abc import Mapping, Sequence

import numpy as np

from huemap_core.retrieval.candidates import Candidates, Ranking, Vectors
from huemap_core.retrieval.scans import scan_nearest

SIMILARITIES: Mapping[str, str] = {"look": "look", "colour": "histogram"}


def rank_similar(
    candidates: Candidates, by: str, like: Sequence[Vectors], unlike: Sequence[Vectors], limit: int
) -> Ranking:
    """The pictures most like the examples, and least like the counter-examples."""
    feature = SIMILARITIES[by]
    target = np.mean([each[feature] for each in like], axis=0)
    if unlike:
        target += 0.3 * (target - np.mean([each[feature] for each in unlike], axis=0))
    column = candidates.columns[feature]
    rows, costs = scan_nearest(
        column, np.rint(target).astype(np.int16), candidates.allowed, candidates.ties, limit
    )
    return Ranking(rows, (1 / (1 + costs / 255**2)).astype(np.float32))
