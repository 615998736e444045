"""Splits a picture into objects (man-made things) and scenery, and describes each part.
These are the features of Kobayashi and Osana's SOM with refractoriness, one row a picture."""

from huemap_core.features.regions.row import REGION_FEATURES, object_blocks

__all__ = ["REGION_FEATURES", "object_blocks"]
