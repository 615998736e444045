"""What copies are found by: keypoints that survive edits, and a gist for smooth pictures.
The index stores only visual words and poses; descriptors are computed again from the preview."""

import numpy as np

from huemap_core.features.keypoints import gist, words
from huemap_core.features.keypoints.description import Keypoints, find_keypoints
from huemap_core.features.table import Feature

KEYPOINT_FEATURES = (
    Feature("keypoints", 2, np.dtype(np.uint32), words.WIDTH, words.compute),
    Feature("gist", 1, np.dtype(np.int8), gist.WIDTH, gist.compute),
)

__all__ = ["KEYPOINT_FEATURES", "Keypoints", "find_keypoints"]
