"""Turns previews into the short vectors that searches compare, one module a feature.
Needs only numpy and OpenCV, so that worker processes start quickly."""

from huemap_core.features.table import FEATURES, Columns, Feature, Vectors, compute_features

__all__ = ["FEATURES", "Columns", "Feature", "Vectors", "compute_features"]
