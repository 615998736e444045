"""What every ranking promises, and the kernels against plain numpy."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from huemap_core.features import palette
from huemap_core.retrieval.bounded_scan import run_scan
from huemap_core.retrieval.candidates import Candidates
from huemap_core.retrieval.colour_search import rank_colours
from huemap_core.retrieval.colour_terms import FADED, terms_of
from huemap_core.retrieval.colour_text import parse_colours
from huemap_core.retrieval.scans import measure_regions, scan_colours, scan_nearest
from huemap_core.retrieval.similar import SIMILARITIES, rank_similar
from huemap_core.warming import warm_searches
from painted import candidates_of, library, shapes, vectors, without

ROWS = 3000
QUERIES = [
    "look",
    "colour",
    "feedback",
    "blue",
    "teal",
    "#807060",
    "40% green 20% tan, grey",
    "30% #406080 20% #608060 10% #a04080",
]


@pytest.fixture(scope="module")
def originals():
    return library(map(shapes, range(60)))


@pytest.fixture(scope="module")
def large(originals):
    """Variations on the originals, a tenth of them with an exact twin."""
    random = np.random.default_rng(0)
    picks = random.integers(60, size=ROWS)
    columns = {}
    for name, column in originals.columns.items():
        varied = column[picks] + random.integers(-4, 5, (ROWS, column.shape[1]))
        varied[: ROWS // 10] = varied[-ROWS // 10 :]
        limits = np.iinfo(column.dtype)
        columns[name] = varied.clip(limits.min, limits.max).astype(column.dtype)
    return candidates_of(columns)


@pytest.fixture(params=QUERIES)
def rank(request, originals):
    first, second, third = (vectors(originals, row) for row in range(3))

    def ranking(candidates, limit):
        if request.param == "feedback":
            return rank_similar(candidates, SIMILARITIES["look"], [first, second], [third], limit)
        if request.param in ("look", "colour"):
            return rank_similar(candidates, SIMILARITIES[request.param], [first], [], limit)
        return rank_colours(candidates, parse_colours(request.param), limit)

    return ranking


def test_a_shorter_list_is_the_start_of_a_longer_one(large, rank):
    rows, scores = rank(large, 10_000)
    assert len(set(rows)) == len(rows) > 300
    assert (rows.dtype, scores.dtype) == (np.int64, np.float32)
    assert (np.diff([1, *scores, 0]) <= 0).all()
    for limit in (0, 1, 20, 199, 200, 201, 700):
        shorter = rank(large, limit)
        assert np.array_equal(shorter.rows, rows[:limit])
        assert np.array_equal(shorter.scores, scores[:limit])


def test_the_order_of_rows_does_not_matter(large, rank):
    order = np.random.default_rng(1).permutation(ROWS)
    columns = {name: column[order] for name, column in large.columns.items()}
    shuffled = Candidates(columns, large.allowed, large.hash_prefix[order])
    assert np.array_equal(order[rank(shuffled, 300).rows], rank(large, 300).rows)


def test_a_filter_applies_before_the_best_are_chosen(large, rank):
    best = rank(large, 250).rows
    rest = rank(without(large, best), 20).rows
    assert len(rest) == 20
    assert not set(rest) & set(best)


def test_equal_pictures_come_in_the_order_of_their_hashes(large, rank):
    best = [rank(large, 1).rows[0]] * 5000
    equal = candidates_of({name: column[best] for name, column in large.columns.items()})
    assert np.array_equal(rank(equal, 400).rows, np.argsort(equal.hash_prefix)[:400])


def test_nothing_to_choose_from_gives_no_matches(large, rank):
    empty = candidates_of({name: column[:0] for name, column in large.columns.items()})
    for candidates in (empty, without(large, slice(None))):
        assert rank(candidates, 20).rows.size == 0


def test_warming_up_leaves_nothing_to_compile(large, rank):
    warm_searches()
    rank(large, 20)
    assert (len(scan_nearest.signatures), len(scan_colours.signatures)) == (2, 1)
    assert len(measure_regions.signatures) == 1


@settings(max_examples=40)
@given(st.integers(0, 999), st.sampled_from([np.int8, np.uint8]), st.integers(1, 150))
def test_the_nearest_rows_are_those_of_plain_numpy(seed, dtype, limit):
    random = np.random.default_rng(seed)
    column = random.integers(0, 256, (120, 64)).astype(dtype)
    target = random.integers(-255, 256, 64).astype(np.int16)
    candidates = without(candidates_of({"look": column}), random.integers(120, size=30))
    rows, costs = run_scan(scan_nearest, (column, target), candidates, limit)
    squares = ((column.astype(int) - target) ** 2).sum(1)
    order = np.lexsort((candidates.hash_prefix, squares))
    assert np.array_equal(rows, order[candidates.allowed[order]][:limit])
    assert np.array_equal(costs, squares[rows])


@pytest.mark.parametrize("text", ["50% #608060", "30% #406080 20% #506070 10% slate 10% mauve"])
def test_the_amount_of_a_region_is_that_of_plain_numpy(originals, text):
    colours = parse_colours(text).colours
    centres = np.array([colour.meaning.centre for colour in colours])
    found = np.empty((len(colours), 4), np.float32)
    total = 0
    for vector in originals.columns["palette"]:
        measure_regions(vector[None], terms_of(colours), found)
        lab, areas = palette.unpack(vector)
        nearest = np.linalg.norm(lab[:, None] - centres, axis=2).argmin(1)
        for i, colour in enumerate(colours):
            reach = (((lab - centres[i]) @ colour.meaning.axes.T) ** 2).sum(1)
            counted = np.interp(reach, (1, FADED), (1, 0)) * (nearest == i)
            assert found[i, 0] == pytest.approx(areas @ counted, abs=1e-4)
        total += found[:, 0].sum()
    assert total > 1
