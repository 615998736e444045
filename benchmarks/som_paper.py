"""Prentis's Table 1, and training against MiniSom, both on his 64-bin histogram."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np
from minisom import MiniSom  # type: ignore[import-untyped]
from numpy.typing import NDArray

from huemap_core import som
from huemap_core.arrays import Floats
from huemap_core.som.batch import FIRST_TRAINED_LEVEL, refine
from som_quality import quantisation_error, topographic_error, tree_search_quality

sys.path.append(str(Path(__file__).parents[1] / "core" / "fitting"))
from som_online import WIDE, corrected, train_online

DEPTH = 7
STEPS = 250_000
PAPER_PLAIN = (100, 98.5, 95.4, 88.4, 81.5, 74.6, 65.9)
PAPER_CORRECTED = (100, 98.3, 94.6, 92.7, 91.2, 90.3, 87.4)
LEAST_SPEED_UP = 50
HELD_OUT = 800

T = TypeVar("T")


def histogram_shares(histograms: NDArray[np.uint8]) -> Floats:
    """Return the paper's (n, 64) normalised histograms, from their stored square roots."""
    squares = np.square(histograms, dtype=np.float32)
    return np.asarray(squares / squares.sum(axis=1, keepdims=True))


def timed(work: Callable[[], T], repeats: int = 1) -> tuple[T, float]:
    """The result, and the least CPU seconds that it took."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        seconds.append(time.process_time() - start)
    return result, min(seconds)


def report(name: str, figure: str, target: str = "", met: bool = True) -> None:
    verdict = f"target {target}: {'met' if met else 'MISSED'}" if target else ""
    print(f"  {name:<58}{figure:>10}   {verdict}".rstrip(), flush=True)


def train_in_batches(inputs: Floats) -> som.Tree:
    """A tree of the paper's depth, trained as the library's maps are."""
    blank = np.zeros(
        (1 << FIRST_TRAINED_LEVEL, 1 << FIRST_TRAINED_LEVEL, inputs.shape[1]), np.float32
    )
    return refine(blank, lambda count: iter([inputs[:count]]), DEPTH)


def _row(name: str, tree: som.Tree, inputs: Floats) -> float:
    levels = range(1, DEPTH + 1)
    qualities = [100 * tree_search_quality(tree, inputs, WIDE, level) for level in levels]
    errors = quantisation_error(tree, inputs, DEPTH), topographic_error(tree, inputs, DEPTH)
    print(f"  {name:<44}", *(f"{q:5.1f}" for q in qualities), *(f"{e:6.3f}" for e in errors))
    return qualities[-1]


def table_1(inputs: Floats) -> None:
    print("Table 1: wide search's TSQ % at levels 1 to 7; quantisation and topographic error at 7")
    print(f"  {'the paper, without correction':<44}", *(f"{q:5.1f}" for q in PAPER_PLAIN))
    print(f"  {'the paper, with correction':<44}", *(f"{q:5.1f}" for q in PAPER_CORRECTED))
    plain = train_online(inputs, DEPTH, STEPS)
    _row("without correction", plain, inputs)
    once = _row("corrected once, at the end", corrected(plain), inputs)
    throughout = _row(
        "corrected throughout", train_online(inputs, DEPTH, STEPS, correcting=True), inputs
    )
    for name, tree in (
        ("narrow start (radius 2)", train_online(inputs, DEPTH, STEPS, first_radius=2)),
        ("stiff end (radius 12)", train_online(inputs, DEPTH, STEPS // 5, last_radius=12)),
    ):
        _row(name, tree, inputs)
        _row("  the same, corrected once", corrected(tree), inputs)
    tree = train_online(inputs[HELD_OUT:], DEPTH, STEPS, correcting=True)
    _row(f"corrected throughout; {HELD_OUT} unseen photos", tree, inputs[:HELD_OUT])
    target = PAPER_CORRECTED[-1]
    for name, quality in (("once", once), ("throughout", throughout)):
        report(
            f"TSQ at level 7, corrected {name}",
            f"{quality:.1f}%",
            f"≥ {target}%",
            quality >= target,
        )


def against_minisom(inputs: Floats) -> None:
    unseen, seen = inputs[:HELD_OUT], inputs[HELD_OUT:]
    print(f"Training a 128×128 map on {len(seen):,} photos, in CPU seconds")
    rival = MiniSom(
        1 << DEPTH,
        1 << DEPTH,
        inputs.shape[1],
        sigma=16,
        sigma_decay_function="linear_decay_to_one",
        decay_function="linear_decay_to_zero",
        random_seed=0,
    )
    rival.random_weights_init(seen)
    _, rival_seconds = timed(lambda: rival.train(seen, len(seen), random_order=True))
    theirs = som.Tree.over(rival.get_weights().astype(np.float32))
    ours, seconds = timed(lambda: train_in_batches(seen), repeats=3)
    report("MiniSom, one pass", f"{rival_seconds:.2f}")
    report("Huemap, every level", f"{seconds:.2f}")
    ratio = rival_seconds / seconds
    report("times as fast", f"{ratio:.0f}", f"≥ {LEAST_SPEED_UP}", ratio >= LEAST_SPEED_UP)
    for name, scored in (("those photos", seen), ("unseen photos", unseen)):
        error, limit = (quantisation_error(tree, scored, DEPTH) for tree in (ours, theirs))
        report(
            f"quantisation error, {name}",
            f"{error:.3f}",
            f"≤ MiniSom's {limit:.3f}",
            error <= limit,
        )
