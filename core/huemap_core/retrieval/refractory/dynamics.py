"""The Map Layer: neurons in modules, which fire in turn because firing tires them."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

NEVER = -1


@njit(nogil=True, cache=True)
def fire(
    drives: NDArray[np.float32], modules: NDArray[np.int64], may_fire: NDArray[np.bool_],
    threshold: float, alpha: float = 1.0, damping: float = 1.0,
) -> NDArray[np.int64]:  # fmt: skip
    """The step at which each neuron first fires, or NEVER. All arrays are (neurons,).

        u_i(t + 1) = drive_i − α Σ_d k_r^d · fired_i(t − d)

    At each step the highest u of each module fires, if it is above the threshold (θ1) and may fire
    (θ2). Of two equals, the earlier wins. A module runs for as many steps as it has neurons, which
    is enough for all to fire once. With α = k_r = 1 and drives in 0..1, none fires twice.
    """
    first_fired = np.full(len(drives), NEVER)
    by_module = np.argsort(modules, kind="mergesort")
    start = 0
    for size in np.bincount(modules):
        neurons = by_module[start : start + size]
        start += size
        drive, tiredness = drives[neurons], np.zeros(size)
        for step in range(size):
            winner, highest = 0, -np.inf
            for i in range(size):
                if drive[i] - alpha * tiredness[i] > highest:
                    winner, highest = i, drive[i] - alpha * tiredness[i]
                tiredness[i] *= damping
            if highest > threshold and may_fire[neurons[winner]]:
                tiredness[winner] += 1
                if first_fired[neurons[winner]] == NEVER:
                    first_fired[neurons[winner]] = step
    return first_fired
