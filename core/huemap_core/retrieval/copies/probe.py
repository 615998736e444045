"""What a picture's copies are looked up by."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from huemap_core.features import Columns
from huemap_core.features.canvas import Canvas
from huemap_core.features.keypoints import dct_signature, find_keypoints, words

KEYPOINTS = 320
DOUBTED_BITS = 2

_SUBSETS = (np.arange(1 << DOUBTED_BITS) >> np.arange(DOUBTED_BITS)[:, None] & 1).astype(np.uint32)


class Probe(NamedTuple):
    """A probe holds a picture's keypoints and DCT signature, with every code to try."""

    codes: NDArray[np.uint32]
    """(keypoints, tries): a keypoint's own code, then others that an edit may have made of it."""
    poses: NDArray[np.uint32]
    dct_signature: NDArray[np.int8]

    @classmethod
    def of_preview(cls, preview: NDArray[np.uint8]) -> Self:
        """Thorough: more keypoints than are stored, each with its least sure bits both ways."""
        canvas = Canvas(preview)
        keypoints = find_keypoints(canvas.rgb, KEYPOINTS)
        sureness = np.abs(keypoints.descriptors[:, : words.WORD_BITS])
        doubted = words.BIT_VALUES[np.argsort(sureness, axis=1)[:, :DOUBTED_BITS]]
        codes = words.codes_of(keypoints)[:, None] ^ doubted @ _SUBSETS
        return cls(
            codes, words.poses_of(keypoints, max(preview.shape)), dct_signature.compute(canvas)
        )

    @classmethod
    def of_row(cls, columns: Columns, row: int) -> Self:
        """Quick: what the index holds of a picture."""
        codes, poses = np.array(columns["keypoints"][row]).reshape(2, -1)
        return cls(
            codes[codes > 0, None], poses[codes > 0], np.array(columns["dct_signature"][row])
        )
