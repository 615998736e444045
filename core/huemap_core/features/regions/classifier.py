"""A small network that gives each patch its odds of being man-made.

A patch alone says little: a wall is as smooth as the sky. So every layer after the first sees
each patch beside its neighbours, its surroundings and the whole picture.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from huemap_core.features.patches import GRID

Floats = NDArray[np.float32]

WEIGHTS = Path(__file__).with_name("tables") / "classifier.npz"


def _blur(sigma: float) -> Floats:
    weights = np.exp(-0.5 * (np.subtract.outer(np.arange(GRID), np.arange(GRID)) / sigma) ** 2)
    weights[weights < 1e-4] = 0
    return np.asarray(weights / weights.sum(1, keepdims=True), np.float32)


BLURS = tuple(_blur(sigma) for sigma in (0.9, 2.2, 8.0))
"""(GRID, GRID) each, to be applied down and across."""


@cache
def shipped_layers() -> list[Floats]:
    with np.load(WEIGHTS) as layers:
        return list(layers.values())


def blurred(planes: Floats, blur: Floats) -> Floats:
    """(GRID, GRID, ...) -> the same shape."""
    down = blur @ planes.reshape(GRID, -1)
    return (blur @ down.reshape(GRID, GRID, -1)).reshape(planes.shape)


def activations(cues: Floats, layers: Sequence[Floats]) -> list[Floats]:
    """Each layer's input, then the log odds: (GRID, GRID, ..., n) -> (GRID, GRID, ..., 1).

    A layer is an (inputs + 1, outputs) matrix whose last row is its bias.
    """
    found = [cues]
    for layer in layers:
        inputs = found[-1]
        sums = inputs.reshape(-1, inputs.shape[-1]) @ layer[:-1] + layer[-1]
        sums = sums.reshape(*inputs.shape[:-1], -1)
        if layer is not layers[-1]:
            active = np.maximum(sums, 0)
            sums = np.concatenate([active, *(blurred(active, blur) for blur in BLURS)], axis=-1)
        found.append(sums)
    return found


def object_odds(cues: Floats) -> Floats:
    """(GRID, GRID, cues) -> (GRID, GRID) log odds."""
    return activations(cues, shipped_layers())[-1][..., 0]
