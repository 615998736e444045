import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from huemap_core.features.regions import embedding, row
from huemap_core.retrieval.candidates import Candidates
from huemap_core.retrieval.refractory import REQUESTS, KeywordSets, distances, rank_refractory
from huemap_core.retrieval.refractory.ranking import THRESHOLDS

WIDTH = row.WIDTH + 2 * embedding.PART_WIDTH
FLAGS = slice(row.FLAGS, row.SCENERY_COLOURS)
TEXTS = ["Places/Rome", "Places/Oslo", "Places/Bern", "Pets/Cat", "Pets/Dog", "sky", "sea"]


def random_rows(seed, count=200):
    """Each row is that of the regions, and then the two embeddings with 128 added."""
    random = np.random.default_rng(seed)
    rows = 128 + random.uniform(-1, 1, (count, WIDTH)) * random.uniform(0, 99, (count, 1))
    rows[0] = 128
    rows[:, row.WIDTH :] = (rows[:, row.WIDTH :] - 128) / 2 + 140
    rows[:, FLAGS] = 255 * (np.arange(row.BLOCKS) < random.integers(15, 30, (count, 1)))
    rows[:, FLAGS][:, 10:14] = random.integers(256, size=(count, 4))
    return rows.astype(np.uint8)


def features(rows):
    regions, *parts = np.split(rows, [row.WIDTH, row.WIDTH + embedding.PART_WIDTH], axis=-1)
    scenery, objects = ((part.astype(int) - 128).astype(np.int8) for part in parts)
    named = {"regions": regions, embedding.OF_SCENERY: scenery, embedding.OF_OBJECTS: objects}
    return {name: np.ascontiguousarray(each) for name, each in named.items()}


def rank(rows, request, like, unlike=(), keywords=None, limit=999, strict=False, hash_prefix=None):
    hash_prefix = np.arange(len(rows)) if hash_prefix is None else hash_prefix
    candidates = Candidates(features(rows), hash_prefix != 7, hash_prefix.astype(np.uint64))
    like, unlike = (list(map(features, some)) for some in (like, unlike))
    return rank_refractory(candidates, request, like, unlike, keywords, limit, strict)


def plain_means(w, x, request):
    """Each feature's mean of φ², from the paper's table."""
    squares = (w.astype(float) - x) ** 2
    apart = squares[: row.FLAGS].reshape(3, -1).sum(0)
    own, wanted = w[FLAGS] / 255, x[FLAGS] / 255
    in_neither, in_both = 1 - np.maximum(own, wanted), np.minimum(own, wanted)
    scenery = np.minimum(apart / distances.SCENERY_BLOCK_SCALE, 1)
    objects = np.minimum(apart / distances.OBJECT_BLOCK_SCALE, 1) * (request == "objects")
    blocks = (in_neither * scenery + in_both * objects + (own - wanted) ** 2).mean()
    if request == "scenery":
        weights = [in_neither, distances.HIDDEN_WEIGHT * (own - in_both)]
        blocks = np.average([scenery, np.full(row.BLOCKS, distances.UNRELATED)], weights=weights)
    parts = np.split(squares, [row.SCENERY_COLOURS, row.OBJECT_COLOURS, row.SPECTRUM, row.WIDTH])
    means = [
        blocks,
        parts[1].sum() / distances.SCENERY_COLOURS_SCALES[REQUESTS.index(request)],
        parts[3].sum() / distances.SPECTRUM_SCALES[REQUESTS.index(request)],
    ]
    means += [parts[2].sum() / distances.OBJECT_COLOURS_SCALE] * (request == "objects")
    shown = np.split(parts[4], 2)[request == "objects"].sum()
    return np.minimum([*means, shown / distances.EMBEDDING_SCALE], 1)


@given(st.integers(0, 999), st.sampled_from(REQUESTS))
def test_scores_and_thresholds_follow_the_equations(seed, by):
    rows = random_rows(seed)
    means = np.array([plain_means(each, rows[0], by) for each in rows])
    u = 1 - np.sqrt(means.sum(1) / means.shape[1])
    ranking = rank(rows, by, rows[:1])
    assert sorted(ranking.rows) == [each for each in range(len(rows)) if each != 7]
    assert ranking.scores == pytest.approx(u[ranking.rows], abs=1e-5)
    assert ranking.scores[0] == 1
    assert (np.diff(ranking.scores) <= 0).all()
    passes = (u > THRESHOLDS[by].state) & (means[:, :-1].max(1) < THRESHOLDS[by].feature)
    assert not passes.all()
    strict = rank(rows, by, rows[:1], strict=True)
    assert strict.rows.tolist() == [each for each in ranking.rows if passes[each]]


