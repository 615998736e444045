"""Learns from the examples of a query, and from how its best matches lie among each other."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats, Mask

SAME_PICTURE = 0.9  # the score from which a match may be a copy, and goes before the rest

UNLIKE_LABEL = -0.1  # beside 1 for a liked example and 0 for an unrelated picture
RIDGE = 1.0

NEIGHBOURS = 10
AFFINITY_POWER = 3
ONE_WAY = 0.1  # the strength of a link that only one of its ends counts among its nearest
LONELINESS = 0.01  # added to every degree, so that faint links stay faint
SPREAD = 0.9
OWN_SAY = 0.2  # of a vector itself, beside its diffused version
KERNEL_SHARPNESS = 2.0


def example_weights(kernel: NDArray[np.floating], liked: int) -> NDArray[np.float64]:
    """Ridge regression, w = (K + λI)⁻¹ y, for (n, n) likenesses with the liked examples first."""
    labels = np.where(np.arange(len(kernel)) < liked, 1, UNLIKE_LABEL)
    return np.asarray(np.linalg.solve(kernel + RIDGE * np.eye(len(kernel)), labels), np.float64)


def copies_first(
    distances: Floats,
    to_examples: NDArray[np.float64],
    liked: int,
    scores: Callable[[Floats], Floats],
) -> tuple[Mask, Mask, Floats]:
    """Return which of a pool lead and which trail, and their distances, lowered for the leaders.

    Copies of a liked example lead, and copies of a counter-example trail. `distances` is (pool,),
    to a blend of the examples; `to_examples` is (pool, examples), with the liked ones first.
    """
    to_nearest = to_examples.min(1).astype(np.float32)
    is_copy = scores(to_nearest) >= SAME_PICTURE
    leads = is_copy & (to_examples.argmin(1) < liked)
    trails, lowered = (
        is_copy & ~leads,
        np.where(leads, np.minimum(distances, to_nearest), distances),
    )
    if to_examples.shape[1] > liked:
        leads &= (
            scores(to_nearest) == 1
        )  # counter-examples must be able to choose among near frames
    return leads, trails, lowered


def diffused(vectors: Floats) -> Floats:
    """(n, width) unit vectors, each drawn towards its shared neighbours: (I − αS)⁻¹ V, normalised.

    S = D^-½ W D^-½, where W links each vector to its nearest by their cosine cubed.
    """
    cosines = vectors @ vectors.T
    nth = max(0, len(vectors) - 1 - NEIGHBOURS)
    near = cosines >= np.partition(cosines, nth, axis=1)[:, nth, None]
    np.fill_diagonal(near, False)
    one, other = np.divmod(np.flatnonzero(near | near.T), len(near))
    strength = np.where(near[one, other] & near[other, one], 1, ONE_WAY)
    links = strength * np.maximum(cosines[one, other], 0) ** AFFINITY_POWER
    scale = (np.bincount(one, links, len(near)) + LONELINESS) ** -0.5
    system = np.eye(len(near), dtype=np.float32)
    system[one, other] = -SPREAD * links * scale[one] * scale[other]
    _, spread = cv2.solve(system, vectors, flags=cv2.DECOMP_CHOLESKY)  # in half of numpy's time
    lengths = np.linalg.norm(spread, axis=1, keepdims=True)
    return np.asarray(spread / np.maximum(lengths, 1e-9), np.float32)


def relevance_by_neighbours(pool: Floats, examples: Floats, liked: int) -> Floats:
    """(pool,) by kernel regression on the examples, after diffusing all the vectors together."""
    count = len(examples)
    vectors = np.vstack([examples, pool])
    spread = diffused(vectors)
    likeness = OWN_SAY * vectors @ examples.T + (1 - OWN_SAY) * spread @ spread[:count].T
    kernel = np.exp(KERNEL_SHARPNESS * (likeness - 1))
    relevance = kernel[count:] @ example_weights(kernel[:count], liked)
    # Equal vectors must tie, which rounding errors would prevent.
    first: dict[bytes, int] = {}
    twins = [first.setdefault(vector.tobytes(), i) for i, vector in enumerate(pool)]
    return np.asarray(relevance[twins], np.float32)
