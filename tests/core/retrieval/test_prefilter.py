"""The prefilter: its kernels against plain numpy, and what a scan through it finds."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from huemap_core.retrieval import bounded_scan
from huemap_core.retrieval.bounded_scan import HOPELESS, Bounds, bands
from huemap_core.retrieval.colour_search import ColourSearch, rank_colours
from huemap_core.retrieval.colour_terms import terms_of
from huemap_core.retrieval.colour_text import parse_colours
from huemap_core.retrieval.prefilter import signs
from huemap_core.retrieval.prefilter.arrays import LaterPrefilter, Prefilter
from huemap_core.retrieval.similar import SIMILARITIES, rank_similar
from painted import library, shapes, vectors, without

ROWS, PREFILTERED = 1600, 1560
TEXTS = ["blue", "teal", "#807060", "40% green 20% tan, grey", "30% #406080 20% #608060", "dark"]


@pytest.fixture(scope="module")
def exact():
    return without(library(map(shapes, range(ROWS))), slice(None, None, 9))


@pytest.fixture(scope="module")
def prefiltered(exact):
    """The last rows came after the prefilter was made."""
    first = {name: column[:PREFILTERED] for name, column in exact.columns.items()}
    return replace(exact, prefilter=Prefilter.of(first))


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("limit", [1, 20, 2000])
def test_a_search_by_colour_finds_what_the_exact_scan_does(exact, prefiltered, text, limit):
    found, wanted = (
        rank_colours(each, parse_colours(text), limit) for each in (prefiltered, exact)
    )
    assert len(wanted.rows) >= min(limit, 20)
    assert np.array_equal(found.rows, wanted.rows)


@pytest.mark.parametrize("text", TEXTS)
def test_many_rows_are_too_far_from_a_colour_to_be_scanned(exact, prefiltered, text):
    query = parse_colours(text)
    bounds = prefiltered.prefilter.bounds_to_colours(terms_of(query.colours))
    cost = 1 / rank_colours(exact, query, 3).scores[-1] - 1
    assert np.mean(bounds.values <= bounds.highest(cost)) < 0.7


@pytest.mark.parametrize("by", ["look", "colour"])
def test_a_search_by_example_finds_nearly_all_that_the_exact_scan_does(exact, prefiltered, by):
    shares = []
    for row in range(1, ROWS, 50):
        like, unlike = [vectors(exact, row)], [vectors(exact, 0)] * (row % 3 == 0)
        found, wanted = (
            rank_similar(each, SIMILARITIES[by], like, unlike, 20).rows
            for each in (prefiltered, exact)
        )
        assert found[0] == wanted[0]
        shares.append(np.isin(wanted, found).mean())
    assert np.mean(shares) >= 0.99


@settings(max_examples=20)
@given(st.integers(0, 999), st.sampled_from([64, 128]))
def test_the_gap_between_vectors_counts_their_differing_signs(seed, width):
    column = np.random.default_rng(seed).integers(-20, 21, (300, width), np.int8)
    axes = signs.random_axes(128)
    bounds = signs.bounds_to(column[0], signs.signs_of(column, axes), axes, 127)
    above = column.astype(int) @ axes[:width].astype(int) > 0
    assert np.array_equal(bounds.values, (above != above[0]).sum(1))


@given(st.integers(0, 999), st.integers(0, 300), st.integers(1, 50))
def test_bands_hold_each_allowed_row_within_the_widest_gap_once(seed, highest, limit):
    random = np.random.default_rng(seed)
    values, allowed = random.integers(256, size=3008, dtype=np.uint8), random.random(3108) < 0.7
    within = np.r_[values <= min(highest, HOPELESS - 1), np.ones(100, bool)]
    found = bands(Bounds(values, lambda _: highest), allowed, np.zeros(limit, np.float32))
    assert sorted(np.concatenate(list(found))) == np.flatnonzero(allowed & within).tolist()


@settings(max_examples=60)
@given(st.binary(min_size=6, max_size=6), st.sampled_from(["#{}", "5% #{}", "70% #{} 10% #{}"]))
def test_no_row_costs_less_than_its_gap_says(exact, prefiltered, colours, form):
    query = parse_colours(form.format(colours[:3].hex(), colours[3:].hex()))
    bounds = prefiltered.prefilter.bounds_to_colours(terms_of(query.colours))
    rows, scores = rank_colours(exact, query, ROWS)
    for row, score in zip(rows[::7], scores[::7], strict=True):
        assert row >= len(bounds.values) or bounds.values[row] <= bounds.highest(1 / score - 1)


def test_a_longer_list_starts_with_a_shorter_one_whatever_the_prefilter_misses(
    exact, prefiltered, monkeypatch
):
    monkeypatch.setattr(signs, "SPREADS", -3)
    monkeypatch.setattr(bounded_scan, "FIRST_BAND", 50)
    monkeypatch.setattr(bounded_scan, "_SAMPLED", 1)
    like = [vectors(exact, 1)]
    short, long, longest = (
        rank_similar(prefiltered, SIMILARITIES["look"], like, [], n) for n in (200, 300, ROWS)
    )
    assert {*short.rows} != {*rank_similar(exact, SIMILARITIES["look"], like, [], 200).rows}
    assert [*longest.rows[:300]] == [*long.rows] and [*long.rows[:200]] == [*short.rows]
    assert sorted(longest.rows) == np.flatnonzero(exact.allowed).tolist()
    assert (np.diff(longest.scores) <= 0).all()


@pytest.mark.parametrize("text", TEXTS)
def test_the_count_of_a_search_by_colour_is_the_length_of_its_ranking(exact, prefiltered, text):
    wanted = len(rank_colours(exact, parse_colours(text), ROWS).rows)
    for candidates in (exact, prefiltered):
        search = ColourSearch(candidates, parse_colours(text))
        assert (search.count(ROWS), search.count(5)) == (wanted, min(wanted, 5))


def test_a_row_whose_vector_came_after_the_prefilter_is_found(exact):
    present = np.arange(ROWS) % 5 != 1
    looks = exact.columns["look"] * present[:, None]
    late = replace(exact, prefilter=LaterPrefilter.of(looks, present))
    for row in range(1, 200, 45):
        assert rank_similar(late, SIMILARITIES["look"], [vectors(exact, row)], [], 1).rows == [row]
