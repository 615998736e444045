"""The paper's parts, against plain numpy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from som_online import BASIC, REACH, WIDE, corrected, train_online, train_steps

from huemap_core import som
from huemap_core.som.batch import INERTIA, batch_step
from huemap_core.som.tree import Tree, ancestors, nodes_above
from som_quality import quantisation_error, topographic_error, tree_search_quality


def random_tree(seed, depth=4, width=5, inputs=20):
    random = np.random.default_rng(seed)
    weights = random.random((nodes_above(depth + 1), width), np.float32)
    return Tree(weights), random.random((inputs, width), np.float32)


def plain_search(tree, x, search):
    kept, winners = [(0, 0)], [0]
    for level in range(1, tree.depth + 1):
        grid, steps = tree.grid(level), range(-search.margin, 2 + search.margin)
        near = {(2 * i + a, 2 * j + b) for i, j in kept for a in steps for b in steps}
        inside = [node for node in near if min(node) >= 0 and max(node) < len(grid)]
        kept = sorted(inside, key=lambda node: np.linalg.norm(grid[node] - x))[: search.kept]
        winners.append(kept[0][0] * len(grid) + kept[0][1])
    return winners


def gaussian(side, node, radius):
    gaps = np.abs(np.indices((side, side)) - np.reshape(divmod(node, side), (2, 1, 1)))
    return np.exp(-(gaps**2).sum(axis=0) / (2 * radius**2))[..., None], gaps.max(axis=0)[..., None]


@pytest.mark.parametrize("search", [BASIC, WIDE, som.SearchWidth(kept=5)])
@given(seed=st.integers(0, 99))
def test_search_finds_the_winners_that_a_plain_one_does(search, seed):
    tree, inputs = random_tree(seed, inputs=3)
    expected = [plain_search(tree, x, search) for x in inputs]
    assert som.find_winners(tree, inputs, search).T.tolist() == expected


def test_keeping_every_node_is_a_full_search():
    tree, inputs = random_tree(0, inputs=200)
    assert tree_search_quality(tree, inputs, som.SearchWidth(kept=64), 4) == 1
    assert tree_search_quality(tree, inputs, BASIC, 4) < 0.2


def test_correction_makes_each_node_the_mean_of_the_bottom_nodes_under_it():
    tree, _ = random_tree(0)
    averaged, bottom = corrected(tree), np.arange(256, dtype=np.int32)
    for level in range(5):
        over = ancestors(bottom, 4, level)
        means = [tree.level(4)[over == node].mean(axis=0) for node in range(4**level)]
        np.testing.assert_allclose(averaged.level(level), means, atol=1e-6)


@given(seed=st.integers(0, 99), radius=st.floats(0.5, 3, width=32))
def test_a_training_step_pulls_every_level_around_its_winner(seed, radius):
    tree, inputs = random_tree(seed, inputs=1)
    trained = Tree(tree.weights.copy())
    train_steps(trained.weights, inputs, *WIDE, 0.5, np.full(5, radius, np.float32))
    for level, winner in enumerate(plain_search(tree, inputs[0], WIDE)):
        grid = tree.grid(level)
        pull, steps = gaussian(len(grid), winner, radius)
        expected = grid + 0.5 * pull * (steps <= REACH * radius) * (inputs[0] - grid)
        np.testing.assert_allclose(trained.grid(level), expected, atol=1e-5)


def test_a_batch_step_makes_each_node_a_weighted_mean_of_the_inputs():
    tree, inputs = random_tree(0, depth=2, inputs=100)
    winners = np.linalg.norm(inputs[:, None] - tree.level(2), axis=2).argmin(axis=1)
    pulls = np.array([gaussian(4, winner, 1)[0] for winner in winners])
    expected = (pulls * inputs[:, None, None]).sum(axis=0) / pulls.sum(axis=0)
    trained = batch_step(
        tree, zip(np.split(inputs, 4), np.split(winners, 4), strict=True), radius=1
    )
    np.testing.assert_allclose(trained.grid(2), expected, atol=INERTIA)


def test_errors_and_u_matrix_of_a_sheet_before_and_after_a_fold():
    sheet = np.indices((4, 4), np.float32).transpose(1, 2, 0)
    inputs = sheet.reshape(16, 2) + np.float32([0.3, 0])
    flat, folded = Tree.over(sheet), Tree.over(sheet[[0, 2, 1, 3]])
    assert quantisation_error(flat, inputs, 2) == pytest.approx(0.3)
    assert topographic_error(flat, inputs, 2) == 0
    assert topographic_error(folded, inputs[:12], 2) == pytest.approx(2 / 3)
    assert (flat.u_matrices[2] == 1).all()
    assert folded.u_matrices[2][0].tolist() == pytest.approx([3 / 2, 4 / 3, 4 / 3, 3 / 2])


def test_wide_search_and_correction_each_improve_the_tree_search():
    inputs = np.random.default_rng(0).normal(0, [3, 2, 1, 1], (2000, 4)).astype(np.float32)
    qualities = []
    for search, correcting in ((BASIC, False), (WIDE, False), (WIDE, True)):
        tree = train_online(inputs, 5, 40_000, search=search, correcting=correcting)
        assert quantisation_error(tree, inputs, 5) < 1.2
        qualities.append(tree_search_quality(tree, inputs, search, 5))
    assert qualities[0] < qualities[1] < qualities[2]
