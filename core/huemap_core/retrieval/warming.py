"""Gets the kernels ready before anyone waits for them."""

import numpy as np

from huemap_core.features import compute_features
from huemap_core.retrieval.candidates import Candidates
from huemap_core.retrieval.colour_search import palette_of, rank_colours
from huemap_core.retrieval.colour_text import parse_colours
from huemap_core.retrieval.sieve.sieve import Sieve
from huemap_core.retrieval.similar import SIMILARITIES, rank_similar


def warm_up(*, sieved: bool = False) -> None:
    """Compile or load every kernel and table, by running each kind of query on one picture."""
    columns = compute_features([np.zeros((1, 1, 3), np.uint8)])
    sieve = Sieve.of(columns) if sieved else None
    candidates = Candidates(columns, np.ones(1, np.bool_), np.zeros(1, np.uint64), sieve)
    example = {name: column[0] for name, column in columns.items()}
    for by in SIMILARITIES:
        rank_similar(candidates, by, [example], [], 1)
    rank_colours(candidates, parse_colours("teal"), 1)
    palette_of(example)
