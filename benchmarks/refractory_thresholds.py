"""Finds θ1 and θ2 on the first half of the composed photos: `python THIS_FILE DATA_FOLDER`."""

import itertools
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from huemap_core.features import compute_features
from huemap_core.features.regions import REGION_FEATURES
from huemap_core.retrieval.candidates import Candidates
from huemap_core.retrieval.refractory.ranking import REQUESTS, neuron_drives
from refractory_photos import as_preview, composed, precision_recall_f, right_answers

STATES = np.arange(0.6, 0.8, 0.005)
FEATURES = np.arange(0.06, 0.41, 0.01)
PAIRS = list(itertools.product(STATES.tolist(), FEATURES.tolist()))
# On the 30 scenes of one draw, the best pair is largely chance.
DRAWS = 4


def scores_of(data: Path, draw: int) -> dict[str, NDArray[np.float64]]:
    """For each request, F at each pair of thresholds."""
    pictures, recipes = composed(data, 0, draw)
    columns = compute_features([as_preview(each) for each in pictures], REGION_FEATURES)
    count = len(pictures)
    candidates = Candidates(columns, np.ones(count, np.bool_), np.arange(count, dtype=np.uint64))
    keys = [{name: column[row] for name, column in columns.items()} for row in range(count)]
    scores = {}
    for request in REQUESTS:
        found = [
            neuron_drives(candidates, request, [key], [], None, np.arange(count)) for key in keys
        ]
        drives, largest = np.array(found).swapaxes(0, 1)
        np.fill_diagonal(drives, 0)
        right = right_answers(recipes, request)
        # The other pairs count at no threshold.
        matter = right | (drives > STATES[0])
        drives, largest, right = drives[matter], largest[matter], right[matter]
        fired = ((drives > state) & (largest < feature) for state, feature in PAIRS)
        scores[request] = np.array([precision_recall_f(each, right)[2] for each in fired])
    return scores


def main(data: Path) -> None:
    draws = [scores_of(data, draw) for draw in range(DRAWS)]
    for request in REQUESTS:
        means = np.mean([scores[request] for scores in draws], axis=0)
        f, (state, feature) = max(zip(means, PAIRS, strict=True))
        print(f'"{request}": Thresholds({state:.3f}, {feature:.2f}),  # F = {f:.3f}')


if __name__ == "__main__":
    main(Path(sys.argv[1]))
