import numpy as np
import pytest
from PIL import Image, ImageDraw

from huemap_core.imaging import open_preview, read_glimpse, read_pixels
from huemap_core.retrieval.feedback import diffused
from huemap_core.retrieval.similar import SIMILARITIES, rank_similar
from painted import library, preview, shapes, stripes, vectors, without


def similar(candidates, like, unlike=(), by="look", limit=20):
    examples = ([vectors(candidates, row) for row in rows] for rows in (like, unlike))
    return rank_similar(without(candidates, [*like, *unlike]), SIMILARITIES[by], *examples, limit)


@pytest.mark.parametrize("by", ["look", "colour"])
def test_a_copy_comes_first_with_a_score_of_one(by):
    # The reds share one bin of the histogram.
    reds = [stripes((red, 0, 0)) for red in range(200, 256, 8)]
    candidates = library([*reds, *map(shapes, range(10))])
    for row in range(17):
        ranking = rank_similar(candidates, SIMILARITIES[by], [vectors(candidates, row)], [], 5)
        assert (ranking.rows[0], ranking.scores[0]) == (row, 1)


@pytest.mark.parametrize("by", ["look", "colour"])
def test_smaller_and_rougher_copies_are_each_others_best_matches(by):
    previews = []
    for image in map(shapes, range(12)):
        previews += [preview(image), preview(image.resize((160, 107)))]
        previews.append(preview(image, "JPEG", quality=30))
    candidates = library(previews)
    for row in range(len(previews)):
        assert (similar(candidates, [row], by=by).rows[:2] // 3 == row // 3).all()


def test_line_drawings_are_told_apart():
    drawings = [Image.new("RGBA", (300, 200)) for _ in range(4)]
    for row, drawing in enumerate(drawings):
        for x in range(20 + 7 * row, 260, 30):
            draw = ImageDraw.Draw(drawing)
            if row < 2:
                draw.line((x, 20, x, 180), "black", 3)
            else:
                draw.ellipse((x, x / 2, x + 40, x / 2 + 40), None, "black", 3)
    ranking = similar(library(drawings), [0])
    assert ranking.rows[0] == 1
    assert ranking.scores[1] < 0.8


@pytest.mark.parametrize("by", ["look", "colour"])
def test_a_counter_example_pushes_its_kind_down(by):
    mixes = [(50, 50), (100, 0), (0, 100), (80, 20), (20, 80)]
    candidates = library([stripes(("red", red), ("blue", blue)) for red, blue in mixes])
    for unlike, order in ((1, [4, 3]), (2, [3, 4])):
        assert [row for row in similar(candidates, [0], [unlike], by).rows if row > 2] == order


def test_each_of_several_examples_brings_its_matches():
    images = [shapes(seed) for seed in range(12)]
    candidates = library(images + [image.crop((20, 10, 280, 190)) for image in images[:2]])
    ranking = similar(candidates, [0, 1])
    assert set(ranking.rows[:2]) == {12, 13}
    assert np.array_equal(similar(candidates, [1, 0, 1]).rows, ranking.rows)


def test_an_example_that_is_also_a_counter_example_still_ranks():
    ranking = similar(library(map(shapes, range(4))), [0], [0])
    assert sorted(ranking.rows) == [1, 2, 3]
    assert np.isfinite(ranking.scores).all()


def test_diffusion_draws_a_chain_together_and_leaves_a_stranger_alone():
    angles = np.linspace(0, np.pi / 2, 8)
    chain = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(8)])
    spread = diffused(np.vstack([chain, [0, 0, 1]]).astype(np.float32))
    assert spread[0] @ spread[7] > 0.5
    assert spread[8] == pytest.approx([0, 0, 1])


def test_an_embedded_thumbnail_lands_beside_its_photo(photo_sets):
    previews = []
    for path in sorted((photo_sets / "camera").iterdir()):
        with path.open("rb") as file:
            glimpse = read_glimpse(file)
            file.seek(0)
            if glimpse:
                previews += [open_preview(each.preview) for each in (glimpse, read_pixels(file))]
    candidates = library(previews)
    assert len(previews) >= 16
    for row in range(0, len(previews), 2):
        ranking = similar(candidates, [row])
        assert ranking.rows[0] == row + 1
        assert ranking.scores[0] > 0.8


def test_photos_find_their_kind_and_feedback_helps(photo_sets):
    numbers = np.arange(0, 1000, 3)
    previews = []
    for number in numbers:
        with (photo_sets / "wang" / f"{number}.jpg").open("rb") as file:
            previews.append(open_preview(read_pixels(file).preview))
    candidates, kinds = library(previews), numbers // 100
    figures = []
    for row in range(len(numbers)):
        relevant, first = kinds == kinds[row], similar(candidates, [row]).rows
        marked = first[:10]
        second = similar(candidates, [row, *marked[relevant[marked]]], marked[~relevant[marked]])
        figures.append([relevant[rows].mean() for rows in (marked, first[10:], second.rows[:10])])
    precision, before, after = np.mean(figures, axis=0)
    assert precision > 0.8
    assert after > before + 0.03
