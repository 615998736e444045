"""Finds θ1 and θ2 on the first half of the composed photos: `python THIS_FILE DATA_FOLDER`."""

import itertools
import sys
from pathlib import Path

import numpy as np

from huemap_core.features import compute_features
from huemap_core.features.regions import REGION_FEATURES
from huemap_core.retrieval.candidates import Candidates
from huemap_core.retrieval.refractory.ranking import REQUESTS, neuron_drives
from refractory_photos import as_preview, composed, precision_recall_f, right_answers

STATES = np.arange(0.7, 0.92, 0.005)
FEATURES = np.arange(0.06, 0.41, 0.01)


def main(data: Path) -> None:
    pictures, recipes = composed(data, half=0)
    columns = compute_features([as_preview(each) for each in pictures], REGION_FEATURES)
    count = len(pictures)
    candidates = Candidates(columns, np.ones(count, np.bool_), np.arange(count, dtype=np.uint64))
    keys = [{name: column[row] for name, column in columns.items()} for row in range(count)]
    for request in REQUESTS:
        found = [neuron_drives(candidates, request, [key], [], None) for key in keys]
        drives, largest = np.array(found).swapaxes(0, 1)
        np.fill_diagonal(drives, 0)
        right = right_answers(recipes, request)
        f, state, feature = max(
            (precision_recall_f((drives > state) & (largest < feature), right)[2], state, feature)
            for state, feature in itertools.product(STATES.tolist(), FEATURES.tolist())
        )
        print(f'"{request}": Thresholds({state:.3f}, {feature:.2f}),  # F = {f:.3f}')


if __name__ == "__main__":
    main(Path(sys.argv[1]))
