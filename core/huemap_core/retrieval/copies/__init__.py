"""Finds the copies of a picture, and groups them.
This much needs only numpy and OpenCV; `lookup`, which picks the candidates, needs numba."""

from huemap_core.retrieval.copies.best_copy import CopyFile
from huemap_core.retrieval.copies.encoding import EncodingInfo, read_encoding
from huemap_core.retrieval.copies.geometry import Sample
from huemap_core.retrieval.copies.grouping import (
    Copy,
    CopyGroup,
    CopyKind,
    group_copies,
    kind_of_copy,
)
from huemap_core.retrieval.copies.probe import Probe
from huemap_core.retrieval.copies.relation import Relation
from huemap_core.retrieval.copies.shots import are_other_shots
from huemap_core.retrieval.copies.verifying import verify

__all__ = [
    "Copy",
    "CopyFile",
    "CopyGroup",
    "CopyKind",
    "EncodingInfo",
    "Probe",
    "Relation",
    "Sample",
    "are_other_shots",
    "group_copies",
    "kind_of_copy",
    "read_encoding",
    "verify",
]
