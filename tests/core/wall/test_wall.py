import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from huemap_core import som, wall
from huemap_core.features import compute_features
from huemap_core.features.regions import embedding
from huemap_core.imaging import read_pixels
from huemap_core.wall.layout import columns_for, map_places
from huemap_core.wall.painting import BACKGROUND
from huemap_core.wall.sorting import _exchange, order_by_places, sort_grid
from painted import stripes

PICTURES = 600
both_walls = pytest.mark.parametrize("by", som.MAPS)


@pytest.fixture(scope="module")
def colours():
    return np.random.default_rng(0).integers(0, 256, (PICTURES, 3), np.uint8)


@pytest.fixture(scope="module")
def features(colours):
    first = compute_features([np.tile(colour, (24, 32, 1)) for colour in colours])
    return {**first, embedding.WHOLE: embedding.of_look_alone(first["look"])}


@pytest.fixture(scope="module")
def maps(features):
    state = features, np.ones(PICTURES, bool), np.arange(PICTURES, dtype=np.uint64)
    return {by: som.adapt(som.PhotoMap.empty(by), *state) for by in som.MAPS}


def mean_step(grid):
    return np.mean([np.linalg.norm(np.diff(grid, axis=axis), axis=2).mean() for axis in (0, 1)])


@both_walls
@settings(max_examples=40, deadline=None)
@given(count=st.integers(0, 150), aspect=st.sampled_from([0.01, 0.5, 1, 1.6, 4, 100]))
def test_each_picture_has_a_cell_and_only_the_last_row_is_short(maps, features, by, count, aspect):
    laid = wall.lay_out_wall(maps[by], features, np.arange(count), aspect)
    assert sorted(laid.order) == list(range(count))
    assert 0 <= laid.rows * laid.columns - count < max(laid.columns, 1)


@pytest.mark.parametrize(("count", "columns"), [(1, 1), (2, 2), (6, 3), (1000, 40), (10_000, 125)])
def test_a_shape_with_a_full_last_row_is_preferred(count, columns):
    assert columns_for(count, 1.6) == columns


def test_the_shape_follows_the_aspect_ratio_and_leaves_few_cells_empty():
    for count in range(100, 3000, 37):
        columns = columns_for(count, 1.6)
        assert 1 <= columns / np.ceil(count / columns) < 2.6
        assert -count % columns < 0.4 * columns


def test_a_gradient_is_put_together_again_from_rough_places():
    gradient = np.indices((20, 30), np.float32).reshape(2, -1).T
    start = order_by_places(np.random.default_rng(0).normal(gradient, 8).astype(int), 30)
    assert mean_step(gradient[sort_grid(gradient, start, 30)].reshape(20, 30, 2)) < 1.25


@given(seed=st.integers(0, 99), count=st.integers(1, 60), width=st.sampled_from([16, 32]))
def test_exchanges_never_move_the_vectors_away_from_their_targets(seed, count, width):
    vectors, targets = np.random.default_rng(seed).random((2, count, width), np.float32)
    order = np.arange(count, dtype=np.uint32)
    _exchange(vectors, targets, order, 7, 3, np.uint64(seed))
    before, after = (np.square(each - targets).sum() for each in (vectors, vectors[order]))
    assert sorted(order) == list(range(count))
    assert after < before if count > 8 else after <= before


def test_the_start_keeps_what_is_above_and_to_the_left():
    places = np.array([[9, 1], [0, 7], [8, 5], [1, 2], [12, 0]])
    assert order_by_places(places, 2).tolist() == [3, 1, 0, 2, 4]


@both_walls
def test_the_wall_is_smoother_than_its_start_and_agrees_with_the_map(maps, features, colours, by):
    rows = np.arange(PICTURES)
    laid, places = wall.lay_out_wall(maps[by], features, rows, 1.5), map_places(maps[by], rows)
    start, end = (
        mean_step(colours[order].reshape(laid.rows, laid.columns, 3).astype(float))
        for order in (order_by_places(places, laid.columns), laid.order)
    )
    assert end < 0.9 * start
    for axis, cells in enumerate(np.divmod(rows, laid.columns)):
        assert np.corrcoef(places[laid.order, axis], cells)[0, 1] > 0.7
    again = wall.lay_out_wall(maps[by], features, rows, 1.5)
    assert np.array_equal(again.order, laid.order)


@pytest.mark.parametrize("aspect", [0.25, 0.4, 2.5, 4])
def test_a_narrow_wall_agrees_with_the_map_too(maps, features, aspect):
    rows = np.arange(PICTURES)
    laid = wall.lay_out_wall(maps["colour"], features, rows, aspect)
    places = map_places(maps["colour"], rows)[laid.order]
    for axis, cells in enumerate(np.divmod(rows, laid.columns)):
        assert np.corrcoef(places[:, axis], cells)[0, 1] > 0.6


@both_walls
def test_identical_pictures_fill_a_wall(maps, features, by):
    laid = wall.lay_out_wall(maps[by], features, np.full(5000, 3), 1.6)
    assert sorted(laid.order) == list(range(5000))
    assert laid.rows * laid.columns - 5000 < laid.columns / 4


@pytest.mark.parametrize("side", [8, 40, 300])
def test_a_tile_is_the_middle_of_its_preview_and_a_damaged_one_stays_dark(side):
    def preview_of(image):
        file = io.BytesIO()
        image.save(file, "PNG")
        file.seek(0)
        return read_pixels(file).preview

    framed = stripes(("blue", 12), ("red", 76), ("blue", 12))
    see_through = stripes("lime").convert("RGBA")
    see_through.putpixel((0, 0), (0, 0, 0, 0))
    previews = [preview_of(framed), b"", b"\xff\xd8 cut short", preview_of(see_through), b""]
    tiles = wall.paint_tiles(previews, 2, 3, (side - 1, side))
    tiles = tiles.reshape(2, side, 3, side - 1, 3).mean(axis=(1, 3))
    dark = [BACKGROUND] * 3
    np.testing.assert_allclose(
        tiles, [[(255, 0, 0), dark, dark], [(0, 255, 0), dark, dark]], atol=8
    )


def test_a_sample_is_even_also_among_identical_pictures_and_outlasts_new_photos():
    hashes = np.random.default_rng(0).integers(0, 2**64, 20_000, np.uint64)
    hashes[5000:10_000] = hashes[0]
    sample = wall.fair_sample(hashes, 4000)
    assert len(set(sample)) == 4000
    np.testing.assert_allclose(np.bincount(sample // 5000), 1000, rtol=0.1)
    assert np.isin(sample, wall.fair_sample(hashes[:19_000], 4000)).mean() > 0.9
