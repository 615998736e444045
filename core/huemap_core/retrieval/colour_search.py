"""Ranks pictures by the colours of a query, and writes a picture's colours as a query."""

import math

import numpy as np

from huemap_core.arrays import Mask
from huemap_core.features import Vectors, palette
from huemap_core.features.lab import LAB_STEP, LAB_ZERO, rgb_of
from huemap_core.retrieval.bounded_scan import run_scan
from huemap_core.retrieval.candidates import Candidates, Ranking
from huemap_core.retrieval.colour_terms import terms_of
from huemap_core.retrieval.colour_text import MOST_COLOURS, Colour, ColourQuery
from huemap_core.retrieval.colour_words import Region, hex_region
from huemap_core.retrieval.scans import count_colours, measure_regions, scan_colours

PALETTE_ROUNDS = 8
LEAST_IN_PALETTE = 0.005  # rounds to 1%


class ColourSearch:
    """This search ranks pictures by a query's colours, and leaves out those that lack them."""

    def __init__(self, candidates: Candidates, query: ColourQuery) -> None:
        terms, columns = terms_of(sorted(query.colours, key=_scan_order)), candidates.columns
        self._candidates = candidates
        self._inputs = columns["colour_shares"], columns["palette"], terms
        prefilter = candidates.prefilter
        self._bounds = prefilter.bounds_to_colours(terms) if prefilter else None

    def best(self, limit: int) -> Ranking:
        rows, costs = run_scan(scan_colours, self._inputs, self._candidates, limit, self._bounds)
        return Ranking(rows, np.reciprocal(1 + costs, dtype=np.float32))

    def count(self, enough: int, besides: Mask | None = None) -> int:
        """Count the matches that are not in a mask, with no ranking, until there are enough."""
        allowed = self._candidates.allowed
        allowed = allowed if besides is None else allowed & ~besides
        bounds = self._bounds.values if self._bounds else np.zeros(0, np.uint8)
        return count_colours(*self._inputs, allowed, bounds, enough)


def rank_colours(candidates: Candidates, query: ColourQuery, limit: int) -> Ranking:
    return ColourSearch(candidates, query).best(limit)


def _scan_order(colour: Colour) -> float:
    """Whatever rejects rows most cheaply comes first: plain names, then large and vivid regions."""
    if not isinstance(colour.meaning, Region):
        return -math.inf
    _, a, b = colour.meaning.centre
    return -(1 if colour.share is None else colour.share) * (20 + math.hypot(a, b))


def palette_of(vectors: Vectors) -> list[tuple[str, int]]:
    """Return up to five ("#rrggbb", percent), the largest first.

    The heaviest swatch of each group is moved to the mean of what a search would count towards it
    (mean shift), so that the palette, as a query, fits its own picture best.
    """
    palettes = np.array([vectors["palette"]])
    lab, areas = palette.unpack(palettes[0])
    groups = palette.group_colours(lab.T, areas, MOST_COLOURS) * areas[:, None]
    means = lab[groups[:, groups.any(0)].argmax(0)]
    for _ in range(PALETTE_ROUNDS):
        hexes = list(dict.fromkeys(bytes(rgb).hex() for rgb in rgb_of(means)))
        terms = terms_of([Colour(hex_region(each), share=1) for each in hexes])
        found = np.empty((len(terms), 4), np.float32)
        measure_regions(palettes, terms, found)
        used = found[:, 0] >= LEAST_IN_PALETTE
        means = (terms["centre"][used] + found[used, 1:] - LAB_ZERO) * LAB_STEP

    exact = 100 * found[:, 0]
    percents = np.rint(exact).astype(int)
    while percents.sum() > 100:
        percents[(percents - exact).argmax()] -= 1
    order = np.argsort(-percents, kind="stable")
    return [(f"#{hexes[i]}", int(percents[i])) for i in order if percents[i]]
