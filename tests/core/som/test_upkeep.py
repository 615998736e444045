import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from huemap_core import som
from huemap_core.features.lab import rgb_of
from som_quality import steps_apart

both_maps = pytest.mark.parametrize("by", som.MAPS)


def trained(by, library):
    return som.adapt(som.PhotoMap.empty(by), *library.state)


def assert_even(photo_map, level, library):
    counts = som.summarise(photo_map, level, library.live, library.hashes).counts
    assert np.mean(counts == 0) < 0.05
    assert counts.max() <= 8 * counts.mean()


@both_maps
@settings(max_examples=25)
@given(
    changes=st.lists(
        st.tuples(
            st.sampled_from([0, 1, 7, 60, 250]), st.sampled_from([0, 0.1, 0.9, 1]), st.booleans()
        ),
        max_size=5,
    )
)
def test_each_picture_is_on_one_node_a_level_after_any_changes(new_library, by, changes):
    library, photo_map = new_library(), som.PhotoMap.empty(by)
    for added, removed_share, adapts in changes:
        library.live &= library.random.random(len(library.live)) >= removed_share
        photo_map = som.place(photo_map, library.add(added).columns)
        if adapts:
            photo_map = som.adapt(photo_map, *library.state)
        live, hashes = library.live, library.hashes
        above = np.array([[live.sum()]])
        for level in range(1, photo_map.depth + 1):
            summary, found = som.summarise(photo_map, level, live, hashes), []
            for node, count in np.ndenumerate(summary.counts):
                rows = som.node_rows(photo_map, som.Node(level, *node), live, hashes).tolist()
                assert len(rows) == count
                assert summary.closest[node] == (rows[0] if rows else som.NO_ROW)
                found += rows
            assert sorted(found) == np.flatnonzero(live).tolist()
            assert (summary.counts.reshape(len(above), 2, -1, 2).sum(axis=(1, 3)) == above).all()
            above = summary.counts


@both_maps
def test_a_map_grown_subject_by_subject_is_as_good_as_one_trained_at_once(new_library, by):
    library, grown = new_library(), som.PhotoMap.empty(by)
    for subject in itertools.product((64, 128, 192), repeat=3):
        grown = som.adapt(grown, *library.add(190, subject).state)
    assert grown.depth == 5
    assert grown.census.error < 1.1 * trained(by, library).census.error
    assert_even(grown, 4, library)


@both_maps
@pytest.mark.parametrize(("pictures", "depth"), [(5000, 5), (6000, 6)])
def test_a_few_more_pictures_leave_the_old_ones_in_place(new_library, by, pictures, depth):
    library = new_library().add(pictures)
    before = trained(by, library)
    after = som.adapt(before, *library.add(pictures // 20).state)
    assert after.tree is not before.tree
    assert (before.depth, after.depth) == (5, depth)
    assert np.mean(steps_apart(before.nodes_at(4), after.nodes_at(4)[:pictures], 4) <= 1) >= 0.95


def test_nothing_is_trained_until_it_is_due(new_library):
    library = new_library().add(1000)
    first = trained("colour", library)
    assert som.adapt(first, *library.state) is first
    library.live[:] = False
    assert som.adapt(first, *library.repeat(np.arange(1000)).add(3).state).tree is first.tree
    assert som.adapt(first, *library.add(300).state, indexing=True).tree is first.tree
    assert som.adapt(first, *library.add(300).state, indexing=True).tree is not first.tree


def test_what_is_left_after_a_root_is_removed_spreads_over_a_smaller_map(new_library):
    library = new_library().add(320, subject=(200, 60, 60)).add(5000)
    photo_map = trained("colour", library)
    library.live[320:] = False
    photo_map = som.adapt(photo_map, *library.state)
    assert photo_map.depth == 4
    assert_even(photo_map, 2, library)


@both_maps
def test_a_map_of_identical_pictures_unfolds_when_others_come(new_library, by):
    library = new_library().add(1).repeat(np.zeros(4999, int))
    photo_map = trained(by, library)
    summary = som.summarise(photo_map, 4, library.live, library.hashes)
    assert summary.counts.max() == 5000
    assert (summary.colours == rgb_of(photo_map.placement.main_colours[:1])).all()
    assert summary.heights.max() < 0.05
    photo_map = som.adapt(photo_map, *library.add(1000).state)
    assert len(set(photo_map.nodes_at(3)[5000:])) > 48


def test_the_map_does_not_depend_on_the_order_of_rows(new_library):
    library = new_library().add(500)
    columns, live, hashes = library.state
    backwards = {name: column[::-1] for name, column in columns.items()}
    other = som.adapt(som.PhotoMap.empty("look"), backwards, live, hashes[::-1])
    assert np.array_equal(trained("look", library).tree.weights, other.tree.weights)


@both_maps
@pytest.mark.parametrize("pictures", [0, 500])
def test_a_saved_map_carries_on_as_it_would_have(new_library, tmp_path, by, pictures):
    library = new_library().add(pictures)
    photo_map = trained(by, library)
    np.savez(tmp_path / "map.npz", **photo_map.to_arrays())
    with np.load(tmp_path / "map.npz") as arrays:
        restored = som.PhotoMap.from_arrays(arrays)
    assert som.adapt(restored, *library.state) is restored
    library.add(100)
    np.testing.assert_equal(
        som.adapt(restored, *library.state).to_arrays(),
        som.adapt(photo_map, *library.state).to_arrays(),
    )


def test_a_map_saved_from_other_features_is_refused():
    arrays = som.PhotoMap.empty("colour").to_arrays() | {"by": np.array("look")}
    with pytest.raises(ValueError, match="other features"):
        som.PhotoMap.from_arrays(arrays)


@both_maps
def test_a_map_saved_with_mean_colours_is_refused_so_that_a_new_one_is_made(by):
    arrays = som.PhotoMap.empty(by).to_arrays()
    arrays["colours"] = arrays.pop("main_colours")
    with pytest.raises(KeyError):
        som.PhotoMap.from_arrays(arrays)


def test_rows_keep_their_nodes_when_the_index_is_compacted(new_library):
    library = new_library().add(500)
    photo_map, kept = trained("look", library), np.arange(500) % 3 > 0
    columns = {name: column[kept] for name, column in library.columns.items()}
    placed_again = som.place(photo_map.keep_rows(slice(0)), columns)
    np.testing.assert_equal(photo_map.keep_rows(kept).to_arrays(), placed_again.to_arrays())


def test_a_row_is_placed_by_its_look_until_its_embedding_comes(new_library):
    library = new_library().add(500)
    photo_map = trained("look", library)
    early = dict(library.columns, embedding=library.columns["embedding"].copy())
    early["embedding"][::2] = 0
    waiting = som.place(photo_map.keep_rows(slice(0)), early)
    assert (waiting.placement.nodes != photo_map.placement.nodes)[::2].mean() > 0.5
    assert som.place(waiting, early) is waiting
    final = som.place(waiting, library.columns)
    assert np.array_equal(final.placement.nodes, photo_map.placement.nodes)
