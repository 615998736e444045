"""Where a picture's colours lie: the mean CIELAB colour of each cell of a 6 × 6 grid."""

import numpy as np
from numpy.typing import NDArray

from huemap_core.features.canvas import SAMPLE_POINTS, Canvas
from huemap_core.features.lab import LAB_STEP, LAB_ZERO, to_bytes

SIDE = 6
CELLS = SIDE * SIDE
WIDTH = 3 * CELLS

_COLUMNS, _ROWS = (SAMPLE_POINTS * SIDE).astype(np.intp)
_IN_CELL = np.eye(CELLS, dtype=np.float32)[_ROWS * SIDE + _COLUMNS]
_CELL_MEANS = _IN_CELL / _IN_CELL.sum(axis=0)


def compute(canvas: Canvas) -> NDArray[np.uint8]:
    """(WIDTH,): planes of L, a and b bytes, each row by row."""
    # The samples of a transparent picture avoid its holes, so they lie in other places.
    opaque = canvas if canvas.alpha is None else Canvas(canvas.rgb)
    means = opaque.sample_lab @ _CELL_MEANS
    return to_bytes(means / LAB_STEP[:, None] + LAB_ZERO[:, None]).ravel()


def unpack(vectors: NDArray[np.uint8]) -> NDArray[np.float32]:
    """(n, WIDTH) -> (n, SIDE, SIDE, 3) CIELAB."""
    planes = vectors.reshape(-1, 3, SIDE, SIDE).transpose(0, 2, 3, 1)
    return np.asarray((planes - LAB_ZERO) * LAB_STEP, np.float32)
