"""Ranks pictures by their likeness to examples, and their unlikeness to counter-examples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats, Mask, Rows
from huemap_core.features import Columns, Vectors, histogram, look
from huemap_core.features.fitted import fitted_table
from huemap_core.features.regions import embedding
from huemap_core.retrieval.bounded_scan import run_scan
from huemap_core.retrieval.candidates import Candidates, Ranking
from huemap_core.retrieval.feedback import copies_first, example_weights, relevance_by_neighbours
from huemap_core.retrieval.scans import scan_nearest

# So many matches are ranked again. It is fixed, so that a longer list only adds to a shorter.
POOL = 200

# Score -> the share of pairs of photos in general that are at least so alike.
RARITIES = {0.1: 0.5, 0.3: 1e-1, 0.5: 1e-2, 0.7: 1e-3, 0.8: 1e-4, 0.9: 1e-5}


@dataclass(frozen=True)
class Similarity:
    """A similarity is nearness between vectors of whole numbers, all of about one length."""

    name: str
    """It names the table of distances, and unless `vectors` says otherwise, the feature."""
    length: int
    by_neighbours: bool = True
    """Whether the best matches are ordered again by how they lie among each other."""

    def vectors(self, features: Columns, rows: Any = ...) -> NDArray[np.float64]:
        """Return the vectors of some rows of many pictures, or the vector of one picture."""
        return np.asarray(features[self.name][rows], np.float64)

    def nearest(
        self, candidates: Candidates, target: NDArray[np.int16], limit: int
    ) -> tuple[Rows, Floats]:
        """Return the nearest rows, and their squared distances.

        Only the pool is prefiltered, so that what that misses does not depend on the limit.
        """
        inputs = candidates.columns[self.name], target
        if candidates.prefilter is None:
            return run_scan(scan_nearest, inputs, candidates, limit)
        bounds = candidates.prefilter.bounds_to_vector(self.name, target, self.length)
        pool, head = run_scan(scan_nearest, inputs, candidates, POOL, bounds)
        if limit == POOL:
            return pool, head
        others = replace(candidates, allowed=candidates.allowed.copy())
        others.allowed[pool] = False
        rest, tail = run_scan(scan_nearest, inputs, others, limit - POOL)
        return np.concatenate([pool, rest]), np.maximum.accumulate(np.concatenate([head, tail]))

    def scores(self, squared_distances: Floats) -> Floats:
        """Score 1 at no distance, 0 for opposite vectors, and by `RARITIES` between."""
        knots = [0, *fitted_table(f"{self.name}_distances")[::-1], 2 * self.length]
        scores = np.interp(np.sqrt(squared_distances), knots, [1, *reversed(RARITIES), 0])
        return np.asarray(scores, np.float32)


SIMILARITIES: Mapping[str, Similarity] = {
    "look": Similarity("look", look.LENGTH),
    "colour": Similarity("histogram", histogram.LENGTH, by_neighbours=False),
    "embedding": Similarity(embedding.WHOLE, look.LENGTH),
}


def rank_similar(
    candidates: Candidates,
    similarity: Similarity,
    like: Sequence[Vectors],
    unlike: Sequence[Vectors],
    limit: int,
) -> Ranking:
    """Return the best matches for one or more examples.

    One scan finds the pictures nearest to a mixture of the examples. The first `POOL` then change
    places, while the scores stay in falling order: copies of a liked example lead, and copies of
    a counter-example trail.
    """
    if not like:
        raise ValueError("a search for similar photos needs at least one example")
    liked = _distinct(like, similarity)
    examples = np.array(liked + _distinct(unlike, similarity))
    target = _mixture(examples, len(liked), similarity.length)
    rows, distances = similarity.nearest(candidates, target, max(limit, POOL))
    pool, head = similarity.vectors(candidates.columns, rows[:POOL]), distances[:POOL]

    # These are whole numbers, so their squared distances are exact.
    to_examples = (pool**2).sum(1)[:, None] + (examples**2).sum(1) - 2 * pool @ examples.T
    leads, trails, head[:] = copies_first(head, to_examples, len(liked), similarity.scores)
    if len(examples) == 1:
        leads[:1] = True  # the nearest of all may be a rougher copy

    middle = head
    if similarity.by_neighbours:
        unit = partial(np.divide, dtype=np.float32)
        middle = -relevance_by_neighbours(
            unit(pool, similarity.length), unit(examples, similarity.length), len(liked)
        )
    differs = ~_is_among(candidates, rows[:POOL], like)
    rows[:POOL] = rows[np.lexsort((differs, np.where(leads, head, middle), trails, ~leads))]
    head.sort()
    return Ranking(rows[:limit], similarity.scores(distances[:limit]))


def _is_among(candidates: Candidates, rows: Rows, pictures: Sequence[Vectors]) -> Mask:
    """Return which rows are one of the pictures, going by their look: many share a histogram."""
    looks = {each["look"].tobytes() for each in pictures}
    return np.array([each.tobytes() in looks for each in candidates.columns["look"][rows]], bool)


def _distinct(pictures: Sequence[Vectors], similarity: Similarity) -> list[tuple[float, ...]]:
    """Return the pictures' vectors, sorted and each once."""
    return sorted({tuple(similarity.vectors(each).tolist()) for each in pictures})


def _mixture(examples: NDArray[np.float64], liked: int, length: int) -> NDArray[np.int16]:
    """Return a vector near the liked examples and away from the rest. One example gives itself."""
    mixture = example_weights(examples @ examples.T / length**2, liked) @ examples
    scale = np.linalg.norm(examples[0]) / max(float(np.linalg.norm(mixture)), 1e-6)
    return np.asarray(np.rint(mixture * scale), np.int16)
