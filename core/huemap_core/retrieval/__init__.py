"""Ranks pictures by their features: by likeness to examples, or by colours given as text.
Arrays in, rows and scores out; the scans are numba kernels that release the GIL."""

from huemap_core.retrieval.candidates import Candidates, Ranking, Vectors
from huemap_core.retrieval.colour_search import palette_of, rank_colours
from huemap_core.retrieval.colour_text import ColourError, ColourQuery, parse_colours
from huemap_core.retrieval.similar import SIMILARITIES, rank_similar
from huemap_core.retrieval.warming import warm_up

__all__ = [
    "SIMILARITIES",
    "Candidates",
    "ColourError",
    "ColourQuery",
    "Ranking",
    "Vectors",
    "palette_of",
    "parse_colours",
    "rank_colours",
    "rank_similar",
    "warm_up",
]