@pytest.mark.parametrize("strict", [False, True])
def test_neither_row_order_nor_limit_changes_the_order(strict):
    rows = np.tile(random_rows(0), (15, 1))
    hash_prefix = np.random.default_rng(0).permutation(len(rows))
    whole = hash_prefix[
        rank(rows, "layout", rows[:2], limit=9999, strict=strict, hash_prefix=hash_prefix).rows
    ]
    for limit in (0, 1, 70):
        part = rank(
            rows[::-1].copy(), "layout", rows[1::-1], (), None, limit, strict, hash_prefix[::-1]
        )
        assert hash_prefix[::-1][part.rows].tolist() == whole[:limit].tolist()


def test_examples_score_one_and_a_counter_example_comes_last():
    rows = random_rows(1)
    runner_up = rank(rows, "objects", rows[:2]).rows[2]
    ranking = rank(rows, "objects", rows[:2], rows[[runner_up]])
    assert ranking.scores[:2].tolist() == [1, 1]
    assert ranking.rows[-1] == runner_up


@pytest.mark.parametrize("by", REQUESTS)
def test_passing_over_rows_by_their_embeddings_loses_none_of_the_best(by):
    rows = random_rows(3, 5000)
    rows[::9, row.WIDTH :] = 128  # these have no embeddings yet
    whole, best = (rank(rows, by, rows[1:3], rows[3:4], limit=limit) for limit in (5000, 20))
    assert best.rows.tolist() == whole.rows[:20].tolist()
    assert len(whole.rows) == 4999


def test_few_blocks_in_use_do_not_win():
    rows = np.full((4, WIDTH), 100, np.uint8)
    rows[:, FLAGS] = 0
    rows[1, FLAGS] = rows[2, FLAGS][1:] = 255
    rows[3, : row.FLAGS] += 15
    assert rank(rows, "scenery", rows[:1]).rows.tolist() == [0, 3, 2, 1]


@pytest.mark.parametrize("by", REQUESTS)
@pytest.mark.parametrize("flag", [0, 255])
def test_a_key_with_no_objects_or_nothing_else_finds_its_like(by, flag):
    rows = random_rows(2)
    rows[0, FLAGS] = flag
    rows[9] = rows[0]
    rows[9, : row.FLAGS] += 1
    ranking = rank(rows, by, rows[:1])
    assert ranking.rows[:2].tolist() == [0, 9]
    assert ranking.scores[0] == 1


@given(st.lists(st.sets(st.sampled_from(TEXTS[1:])), max_size=6), st.sets(st.sampled_from(TEXTS)))
def test_keywords_follow_the_equation(photos, wanted):
    def phi(keyword, others):
        return 0.5 if keyword.split("/")[0] in {each.split("/")[0] for each in others} else 1

    def mean(own):
        squares = [phi(each, own if each in wanted else wanted) ** 2 for each in own ^ wanted]
        return sum(squares) / len(own | wanted) if own and wanted else -1

    pairs = [(at, TEXTS.index(each)) for at, own in enumerate(photos) for each in own] * 2
    sets = KeywordSets.of(*np.reshape(pairs, (-1, 2)).T, dict(enumerate(TEXTS[1:], 1)))
    found = sets.asking(each.upper() for each in wanted).differences(len(photos) + 1)
    assert found == pytest.approx([*map(mean, photos), -1])


def test_a_sibling_keyword_counts_for_more_than_a_stranger():
    rows = random_rows(0)[[0, 0, 0, 0]]
    sets = KeywordSets.of([0, 1, 2], [5, 1, 0], dict(enumerate(TEXTS)))
    ranking = rank(rows, "layout", rows[:1], keywords=sets.asking(["Places/Rome"]))
    assert ranking.rows.tolist() == [2, 3, 1, 0]


def test_scenery_ignores_the_objects_even_of_a_key_that_is_nothing_else():
    rows = random_rows(4)[[0, 0, 0]]
    rows[:, FLAGS] = 255
    rows[1, row.OBJECT_COLOURS : row.SPECTRUM] = rows[1, -embedding.PART_WIDTH :] = 0
    rows[2, row.SCENERY_COLOURS : row.OBJECT_COLOURS] += 20
    assert rank(rows, "scenery", rows[:1]).rows.tolist() == [0, 1, 2]
    assert rank(rows, "objects", rows[:1]).rows.tolist() == [0, 2, 1]
