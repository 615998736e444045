import itertools

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageDraw, ImageOps

from huemap_core.features.lab import lab_of, rgb_of
from huemap_core.retrieval.colour_search import palette_of, rank_colours
from huemap_core.retrieval.colour_text import parse_colours
from painted import library, shapes, stripes, vectors


def search(candidates, text):
    return rank_colours(candidates, parse_colours(text), 1000).rows.tolist()


FLAT = {
    **{name: name for name in ("black", "blue", "green", "grey", "orange", "pink", "purple")},
    **{name: name for name in ("red", "white", "yellow", "teal", "navy", "olive", "beige")},
    "brown": "saddlebrown",
    "dark red": "darkred",
    "light blue": "lightblue",
    "dark coral": "#a83c32",
    "pale emerald": "#b4e6c3",
}


@pytest.fixture(scope="module")
def flats():
    return library([stripes(paint) for paint in FLAT.values()])


@pytest.mark.parametrize("name", FLAT)
def test_a_name_finds_its_flat_colour_first_and_few_others(flats, name):
    rows = search(flats, name)
    assert rows[0] == list(FLAT).index(name)
    assert len(rows) <= 5


@pytest.mark.parametrize("text", ["red", "#ff0000", "bright red", "5% red"])
@pytest.mark.parametrize("corner", [(0, 0), (125, 70)])
def test_a_small_accent_is_found_and_plain_grey_is_not(text, corner):
    accented = stripes("grey")
    accented.paste("red", (*corner, corner[0] + 50, corner[1] + 60))
    assert search(library([stripes("grey"), accented]), text) == [1]


def test_a_name_means_the_subject_and_a_share_means_area():
    subject, backdrop = stripes("white"), stripes("red")
    ImageDraw.Draw(subject).ellipse((80, 40, 220, 160), "red")
    ImageDraw.Draw(backdrop).ellipse((80, 40, 220, 160), "white")
    candidates = library([subject, backdrop])
    assert search(candidates, "red") == [0, 1]
    assert search(candidates, "75% red") == [1, 0]


def test_colours_without_shares_must_all_be_present():
    both = stripes(("red", 10), ("white", 80), ("teal", 10))
    assert search(library([stripes("red"), stripes("teal"), both]), "red and teal") == [2]


def test_a_missing_minor_colour_costs_more_than_a_wrong_share():
    pictures = [stripes(("green", 70), ("grey", 30)), stripes(("green", 82), ("red", 18))]
    assert search(library(pictures), "70% green 10% red") == [1, 0]


@pytest.mark.parametrize(
    "colours",
    [("red", "green", "blue"), ("teal", "orange", "white"), ("#e07020", "#d09040", "#203050")],
)
def test_the_nearest_mixture_comes_first(colours):
    mixtures = [each for each in itertools.product(range(0, 91, 10), repeat=3) if sum(each) == 100]
    candidates = library([stripes(*zip(colours, each, strict=True)) for each in mixtures])
    for row, mixture in enumerate(mixtures):
        text = " ".join(f"{n}% {colour}" for colour, n in zip(colours, mixture, strict=True) if n)
        assert search(candidates, text)[0] == row, text


@pytest.mark.parametrize("base", ["teal", "#e07020", "#909090", "#304090"])
def test_of_close_shades_the_nearest_comes_first(base):
    shades = rgb_of(lab_of(ImageColor.getrgb(base)) + 5 * np.vstack([np.eye(3), [0, 0, 0]]))
    candidates = library([stripes(shade) for shade in shades])
    assert [search(candidates, bytes(shade).hex())[0] for shade in shades] == [0, 1, 2, 3]


def test_moods_and_tones():
    colourful = shapes(0)
    grey = ImageOps.grayscale(colourful)
    pictures = {
        "colourful": colourful,
        "black and white": grey,
        "sepia": ImageOps.colorize(grey, "#2a1a0a", "#fff0d8", "#a07850"),
        "dark": colourful.point(lambda value: value // 5),
        "pale": Image.blend(colourful, stripes("white"), 0.7),
    }
    candidates = library(pictures.values())
    assert [search(candidates, text)[0] for text in pictures] == [0, 1, 2, 3, 4]
    assert search(candidates, "black and white") == [1]


def test_a_palette_gives_the_colours_and_their_shares():
    parts = [("#e07020", 50), ("#208080", 30), ("#f0f0f0", 20)]
    found = palette_of(vectors(library([stripes(*parts)]), 0))
    for (digits, percent), (painted, share) in zip(found, parts, strict=False):
        assert ImageColor.getrgb(digits) == pytest.approx(ImageColor.getrgb(painted), abs=5)
        assert percent == pytest.approx(share, abs=2)
    assert len(found) >= 3


def test_a_palette_is_a_query_that_finds_its_picture():
    candidates = library([stripes("black"), stripes("blue"), *map(shapes, range(40))])
    for row in range(42):
        found = palette_of(vectors(candidates, row))
        percents = [percent for _, percent in found]
        assert percents == sorted(percents, reverse=True)
        assert search(candidates, " ".join(f"{n}% {digits}" for digits, n in found))[0] == row
