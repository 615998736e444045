"""The features that come from Huemap's network: what a picture shows, and the regions of Kobayashi
and Osana's SOM with refractoriness, which part it into objects (man-made things) and scenery."""

import numpy as np

from huemap_core.features.regions import embedding, row
from huemap_core.features.regions.row import object_blocks
from huemap_core.features.table import Feature

_SIGNED = np.dtype(np.int8)
REGION_FEATURES = (
    Feature(row.NAME, 3, np.dtype(np.uint8), row.WIDTH, row.compute),
    Feature(embedding.WHOLE, 1, _SIGNED, embedding.WIDTH, embedding.of_whole),
    Feature(embedding.OF_SCENERY, 1, _SIGNED, embedding.PART_WIDTH, embedding.of_scenery),
    Feature(embedding.OF_OBJECTS, 1, _SIGNED, embedding.PART_WIDTH, embedding.of_objects),
)

__all__ = ["REGION_FEATURES", "object_blocks"]
