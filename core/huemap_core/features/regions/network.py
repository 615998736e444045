"""Huemap's own network. One pass tells where the man-made things are, and what is shown."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats
from huemap_core.features.canvas import Canvas, resized
from huemap_core.features.fitted import TABLES
from huemap_core.inference import session_of

NETWORK = TABLES / "network.onnx"
OUTPUTS = "odds", "layer"
SIDE = 192  # of the square that it sees
GRID = 24  # of its odds
PATCH_GRID = 6  # of its descriptors


class NetworkOutput(NamedTuple):
    """This is what the network says of one picture."""

    odds: Floats
    """(GRID, GRID): the log odds that each place is man-made."""
    descriptors: Floats
    """(channels, PATCH_GRID²): the root of its last layer, which evens out the strong and faint."""


def network_input(rgb: NDArray[np.uint8], side: int = SIDE) -> Floats:
    """(h, w, 3) sRGB -> (3, side, side), spread about 0 as for any network that knows ImageNet."""
    planes = resized(rgb, side, side).transpose(2, 0, 1).astype(np.float32, order="C")
    return np.asarray(planes / 58 - 2, np.float32)


@lru_cache(maxsize=1)
def network_output(canvas: Canvas) -> NetworkOutput:
    """Run the network once for all the features of a picture."""
    network = _network()
    given = {network.get_inputs()[0].name: network_input(canvas.rgb)[None]}
    (odds,), (layer,) = network.run(OUTPUTS, given)
    return NetworkOutput(odds[0], np.sqrt(layer.reshape(len(layer), -1).clip(min=0)))


@cache
def _network() -> Any:
    return session_of(NETWORK)
