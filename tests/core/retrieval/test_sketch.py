import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from huemap_core.features import colour_grid, compute_features
from huemap_core.features.lab import lab_of
from huemap_core.imaging import read_pixels
from huemap_core.retrieval.sketch import FINE_SIDE, HALF_WRONG, POOL, Sketch, rank_sketch
from painted import candidates_of, library, shapes, stripes, without

BLUE, YELLOW, GREY = (40, 90, 220), (240, 210, 40), (120, 120, 120)


def rank(candidates, sketch, limit):
    return rank_sketch(candidates, [sketch], [], limit)


def halves(above, below):
    return stripes((above, 50), (below, 50)).transpose(Image.Transpose.TRANSPOSE)


def sketch_of(image):
    file = io.BytesIO()
    image.save(file, "PNG")
    file.seek(0)
    return Sketch.from_preview(read_pixels(file).preview)


def dabs(*each, radius=20):
    """A sketch from (x, y, colour), on a canvas of 300 by 200."""
    image = Image.new("RGBA", (300, 200))
    for x, y, colour in each:
        ImageDraw.Draw(image).circle((x, y), radius, colour)
    return sketch_of(image)


@pytest.fixture(scope="module")
def landscapes():
    pairs = (BLUE, YELLOW), (YELLOW, BLUE), (BLUE, GREY), (GREY, YELLOW), (GREY, GREY)
    return library([halves(*pair) for pair in pairs])


@pytest.fixture(scope="module")
def many():
    return library([shapes(seed) for seed in range(POOL + 50)])


@pytest.mark.parametrize("channels", [3, 4])
def test_the_grid_holds_the_mean_colour_of_each_cell(channels):
    cells = np.random.default_rng(0).integers(0, 256, (6, 6, channels), np.uint8)
    vectors = compute_features([cells.repeat(20, axis=0).repeat(30, axis=1)])["colour_grid"]
    found = colour_grid.unpack(vectors).reshape(-1, 3)
    np.testing.assert_allclose(found, lab_of(cells[..., :3]), atol=0.51)


def test_colours_count_only_where_they_are_painted(landscapes):
    ranking = rank(landscapes, dabs((150, 40, BLUE), (150, 160, YELLOW)), 5)
    assert ranking.rows[0] == 0
    assert set(ranking.rows[1:3]) == {2, 3}
    assert ranking.scores[0] > 0.97 > 0.7 > ranking.scores[1]


def test_unpainted_parts_can_be_anything(landscapes):
    ranking = rank(landscapes, dabs((150, 40, BLUE)), 3)
    assert set(ranking.rows[:2]) == {0, 2}
    assert ranking.scores[1] > 0.97 > 0.3 > ranking.scores[2]


def test_a_faint_stroke_keeps_its_colour():
    sketch = dabs((150, 100, (*BLUE, 70)), radius=60)
    np.testing.assert_allclose(sketch.colours[6, 6], lab_of(BLUE)[0], atol=4)


def test_a_later_dab_covers_or_erases_an_earlier_one():
    red, blue, eraser = (
        (0.2, 0.2, 0.15, "#ff0000"),
        (0.2, 0.2, 0.15, "#0000ff"),
        (0.8, 0.7, 0.2, None),
    )
    sketch = Sketch.from_dabs([red, (0.8, 0.7, 0.1, "#00ff00"), blue, eraser])
    painted = sketch.colours[sketch.cover > 0]
    np.testing.assert_allclose(painted, np.tile(lab_of((0, 0, 255)), (len(painted), 1)), atol=0.1)
    assert sketch.cover[2, 2] == pytest.approx(1)
    assert sketch.cover.mean() == pytest.approx(np.pi * 0.15**2, rel=0.15)


def test_an_opaque_picture_is_a_sketch_of_itself(many):
    assert rank(many, sketch_of(shapes(7)), 1).rows.tolist() == [7]


def test_rough_dabs_find_their_picture(many):
    random = np.random.default_rng(0)
    for row in range(10):
        pixels, painted = np.asarray(shapes(row)), []
        for x, y in random.integers(20, (280, 180), (8, 2)):
            colour = pixels[y - 15 : y + 15, x - 15 : x + 15].mean(axis=(0, 1))
            rough = (colour + random.normal(0, 10, 3)).clip(0, 255).astype(int)
            painted.append((*random.normal((x, y), 7), tuple(rough)))
        assert row in rank(many, dabs(*painted), 5).rows


def test_a_longer_list_starts_with_the_shorter_and_holds_only_allowed_rows(many):
    sketch, allowed = dabs((60, 60, BLUE), (200, 150, YELLOW)), without(many, [3, 4])
    whole = rank(allowed, sketch, 1000)
    assert sorted(whole.rows) == np.flatnonzero(allowed.allowed).tolist()
    assert (np.diff(whole.scores) <= 0).all()
    for limit in (0, 1, 20, POOL + 5):
        assert rank(allowed, sketch, limit).rows.tolist() == whole.rows[:limit].tolist()
    assert not len(rank(without(many, slice(None)), sketch, 5).rows)


@given(seed=st.integers(0, 99))
def test_a_score_is_the_weighted_fit_of_the_cells(seed):
    random = np.random.default_rng(seed)
    grids = random.integers(100, 156, (30, colour_grid.WIDTH), np.uint8)
    colours = random.normal((50, 0, 0), 20, (FINE_SIDE, FINE_SIDE, 3)).astype(np.float32)
    sketch = Sketch(colours, random.random((FINE_SIDE, FINE_SIDE), np.float32) ** 8)
    coarse = sketch.resized(colour_grid.SIDE)
    squares = np.square(colour_grid.unpack(grids) - coarse.colours).sum(axis=3)
    fits = (coarse.weights / (1 + squares / HALF_WRONG**2)).sum(axis=(1, 2))
    scores = rank(candidates_of({"colour_grid": grids, "look": grids}), sketch, 30).scores
    np.testing.assert_allclose(scores, np.sort(fits)[::-1], atol=1e-5)
