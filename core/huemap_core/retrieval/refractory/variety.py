"""Past the paper: a firing neuron tires its near twins too, so that a burst shows once at first."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from huemap_core.retrieval.candidates import Ranking
from huemap_core.retrieval.similar import SIMILARITIES

POOL = 3000  # 100 bursts of 30. Fixed, so that a longer list only adds to a shorter
FRAMES_EXPECTED = 10  # for each match asked for, at the first try
# By look. Of shifted views of one scene 99% reach 0.9; two scenes hardly ever reach this.
TWIN_SCORE = 0.85


def vary(rank: Callable[[int], Ranking], looks: NDArray[np.int8], limit: int) -> Ranking:
    """The best `limit` in the order in which their neurons fire. `looks` has every picture's.

    With α = 1, a neuron that is less tired always beats one that is more: first comes the best
    frame of every burst, then the second best of each. A match scores no more than those before it.
    """
    for depth in sorted({min(limit * FRAMES_EXPECTED, POOL), POOL}):
        ranking = rank(max(limit, depth))
        order, tired = _firing_order(looks[ranking.rows[:depth]], limit)
        # Until a tired neuron fires, those further down could not have had a turn.
        if not tired or len(ranking.rows) < depth:
            break
    order += range(len(order), min(limit, len(ranking.rows)))
    return Ranking(ranking.rows[order], np.minimum.accumulate(ranking.scores[order]))


def _firing_order(looks: NDArray[np.int8], limit: int) -> tuple[list[int], bool]:
    """Also whether the last to fire was tired."""
    pool = looks.astype(np.float32)
    lengths = (pool * pool).sum(1)  # whole numbers below 2²⁴, so distances are exact
    tiredness, reach = np.zeros(len(pool)), _twin_reach()
    order, tired = [], False
    for _ in range(min(limit, len(pool))):
        order.append(winner := int(tiredness.argmin()))
        tired = bool(tiredness[winner])
        tiredness += lengths + lengths[winner] - 2 * (pool @ pool[winner]) <= reach
        tiredness[winner] = np.inf
    return order, tired


@cache
def _twin_reach() -> float:
    """The squared distance between two looks that score TWIN_SCORE."""
    look = SIMILARITIES["look"]
    squares = np.arange(2 * look.length, dtype=np.float32) ** 2
    return float(squares[look.scores(squares) >= TWIN_SCORE][-1])
