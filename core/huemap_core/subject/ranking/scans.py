"""The scan over every row."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from huemap_core.arrays import Floats, Mask

TARGET_LENGTH = 2**14  # fits 16 bits, and its product with any row fits 32


@njit(nogil=True, cache=True)
def scan_products(
    vectors: NDArray[np.int8], target: NDArray[np.int16], wanted: Mask
) -> tuple[Floats, Floats]:
    """v · target and v · v for each wanted row v of (n, width) bytes; 0 for the others."""
    products, squares = np.zeros(len(wanted), np.float32), np.zeros(len(wanted), np.float32)
    for row in range(len(wanted)):
        if wanted[row]:
            product = square = np.int32(0)
            for i in range(vectors.shape[1]):
                value = np.int32(vectors[row, i])
                product = np.int32(product + value * np.int32(target[i]))
                square = np.int32(square + value * value)
            products[row], squares[row] = product, square
    return products, squares
