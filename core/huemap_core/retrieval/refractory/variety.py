"""Past the paper: a firing neuron tires its near twins too, so that a burst shows once at first."""

import numpy as np
from numpy.typing import NDArray

from huemap_core.retrieval.candidates import Ranking
from huemap_core.retrieval.similar import SIMILARITIES

POOL = 3000  # 100 bursts of 30. Fixed, so that a longer list only adds to a shorter
# By look. Of shifted views of one scene 99% reach 0.9; two scenes hardly ever reach this.
TWIN_SCORE = 0.85


def varied_depth(limit: int) -> int:
    """How many matches `vary` needs, to give this many."""
    return max(limit, POOL)


def vary(ranking: Ranking, looks: NDArray[np.int8], limit: int) -> Ranking:
    """The ranking in the order in which its neurons fire. `looks` has a row for every picture.

    With α = 1, a neuron that is less tired always beats one that is more: first comes the best
    frame of every burst, then the second best of each. A match scores no more than those before it.
    """
    pool = looks[ranking.rows[:POOL]].astype(np.float32)
    lengths = (pool * pool).sum(1)  # whole numbers below 2²⁴, so distances are exact
    tiredness = np.zeros(len(pool))
    reach = _twin_reach()
    order = np.arange(min(limit, len(ranking.rows)))
    for step in range(min(limit, len(pool))):
        order[step] = winner = tiredness.argmin()
        tiredness += lengths + lengths[winner] - 2 * (pool @ pool[winner]) <= reach
        tiredness[winner] = np.inf
    return Ranking(ranking.rows[order], np.minimum.accumulate(ranking.scores[order]))


def _twin_reach() -> float:
    """The squared distance between two looks that score TWIN_SCORE."""
    look = SIMILARITIES["look"]
    squares = np.arange(2 * look.length, dtype=np.float32) ** 2
    return float(squares[look.scores(squares) >= TWIN_SCORE][-1])
