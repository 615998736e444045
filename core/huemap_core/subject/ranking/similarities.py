"""The two ways to be alike in subject: in that alone, and in look too."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats, Rows, unit
from huemap_core.features import Columns
from huemap_core.retrieval.candidates import Candidates, best_allowed
from huemap_core.retrieval.similar import Similarity
from huemap_core.subject.ranking.scans import TARGET_LENGTH, scan_products
from huemap_core.subject.vectors import SUBJECT


@dataclass(frozen=True)
class JoinedSimilarity(Similarity):
    """This similarity joins several features, each scaled so that its cosine has a given weight."""

    weights: Mapping[str, float] = field(default_factory=dict)

    def vectors(self, features: Columns, rows: Any = ...) -> NDArray[np.float64]:
        parts = [share**0.5 * unit(features[name][rows]) for name, share in self.weights.items()]
        return np.asarray(np.rint(self.length * np.concatenate(parts, -1)), np.float64)

    def nearest(
        self, candidates: Candidates, target: NDArray[np.int16], limit: int
    ) -> tuple[Rows, Floats]:
        cosines, start = np.zeros(len(candidates.allowed), np.float32), 0
        for name, share in self.weights.items():
            column = candidates.columns[name]
            part = target[start : start + column.shape[1]]
            products, squares = scan_products(column, part, candidates.allowed)
            cosines += products / np.sqrt(squares.clip(min=1)) * (share**0.5 / self.length)
            start += len(part)
        rows = best_allowed(candidates, cosines, limit)
        return rows, 2 * self.length**2 * (1 - cosines[rows]).clip(min=0)


BY_SUBJECT = JoinedSimilarity("subject", TARGET_LENGTH, weights={SUBJECT: 1.0})
WITH_LOOK = JoinedSimilarity(
    "subject_and_look", TARGET_LENGTH, weights={SUBJECT: 0.65, "look": 0.35}
)
