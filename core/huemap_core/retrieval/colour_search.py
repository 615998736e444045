"""Ranks pictures by the colours of a query, and writes a picture's colours as a query."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from huemap_core.features import colour_shares, palette
from huemap_core.features.lab import LAB_STEP, LAB_ZERO, rgb_of
from huemap_core.features.naming import NAMES
from huemap_core.retrieval.candidates import Candidates, Ranking, Vectors
from huemap_core.retrieval.colour_text import MOST_COLOURS, Colour, ColourQuery
from huemap_core.retrieval.colour_words import Region, region_around
from huemap_core.retrieval.scans import TERM, measure_regions, scan_colours

# Costs, where a score is 1 / (1 + cost).
SHARE_WEIGHT = 2.0  # of missing all the area that was asked for
PRESENCE_WEIGHT = 0.5  # of a colour that fills a quarter of its part of the subject
HEX_EXACTNESS = 1.3  # of a mean colour one radius away from a hex value
NAME_EXACTNESS = 0.15  # the same for a name, which any shade inside its region satisfies
LEAST_ASKED = 0.1  # errors in tiny shares are weighed as if this much had been asked for

PALETTE_ROUNDS = 8


def rank_colours(candidates: Candidates, query: ColourQuery, limit: int) -> Ranking:
    """The pictures that best fit the query. Those that plainly lack its colours are left out."""
    rows, costs = scan_colours(
        candidates.columns["colour_shares"],
        candidates.columns["palette"],
        _terms(query.colours),
        candidates.allowed,
        candidates.ties,
        limit,
    )
    return Ranking(rows, 1 / (1 + costs))


def palette_of(vectors: Vectors) -> list[tuple[str, int]]:
    """Up to five ("#rrggbb", percent), largest first.

    Each colour is moved to the mean of what a search would count towards it (mean shift), so
    that the palette, as a query, fits its own picture best.
    """
    swatches = np.array(vectors["palette"])
    lab, areas = palette.unpack(swatches)
    groups = palette.group_colours(lab.T, areas, MOST_COLOURS)
    totals = np.column_stack([lab / LAB_STEP + LAB_ZERO, np.ones(len(lab))]) * areas[:, None]
    found = (groups.T @ totals).astype(np.float32)
    for _ in range(PALETTE_ROUNDS):
        found = found[found[:, 3] >= 0.005]
        means = (found[:, :3] / found[:, 3:] - LAB_ZERO) * LAB_STEP
        hexes = [bytes(rgb).hex() for rgb in rgb_of(means)]
        colours = [Colour(region_around(each, exact=True), share=1) for each in hexes]
        measure_regions(swatches, _terms(colours), found)

    exact = 100 * found[:, 3]
    percents = np.rint(exact).astype(int)
    while percents.sum() > 100:
        percents[(percents - exact).argmax()] -= 1
    order = np.argsort(-percents, kind="stable")
    return [(f"#{hexes[i]}", int(percents[i])) for i in order if percents[i]]


def _terms(colours: Sequence[Colour]) -> NDArray[Any]:
    """The colours as the scan reads them."""
    asked = max(LEAST_ASKED, sum(colour.share or 0 for colour in colours))
    present = sum(colour.share is None for colour in colours)
    terms = np.zeros(len(colours), TERM)
    for term, colour in zip(terms, colours, strict=True):
        if colour.share is None:
            part = 1 / present
            term["share"], term["weight"] = -part, PRESENCE_WEIGHT * part
        else:
            part = colour.share / asked
            term["share"], term["weight"] = colour.share, SHARE_WEIGHT / asked
        if isinstance(colour.meaning, Region):
            term["column"] = -1
            term["exactness"] = part * (HEX_EXACTNESS if colour.meaning.exact else NAME_EXACTNESS)
            term["centre"] = np.array(colour.meaning.centre) / LAB_STEP + LAB_ZERO
            term["axes"] = _axes(colour.meaning)
        elif colour.meaning in colour_shares.MOODS:
            term["column"] = colour_shares.MOOD + colour_shares.MOODS.index(colour.meaning)
        else:
            start = colour_shares.SUBJECT if colour.share is None else colour_shares.AREA
            term["column"] = start + NAMES.index(colour.meaning)
    return terms


def _axes(region: Region) -> NDArray[np.float64]:
    """The upper triangle of M, which maps the region, in Lab bytes, onto the unit ball."""
    hue = math.atan2(region.centre[2], region.centre[1])
    cos, sin = math.cos(hue), math.sin(hue)
    to_ball = np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]]) * LAB_STEP
    to_ball /= np.array(region.radii)[:, None]
    return np.asarray(np.linalg.cholesky(to_ball.T @ to_ball).T[np.triu_indices(3)], np.float64)
