"""What copies are found by: keypoints that survive edits, and a DCT signature for smooth pictures.
The index stores only visual words and poses; descriptors are computed again from the preview."""

import numpy as np

from huemap_core.features.keypoints import dct_signature, words
from huemap_core.features.keypoints.description import Keypoints, find_keypoints
from huemap_core.features.table import Feature

KEYPOINT_FEATURES = (
    Feature("keypoints", 2, np.dtype(np.uint32), words.WIDTH, words.compute),
    Feature("dct_signature", 1, np.dtype(np.int8), dct_signature.WIDTH, dct_signature.compute),
)

__all__ = ["KEYPOINT_FEATURES", "Keypoints", "find_keypoints"]
