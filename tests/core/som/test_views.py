import numpy as np
import pytest

from huemap_core import som
from huemap_core.features import FEATURES, compute_features
from huemap_core.features.lab import rgb_of
from huemap_core.features.regions import REGION_FEATURES


@pytest.fixture(scope="module")
def library(new_library):
    return new_library().add(1200)


@pytest.fixture(scope="module")
def photo_map(library):
    return som.adapt(som.PhotoMap.empty("colour"), *library.state)


def test_an_empty_library_is_a_flat_grey_map(new_library):
    library = new_library()
    empty = som.adapt(som.PhotoMap.empty("look"), *library.state)
    summary = som.summarise(empty, som.default_level(empty), library.live, library.hashes)
    assert not summary.counts.any()
    assert not summary.heights.any()
    assert (summary.closest == som.NO_ROW).all()
    assert (summary.colours == 128).all()


@pytest.mark.parametrize("by", som.MAPS)
def test_one_photo_colours_the_whole_map(by):
    columns = compute_features(
        [np.full((40, 60, 3), (224, 96, 32), np.uint8)], FEATURES + REGION_FEATURES
    )
    live, hashes = np.ones(1, bool), np.ones(1, np.uint64)
    photo_map = som.adapt(som.PhotoMap.empty(by), columns, live, hashes)
    summary = som.summarise(photo_map, som.default_level(photo_map), live, hashes)
    assert summary.counts.sum() == 1
    assert np.abs(summary.colours - np.array([224, 96, 32])).max() <= 2


def test_a_node_shows_its_allowed_pictures_closest_first(photo_map, library):
    allowed = np.arange(1200) % 2 == 0
    rows = som.node_rows(photo_map, som.Node(2, 1, 3), allowed, library.hashes)
    inputs = som.MAPS["colour"].to_inputs(library.columns, rows)
    distances = np.linalg.norm(inputs - photo_map.tree.grid(2)[1, 3], axis=1)
    assert len(rows) > 10
    assert allowed[rows].all()
    np.testing.assert_allclose(distances, np.sort(distances), rtol=2e-3)
    window = som.summarise(photo_map, 2, allowed, library.hashes).window(slice(1, 3), slice(3, 9))
    assert window.counts.shape == window.heights.shape == (2, 1)
    assert (window.counts[0, 0], window.closest[0, 0]) == (len(rows), rows[0])
    assert window.colours[0, 0].tolist() in rgb_of(photo_map.placement.main_colours[rows]).tolist()


@pytest.mark.parametrize(("first", "count"), [(0, 48), (14, 32), (16, 0)])
def test_a_window_gives_the_rows_of_each_of_its_nodes(photo_map, library, first, count):
    state = np.arange(1200) % 3 == 0, library.hashes
    found = som.rows_by_node(photo_map, 4, (slice(first, first + 3), slice(0, 16)), *state)
    assert len(found) == count
    for at, rows in enumerate(found):
        node = som.Node(4, first + at // 16, at % 16)
        assert rows.tolist() == som.node_rows(photo_map, node, *state).tolist()


def test_pictures_at_one_distance_are_ordered_by_hash(new_library):
    library = new_library().add(1).repeat([0] * 9)
    photo_map = som.adapt(som.PhotoMap.empty("look"), *library.state)
    node = som.Node(1, *divmod(photo_map.nodes_at(1)[0], 2))
    rows = som.node_rows(photo_map, node, library.live, library.hashes)
    assert rows.tolist() == np.argsort(library.hashes).tolist()


def test_colours_run_smoothly(photo_map, library):
    colours = som.summarise(photo_map, 3, library.live, library.hashes).colours.astype(float)
    across = np.linalg.norm(colours - np.roll(colours, (4, 4), (0, 1)), axis=2).mean()
    for axis in (0, 1):
        assert np.linalg.norm(np.diff(colours, axis=axis), axis=2).mean() < across / 2


@pytest.mark.parametrize("level", [-1, 0, 5])
def test_a_level_that_does_not_exist_is_refused_with_the_range(photo_map, library, level):
    with pytest.raises(ValueError, match="levels are 1 to 4"):
        som.summarise(photo_map, level, library.live, library.hashes)


def test_a_node_that_does_not_exist_is_refused_with_the_range(photo_map, library):
    with pytest.raises(ValueError, match="0 to 3"):
        som.node_rows(photo_map, som.Node(2, 0, 4), library.live, library.hashes)


def test_a_query_finds_a_picture_s_own_node_at_each_level(photo_map, library):
    features = {name: column[[77]] for name, column in library.columns.items()}
    counts = som.locate(photo_map, features, library.live)
    assert [node.level for node in counts] == [1, 2, 3, 4]
    for node, count in counts.items():
        rows = som.node_rows(photo_map, node, library.live, library.hashes)
        assert 77 in rows
        assert len(rows) == count


@pytest.mark.parametrize(("wanted", "level"), [(1000, 1), (30, 2), (20, 2), (9, 4), (1, 4)])
def test_the_best_filled_node_is_the_nearest_in_count_and_never_empty(wanted, level):
    counts = {som.Node(at, 0, 0): count for at, count in enumerate([150, 40, 8, 8, 0], start=1)}
    assert som.best_filled(counts, wanted).level == level


def test_each_picture_of_a_level_draws_a_node_in_its_place(photo_map, library):
    summary = som.summarise(photo_map, 3, library.live, library.hashes)

    def tiles(image):
        half = image.width // 16
        return np.asarray(image)[half :: 2 * half, half :: 2 * half]

    def preview_of(row):
        gone = row == summary.closest[0, 1]
        return None if gone else np.full((30, 50, 4), row % 256, np.uint8)

    assert (tiles(som.paint_colours(summary)) == summary.colours).all()
    brightness = tiles(som.paint_u_matrix(summary)).sum(axis=2)
    assert np.corrcoef(brightness.ravel(), summary.heights.ravel())[0, 1] > 0.95
    photos = tiles(som.paint_photos(summary, preview_of))
    assert (photos[1:, :, 0] == summary.closest[1:] % 256).all()
    assert (photos[0, 1] < summary.colours[0, 1]).all()
