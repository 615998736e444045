"""The kinds of array that the other modules pass around, and vectors of length 1."""

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
Rows = NDArray[np.int64]


def unit(vectors: NDArray[np.number]) -> Floats:
    """Return (..., n) vectors scaled to length 1. One of all zeros stays so."""
    floats = vectors.astype(np.float32)
    lengths = np.linalg.norm(floats, axis=-1, keepdims=True)
    return np.asarray(floats / np.maximum(lengths, 1e-9), np.float32)
