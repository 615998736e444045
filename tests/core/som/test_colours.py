"""The colours in which the map is painted, and the room that they get."""

import numpy as np
import pytest
from PIL import ImageColor

from huemap_core import som
from huemap_core.features import compute_features, palette
from huemap_core.features.lab import lab_of, rgb_of
from huemap_core.som.main_colours import picture_colours
from huemap_core.som.node_colours import node_colours
from painted import preview, shapes, stripes


def palettes(*images):
    return compute_features([preview(image) for image in images])["palette"]


@pytest.mark.parametrize(
    ("parts", "seen"),
    [
        ([("#2060d0", 60), ("#d0c020", 40)], ["#2060d0", "#d0c020"]),
        ([("#606060", 35), ("#d02020", 30), ("#606060", 35)], ["#d02020"]),
        ([("#909090", 98), ("#d02020", 2)], ["#909090"]),
        ([("#b08050", 40), ("#3070c0", 30), ("#4888d8", 30)], ["#3070c0", "#4888d8"]),
    ],
    ids=["not a mixture", "a strong subject", "not a speck", "shades add up"],
)
def test_the_main_colour_is_the_one_that_a_person_would_name(parts, seen):
    main = picture_colours(palettes(stripes(*parts))).main
    assert np.linalg.norm(lab_of([ImageColor.getrgb(c) for c in seen]) - main, axis=1).min() < 4


def test_the_main_colour_is_a_swatch_and_the_mean_is_that_of_the_swatches():
    vectors = palettes(*map(shapes, range(20)))
    for vector, main, _, mean in zip(vectors, *picture_colours(vectors), strict=True):
        swatches, shares = palette.unpack(vector)
        assert np.abs(swatches - main).max(axis=1).min() < 1e-3
        np.testing.assert_allclose(mean, np.average(swatches, 0, shares), atol=1e-2)


def test_the_blended_colour_moves_gradually_from_one_rival_to_the_other():
    images = [stripes(("#2060d0", share), ("#d06020", 100 - share)) for share in range(30, 71)]
    colours = picture_colours(palettes(*images))
    jump, step = (np.linalg.norm(np.diff(c, axis=0), axis=1).max() for c in colours[:2])
    assert step < jump / 3


def test_the_row_of_a_deleted_picture_has_finite_colours():
    assert np.isfinite(picture_colours(np.zeros((1, palette.WIDTH), np.uint8))).all()


def test_a_node_of_opposite_hues_is_painted_in_one_of_them_and_not_in_their_grey():
    colours = np.int8([[50, 50, 0]] * 5 + [[50, -45, 0]] * 4 + [[50, 0, 0]])
    painted = node_colours(np.zeros(10, np.int32), colours, 1)
    assert (painted == rgb_of(colours[:1])).all()


@pytest.mark.parametrize("by", som.MAPS)
def test_every_node_has_the_colour_of_one_of_its_pictures(new_library, by):
    library = new_library().add(600)
    photo_map = som.adapt(som.PhotoMap.empty(by), *library.state)
    own = rgb_of(photo_map.placement.main_colours)
    for level in range(1, photo_map.depth + 1):
        painted = som.summarise(photo_map, level, library.live, library.hashes).colours
        nodes = photo_map.nodes_at(level)
        matching = (painted.reshape(-1, 3)[nodes] == own).all(axis=1)
        assert set(nodes[matching]) == set(nodes)


def test_a_rare_strong_colour_gets_more_room(new_library, monkeypatch):
    library = new_library().add(4000, subject=(110, 130, 90)).add(20, subject=(220, 30, 220))

    def room():
        photo_map = som.adapt(som.PhotoMap.empty("colour"), *library.state)
        colours = som.summarise(photo_map, 5, library.live, library.hashes).colours
        lab = lab_of(colours)
        return np.mean((lab[:, 1] > 50) & (lab[:, 2] < -20))

    favoured = room()
    plain = som.MAPS["colour"]._replace(favours_rare_colours=False)
    monkeypatch.setitem(som.MAPS, "colour", plain)
    assert favoured > 1.4 * room()
    assert favoured > 2 * 20 / 4020
