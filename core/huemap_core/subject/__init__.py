"""What a picture shows, and what words mean, as vectors from an optional model.
Light to import, with or without the extra; `ranking` brings in numba."""

from huemap_core.subject.model import ModelError, unavailable_reason
from huemap_core.subject.vectors import embed_text, subject_feature

__all__ = ["ModelError", "embed_text", "subject_feature", "unavailable_reason"]
