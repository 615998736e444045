"""The two ways to be alike, and how alike each row is to a target."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats, Mask
from huemap_core.features import Columns, Vectors
from huemap_core.features.fitted import fitted_table
from huemap_core.retrieval.similar import RARITIES
from huemap_core.subject.ranking.scans import TARGET_LENGTH, scan_products
from huemap_core.subject.vectors import SUBJECT

LOOK = "look"
IDENTICAL = np.float32(1 - 1e-5)  # greater likenesses differ by rounding alone


@dataclass(frozen=True)
class Blend:
    """A blend measures likeness as a weighted mean of the cosines of features."""

    name: str
    weights: Mapping[str, float]

    def likenesses(self, columns: Columns, allowed: Mask, known: Mask, target: Vectors) -> Floats:
        """(rows,) for the allowed rows. Those not `known` to have a subject go by look alone."""
        likenesses = _cosines(columns[SUBJECT], target[SUBJECT], known)
        if LOOK in self.weights:
            look = _cosines(columns[LOOK], target[LOOK], allowed)
            blended = self.weights[SUBJECT] * likenesses + self.weights[LOOK] * look
            likenesses = np.where(known, blended, look)
        return np.minimum(likenesses, IDENTICAL)

    def joined(self, columns: Columns) -> Floats:
        """(rows, all widths) vectors of length 1, whose products are their likenesses."""
        return np.hstack([share**0.5 * unit(columns[name]) for name, share in self.weights.items()])

    def scores(self, likenesses: Floats) -> Floats:
        """1 for the same picture, 0 for opposite vectors, and by `RARITIES` between."""
        knots = np.r_[-1, fitted_table(f"{self.name}_likenesses"), IDENTICAL]
        return np.asarray(np.interp(likenesses, knots, [0, *RARITIES, 1]), np.float32)


BY_SUBJECT = Blend("subject", {SUBJECT: 1.0})
WITH_LOOK = Blend("blended", {SUBJECT: 0.65, LOOK: 0.35})


def unit(vectors: NDArray[Any]) -> Floats:
    floats = vectors.astype(np.float32)
    lengths = np.linalg.norm(floats, axis=-1, keepdims=True)
    return np.asarray(floats / np.maximum(lengths, 1e-9), np.float32)


def _cosines(column: NDArray[np.int8], target: NDArray[Any], wanted: Mask) -> Floats:
    whole = np.rint(TARGET_LENGTH * unit(target)).astype(np.int16)
    products, squares = scan_products(column, whole, wanted)
    lengths = np.sqrt(squares) * np.float32(np.linalg.norm(whole))
    return np.asarray(products / np.maximum(lengths, 1), np.float32)
