"""The rankings' promises, on generated vectors. No model is needed."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from huemap_core.arrays import unit
from huemap_core.features import compute_features, look
from huemap_core.features.fitted import fitted_table
from huemap_core.retrieval.candidates import Candidates, blended
from huemap_core.retrieval.colour_text import parse_colours
from huemap_core.retrieval.similar import SIMILARITIES, rank_similar
from huemap_core.subject.model import WIDTH
from huemap_core.subject.ranking import BY_SUBJECT, WITH_LOOK, rank_text
from huemap_core.subject.ranking.scans import TARGET_LENGTH, scan_products
from huemap_core.subject.vectors import SCALE

THEMES = 10


def library(rows, seed=0):
    """Row n has theme n % THEMES, which shows plainly in its subject and faintly in its look."""
    dice = np.random.default_rng(seed)

    def column(width, noise, length):
        themes = dice.normal(size=(THEMES, width))[np.arange(rows) % THEMES]
        return np.rint(length * unit(dice.normal(themes, noise))).astype(np.int8)

    columns = {"subject": column(WIDTH, 1, 260), "look": column(look.WIDTH, 2.5, look.LENGTH)}
    return Candidates(columns, np.ones(rows, bool), dice.permutation(rows).astype(np.uint64))


def picture(candidates, row):
    return {name: column[row].copy() for name, column in candidates.columns.items()}


def copy_row(candidates, source, targets):
    for column in candidates.columns.values():
        column[targets] = column[source]


def rank_subject(candidates, like, unlike, limit):
    return rank_similar(candidates, BY_SUBJECT, like, unlike, limit)


def rank_blended(candidates, has_subject, like, unlike, limit):
    parts = (has_subject, WITH_LOOK), (~has_subject, SIMILARITIES["look"])
    rankings = [
        rank_similar(
            replace(candidates, allowed=candidates.allowed & rows), by, like, unlike, limit
        )
        for rows, by in parts
    ]
    return blended(rankings, limit)


def test_the_scan_equals_numpy_at_its_extremes():
    vectors = np.random.default_rng(0).integers(-128, 128, (50, WIDTH), np.int8)
    vectors[0] = -128
    target, wanted = np.full(WIDTH, TARGET_LENGTH / WIDTH**0.5, np.int16), np.arange(50) % 3 < 2
    products, squares = scan_products(vectors, target, wanted)
    wide = vectors.astype(np.int64) * wanted[:, None]
    assert np.allclose(products, wide @ target, rtol=1e-6)
    assert np.array_equal(squares, (wide**2).sum(1))


@settings(max_examples=25)
@given(st.integers(0, 99), st.sampled_from([0, 0.1, 0.9, 1]), st.integers(0, 300), st.booleans())
def test_every_ranking_is_a_falling_prefix_of_allowed_rows(seed, share, limit, with_feedback):
    dice, whole = np.random.default_rng(seed), library(400, seed)
    candidates = replace(whole, allowed=dice.random(400) < share)
    has_subject, text = dice.random(400) < 0.5, unit(dice.normal(size=WIDTH))
    like = [picture(whole, row) for row in range(1 + 2 * with_feedback)]
    unlike = [picture(whole, 5)] * with_feedback
    for rank in (
        lambda limit: rank_subject(candidates, like, unlike, limit),
        lambda limit: rank_blended(candidates, has_subject, like, unlike, limit),
        lambda limit: rank_text(candidates, text, limit),
    ):
        full, short = rank(1000), rank(limit)
        assert sorted(full.rows) == np.flatnonzero(candidates.allowed).tolist()
        assert np.all(np.diff([1, *full.scores, 0]) <= 0)
        assert np.array_equal(short.rows, full.rows[:limit])
        assert np.array_equal(short.scores, full.scores[:limit])


@pytest.mark.parametrize("others", [[], [8, 9]])
def test_identical_pictures_lead_with_score_one_in_order_of_ties(others):
    candidates, twins = library(300), [7, 100, 200, 250]
    copy_row(candidates, 7, twins)
    like = [picture(candidates, row) for row in (7, *others)]
    for ranking in (
        rank_subject(candidates, like, [], 20),
        rank_blended(candidates, candidates.allowed, like, [], 20),
    ):
        count = len(twins + others)
        assert set(ranking.rows[:count]) == {*twins, *others}
        in_order = [row for row in ranking.rows if row in twins]
        assert in_order == sorted(twins, key=candidates.hash_prefix.item)
        assert ranking.scores[:count].tolist() == [1] * count
        assert ranking.scores[count] < 0.9


def test_the_blend_improves_as_subjects_arrive_and_ignores_those_not_there():
    candidates, precisions = library(1000), []
    queries = [picture(candidates, row) for row in range(THEMES)]
    for count in (0, 200, 1000):
        has_subject = np.arange(1000) < count
        stale = np.where(has_subject[:, None], candidates.columns["subject"], queries[0]["subject"])
        partial = replace(candidates, columns={**candidates.columns, "subject": stale})
        found = [rank_blended(partial, has_subject, [each], [], 50).rows for each in queries]
        assert np.array_equal(
            found[0], rank_blended(candidates, has_subject, queries[:1], [], 50).rows
        )
        precisions.append(np.mean(np.array(found) % THEMES == np.arange(THEMES)[:, None]))
    assert precisions[0] < precisions[1] < precisions[2] == 1


def test_a_counter_example_pushes_its_theme_away_in_any_order():
    candidates = library(300)
    first, second = picture(candidates, 0), picture(candidates, 1)
    between = {name: first[name] // 2 + second[name] // 2 for name in first}
    assert set(rank_subject(candidates, [between], [second], 20).rows % THEMES) == {0}
    one, other = (
        rank_subject(candidates, like, [], 50) for like in ([first, second], [second, first, first])
    )
    assert np.array_equal(one.rows, other.rows)


def test_words_rank_by_the_cosine_with_the_embedding():
    candidates = library(300)
    text = unit(np.random.default_rng(1).normal(size=WIDTH))
    cosines = (candidates.columns["subject"] / SCALE + fitted_table("mean_picture")) @ text
    sure, unsure = rank_text(candidates, text, 10), rank_text(candidates, text / 2, 10)
    assert np.allclose(cosines[sure.rows], np.sort(cosines)[::-1][:10], atol=1e-4)
    assert np.array_equal(sure.rows, unsure.rows)
    assert np.all(unsure.scores < sure.scores)


def test_colours_choose_among_the_pictures_that_fit_the_words():
    candidates = library(4)
    copy_row(candidates, 0, [1])
    fields = [np.full((8, 8, 3), rgb, np.uint8) for rgb in [(220, 0, 0), (0, 50, 220)] * 2]
    candidates = replace(candidates, columns=compute_features(fields) | dict(candidates.columns))
    text = unit(candidates.columns["subject"][0])
    for colour, expected in (("red", [0, 1]), ("blue", [1, 0])):
        assert rank_text(candidates, text, 2, parse_colours(colour)).rows.tolist() == expected
