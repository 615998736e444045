"""Finds the copies of a picture, and groups them.
This much needs only numpy and OpenCV; `lookup`, which picks the candidates, needs numba."""

from huemap_core.retrieval.copies.facts import Facts, read_facts
from huemap_core.retrieval.copies.geometry import Sample
from huemap_core.retrieval.copies.grouping import Copy, Group, group_copies
from huemap_core.retrieval.copies.merit import Photo
from huemap_core.retrieval.copies.probe import Probe
from huemap_core.retrieval.copies.relation import Relation
from huemap_core.retrieval.copies.verifying import verify

__all__ = [
    "Copy",
    "Facts",
    "Group",
    "Photo",
    "Probe",
    "Relation",
    "Sample",
    "group_copies",
    "read_facts",
    "verify",
]
