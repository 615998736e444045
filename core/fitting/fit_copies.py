"""Fit the model that tells a copy from a second shot, and from a picture that only looks alike.

    PYTHONPATH=benchmarks python core/fitting/fit_copies.py DATA

It learns from generated pairs, and from the real pairs of photos that the look-up offers.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from copy_pairs import drawn_pairs, pairs_of, sample_of
from numpy.typing import NDArray
from photo_sets import fitting_photos, preview_of
from PIL import Image
from sklearn.neural_network import MLPClassifier

from copies_known import is_known_copy
from huemap_core.features import compute_features
from huemap_core.features.fitted import TABLES
from huemap_core.features.keypoints import KEYPOINT_FEATURES
from huemap_core.retrieval.candidates import Candidates
from huemap_core.retrieval.copies import Probe, Sample
from huemap_core.retrieval.copies.geometry import find_warp
from huemap_core.retrieval.copies.lookup import build_inverted_file, pick_candidates
from huemap_core.retrieval.copies.measures import measures_of
from huemap_core.retrieval.copies.verifying import UNMOVED, overlay_of

PHOTOS, DRAWINGS = 2400, 300
NETWORKS, HIDDEN_UNITS = 4, 8
# A real pair is rare among the generated ones, and counts as this many.
REAL_WEIGHT = 4
# The model must be this sure, in log odds, since a false match costs more than a miss.
MARGIN = 0.5

Example = tuple[NDArray[np.float32], bool]


def examples_of(first: Sample, second: Sample, is_copy: bool | None) -> Iterator[Example]:
    """Yield the measures under each warp that `verify` would try."""
    warp = find_warp(first, second)
    has_moved = warp is not None and not np.array_equal(warp, UNMOVED)
    tried = [(UNMOVED, bool(is_copy))]
    if has_moved and is_copy is not True:
        tried.append((warp, is_copy is None))
    for each, label in tried:
        if overlay := overlay_of(first, second, each):
            yield measures_of(overlay), label


def generated_examples(paths: list[Path]) -> Iterator[Example]:
    random = np.random.default_rng(22)
    chosen = [paths[at] for at in random.permutation(len(paths))[: PHOTOS + 1]]
    for number in range(PHOTOS + DRAWINGS):
        if number < PHOTOS:
            image, other = (Image.open(path).convert("RGB") for path in chosen[number:][:2])
            pairs = pairs_of(image, other, random)
        else:
            pairs = drawn_pairs(number, random)
        last = None
        for first, second, is_copy in pairs:
            if first is not last:
                last, own = first, sample_of(first, 95)
            both = [own, sample_of(second, 85)][:: random.choice([1, -1])]
            yield from examples_of(both[0], both[1], is_copy)
        # A wrong warp can come from a repeated pattern.
        part, shear = random.uniform(0.4, 0.85), random.normal(0, 0.03)
        left, top = random.uniform(0, 1 - part, 2)
        stray = np.array([[part, shear, left], [-shear, part, top], [0, 0, 1]])
        is_busy = number < PHOTOS and own.rgb.std() > 20
        if is_busy and (overlay := overlay_of(own, Sample(own.rgb, own.size), stray)):
            yield measures_of(overlay), False


def real_examples(paths: list[Path]) -> Iterator[Example]:
    """Yield the pairs of different photos that the look-up takes for candidates."""
    previews = [preview_of(path) for path in paths]
    columns, every = compute_features(previews, KEYPOINT_FEATURES), np.ones(len(paths), np.bool_)
    inverted = build_inverted_file(columns, every)
    library = Candidates(columns, every, np.arange(len(paths), dtype=np.uint64))
    for row, path in enumerate(paths):
        probe = Probe.of_row(columns, row)
        for other in pick_candidates(probe, inverted, library, np.zeros(0, np.int64), 8):
            if other != row and not is_known_copy(path, paths[other]):
                pair = (Sample(previews[at], Image.open(paths[at]).size) for at in (row, other))
                yield from examples_of(*pair, False)


def fit(examples: list[Example]) -> NDArray[np.float32]:
    """Return the table that `measures.log_odds` reads: the mean of a few small networks."""
    measures, labels = map(np.array, zip(*examples, strict=True))
    mean, spread = measures.mean(axis=0), measures.std(axis=0)
    # One more unit, which is always on, carries the bias of the result.
    constant = np.zeros(len(mean) + 2)
    constant[-2:] = 100, -MARGIN
    units = []
    for seed in range(NETWORKS):
        model = MLPClassifier(
            HIDDEN_UNITS, "tanh", solver="lbfgs", alpha=3, max_iter=300, random_state=seed
        ).fit((measures - mean) / spread, labels)
        weights, outputs = model.coefs_[0] / spread[:, None], model.coefs_[1].T / NETWORKS
        units.append(np.vstack([weights, model.intercepts_[0] - mean @ weights, outputs]))
        constant[-1] += model.intercepts_[1].item() / NETWORKS
    return np.column_stack([*units, constant]).astype(np.float32)


if __name__ == "__main__":
    photos = [photo.path for photo in fitting_photos(Path(sys.argv[1]))]
    lessons = [*generated_examples(photos), *list(real_examples(photos)) * REAL_WEIGHT]
    np.save(TABLES / "copy_model.npy", fit(lessons))
