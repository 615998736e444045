"""Picks the few rows that may be copies of a picture, from an inverted file of visual words.
Its kernels need numba, which the rest of `copies` does without."""

from huemap_core.retrieval.copies.lookup.inverted import InvertedFile, build_inverted_file
from huemap_core.retrieval.copies.lookup.picking import pick_candidates

__all__ = ["InvertedFile", "build_inverted_file", "pick_candidates"]
