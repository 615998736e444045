"""The TS-SOM as the vocabulary (GalSOM, 4.3), beside the signs that Huemap uses.

    python benchmarks/copies_vocabulary.py DATA

A good word is the same for a keypoint and its twin in an edited copy, and rarely so by chance.
"""

import argparse
import io
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from edits import EDITS, jpeg
from huemap_core.arrays import Floats
from huemap_core.features.keypoints import find_keypoints
from huemap_core.features.keypoints.description import WIDTH
from huemap_core.features.keypoints.words import BIT_VALUES, STORED
from huemap_core.imaging import open_preview, read_pixels
from huemap_core.som import SearchWidth, Tree, find_winners
from huemap_core.som.batch import FIRST_TRAINED_LEVEL, refine
from product import report

Words = NDArray[np.integer]

DEPTH = 8  # 65,536 nodes, which as bytes take 2 MB


def descriptors(data: bytes) -> Floats:
    return find_keypoints(open_preview(read_pixels(io.BytesIO(data)).preview), STORED).descriptors


def signs(bits: int, vectors: Floats) -> Words:
    return np.asarray((vectors[:, :bits] > 0) @ BIT_VALUES[:bits])


def nodes(tree: Tree, vectors: Floats) -> Words:
    return np.asarray(find_winners(tree, vectors, SearchWidth(kept=1, margin=1))[-1])


def measure(name: str, words_of: Callable[[Floats], Words], pairs: list[list[Floats]]) -> None:
    started = time.process_time()
    words = [(words_of(original), words_of(copy)) for original, copy in pairs]
    spent = time.process_time() - started
    counts = np.unique(np.concatenate([ours for ours, _ in words]), return_counts=True)[1]
    chance = (counts * (counts - 1)).sum() / counts.sum() ** 2
    shared = np.median([len(np.intersect1d(*pair)) for pair in words])
    report(f"{name}: words shared with an edited copy, median", float(shared))
    report(f"{name}: words shared with another photo, mean", chance * STORED**2)
    report(f"{name}: ms a picture", 500 * spent / len(pairs))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data, random = parser.parse_args().data, np.random.default_rng(0)
    inputs = np.concatenate(
        [descriptors(p.read_bytes()) for p in sorted(data.glob("corel/[!3]*.jpeg"))]
    )
    random.shuffle(inputs)
    start = np.zeros((1 << FIRST_TRAINED_LEVEL, 1 << FIRST_TRAINED_LEVEL, WIDTH), np.float32)
    tree = refine(start, lambda count: iter([inputs[:count]]), DEPTH)
    edits, pairs = list(EDITS.values()), []
    for number, path in enumerate(sorted(data.glob("wang/*.jpg"))[::2]):
        copy = edits[number % len(edits)](Image.open(path).convert("RGB"), random)
        pairs.append([descriptors(path.read_bytes()), descriptors(jpeg(copy))])
    measure("TS-SOM, 256 × 256", partial(nodes, tree), pairs)
    for bits in (16, 20):
        measure(f"{bits} signs", partial(signs, bits), pairs)
