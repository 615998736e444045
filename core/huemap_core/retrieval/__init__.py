"""Ranks pictures by their features: by likeness to examples, or by colours given as text.
The numba scans load on first use, since workers import `copies` and must start quickly."""

import importlib
from typing import TYPE_CHECKING

from huemap_core.retrieval.candidates import Candidates, Ranking, best_allowed

if TYPE_CHECKING:
    from huemap_core.retrieval.colour_search import palette_of, rank_colours
    from huemap_core.retrieval.colour_text import ColourError, ColourQuery, parse_colours
    from huemap_core.retrieval.similar import SIMILARITIES, rank_similar

__all__ = [
    "SIMILARITIES",
    "Candidates",
    "ColourError",
    "ColourQuery",
    "Ranking",
    "best_allowed",
    "palette_of",
    "parse_colours",
    "rank_colours",
    "rank_similar",
]


def __getattr__(name: str) -> object:
    if name in __all__:
        for home in ("colour_text", "colour_search", "similar"):
            if name in (found := vars(importlib.import_module(f"{__name__}.{home}"))):
                return found[name]
    raise AttributeError(name)
