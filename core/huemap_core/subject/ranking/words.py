"""Ranks pictures by how well words describe them."""

from dataclasses import replace

import numpy as np

from huemap_core.arrays import Floats
from huemap_core.features.fitted import fitted_table
from huemap_core.retrieval.candidates import Candidates, Ranking, best_allowed
from huemap_core.retrieval.colour_search import rank_colours
from huemap_core.retrieval.colour_text import ColourQuery
from huemap_core.subject.ranking.scans import TARGET_LENGTH, scan_products
from huemap_core.subject.vectors import SCALE, SUBJECT

CONFIDENT = 0.5
"""The score above which a match is worth showing to someone who may not be looking for photos."""


SCORES = {-1.0: 0.0, 0.0: 0.05, 0.08: CONFIDENT, 0.15: 0.9, 1.0: 1.0}  # by sureness × cosine

COLOUR_POOL = 2000  # fixed, so that a longer list only adds to a shorter
COLOUR_WEIGHT = 0.02  # the cosine that a picture loses for plainly lacking the colours


def rank_text(
    candidates: Candidates, text_vector: Floats, limit: int, colours: ColourQuery | None = None
) -> Ranking:
    """The best matches for a vector from `embed_text`. All allowed rows must have a subject."""
    sureness = np.linalg.norm(text_vector)
    meaning = text_vector / sureness
    target = np.rint(TARGET_LENGTH * meaning).astype(np.int16)
    products, _ = scan_products(candidates.columns[SUBJECT], target, candidates.allowed)
    with_mean = meaning @ fitted_table("mean_picture")
    cosines = np.asarray(products / (TARGET_LENGTH * SCALE) + with_mean, np.float32)
    if colours:
        cosines -= COLOUR_WEIGHT * (1 - _colour_scores(candidates, cosines, colours))
    rows = best_allowed(candidates, cosines, limit)
    scores = np.interp(sureness * cosines[rows], list(SCORES), list(SCORES.values()))
    return Ranking(rows, scores.astype(np.float32))


def _colour_scores(candidates: Candidates, cosines: Floats, colours: ColourQuery) -> Floats:
    """(rows,) in 0..1 for the pictures that the words fit best, and 0 for the rest."""
    in_pool, scores = np.zeros_like(candidates.allowed), np.zeros_like(cosines)
    in_pool[best_allowed(candidates, cosines, COLOUR_POOL)] = True
    by_colour = rank_colours(
        replace(candidates, allowed=in_pool, prefilter=None), colours, COLOUR_POOL
    )
    scores[by_colour.rows] = by_colour.scores
    return scores
