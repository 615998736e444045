import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from huemap_core.retrieval.candidates import Ranking
from huemap_core.retrieval.refractory import vary
from huemap_core.retrieval.refractory.dynamics import NEVER, fire


def steps_of(drives, modules, may_fire=None):
    may_fire = np.array(may_fire or [True] * len(drives))
    return fire(np.float32(drives), np.array(modules), may_fire, 0.5).tolist()


def test_neurons_fire_in_turn_within_each_module():
    assert steps_of([0.7, 0.9, 0.8, 0.4, 0.6], [0, 0, 0, 0, 1]) == [2, 0, 1, NEVER, 0]


def test_a_winner_that_may_not_fire_holds_up_its_module_alone():
    assert steps_of([0.9, 0.8, 0.7], [0, 0, 1], [False, True, True]) == [NEVER, NEVER, 0]


@given(st.integers(0, 999), st.sampled_from([0.1, 0.4, 1.0]), st.sampled_from([0.5, 0.9, 1.0]))
def test_firing_follows_the_equation(seed, alpha, damping):
    random = np.random.default_rng(seed)
    drives, modules = random.random(30, np.float32), random.integers(4, size=30)
    may_fire = random.random(30) < 0.9
    expected = np.full(30, NEVER)
    for neurons in (np.flatnonzero(modules == module) for module in range(4)):
        outputs = np.zeros((len(neurons), len(neurons)))
        for t in range(len(neurons)):
            u = drives[neurons] - alpha * damping ** np.arange(t)[::-1] @ outputs[:t]
            outputs[t, u.argmax()] = u.max() > 0.3 and may_fire[neurons[u.argmax()]]
        if len(neurons):
            expected[neurons] = np.where(outputs.any(0), outputs.argmax(0), NEVER)
    assert fire(drives, modules, may_fire, 0.3, alpha, damping).tolist() == expected.tolist()


def bursts(count, frames):
    random = np.random.default_rng(0)
    scenes = random.choice([-11, 11], (count, 128)).repeat(frames, axis=0)
    looks = (scenes + random.integers(-1, 2, scenes.shape)).astype(np.int8)
    return looks, Ranking(np.arange(len(looks)), np.linspace(1, 0, len(looks), dtype=np.float32))


def start_of(ranking, asked=None):
    def rank(depth):
        (asked if asked is not None else []).append(depth)
        return Ranking(ranking.rows[:depth], ranking.scores[:depth])

    return rank


def test_each_burst_shows_once_before_any_shows_twice():
    looks, ranking = bursts(3, 4)
    assert vary(start_of(ranking), looks, 99).rows.tolist() == [
        0,
        4,
        8,
        1,
        5,
        9,
        2,
        6,
        10,
        3,
        7,
        11,
    ]
    assert len(vary(start_of(start_of(ranking)(0)), looks, 5).rows) == 0


def test_varied_pages_agree_and_lose_nothing():
    looks, ranking = bursts(110, 30)

    def first(limit):
        return vary(start_of(ranking), looks, limit)

    whole = first(len(looks))
    assert sorted(whole.rows) == ranking.rows.tolist()
    assert (np.diff(whole.scores) <= 0).all()
    for limit in (1, 20, 150):
        assert first(limit).rows.tolist() == whole.rows[:limit].tolist()


def test_only_long_bursts_need_the_whole_pool():
    for frames, depths in [(3, [200]), (30, [200, 3000])]:
        (looks, ranking), asked = bursts(110, frames), []
        assert (vary(start_of(ranking, asked), looks, 20).rows // frames).tolist() == [*range(20)]
        assert asked == depths
