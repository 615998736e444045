"""Measures the maps against their targets: python benchmarks/som.py DATA [--pictures FOLDER]"""

import argparse
import os
from pathlib import Path

# CPU time is compared, so no library may spin idle threads. BLAS reads this as it loads.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OPENCV_FOR_THREADS_NUM"] = "1"

import numpy as np

from huemap_core import som
from huemap_core.arrays import Floats
from huemap_core.imaging import open_preview
from som_libraries import Library, large_library, read_previews, real_library
from som_paper import (
    DEPTH,
    HELD_OUT,
    against_minisom,
    histogram_shares,
    report,
    table_1,
    timed,
    train_in_batches,
)
from som_quality import quantisation_error, steps_apart, topographic_error, tree_search_quality

BATCHES = 20
VARIANTS = 19
SPLITS = 5
STABLE_LEVEL = 4
SCORED = 2000


def search_quality(name: str, by: str, tree: som.Tree, inputs: Floats) -> None:
    quality = tree_search_quality(tree, inputs, som.MAPS[by].search, DEPTH)
    report(f"TSQ at level 7, {name}", f"{quality:.1%}", "≥ 98%", quality >= 0.98)


def evenness(name: str, library: Library, photo_map: som.PhotoMap) -> None:
    level = round(np.log2(len(library) / 20) / 2)
    counts = library.summary(photo_map, level).counts
    empty, fullest = np.mean(counts == 0), counts.max() / counts.mean()
    name = f"{name}, level {level} ({counts.mean():.0f} a node)"
    report(f"{name}: empty", f"{empty:.1%}", "< 5%", bool(empty < 0.05))
    report(f"{name}: fullest / mean", f"{fullest:.1f}", "≤ 8", fullest <= 8)


def growth(library: Library, at_once: som.PhotoMap, grown: som.PhotoMap) -> None:
    inputs = library.shuffled(0)[: 3 * SCORED].inputs(grown.by)
    first, second = (quantisation_error(m.tree, inputs, m.depth) for m in (at_once, grown))
    report("quantisation error, at once", f"{first:.3f}")
    report(
        "quantisation error, grown / at once",
        f"{second / first:.3f}",
        "≤ 1.1",
        second <= 1.1 * first,
    )
    for name, photo_map in (("at once", at_once), ("grown", grown)):
        error = topographic_error(photo_map.tree, inputs, photo_map.depth)
        report(f"topographic error, {name}", f"{error:.3f}")
        evenness(name, library, photo_map)


def stability(library: Library, by: str, splits: int) -> None:
    old, stayed = round(len(library) / 1.05), []
    for seed in range(splits):
        shuffled = library.shuffled(seed)
        before = shuffled[:old].trained(by)
        after = shuffled.adapt(before)
        assert after.tree is not before.tree, "the map was not trained, so nothing could move"
        nodes = before.nodes_at(STABLE_LEVEL), after.nodes_at(STABLE_LEVEL)[:old]
        stayed.append(float(np.mean(steps_apart(*nodes, STABLE_LEVEL) <= 1)))
    name = f"in or next to their node after 5% more, worst of {splits}"
    report(name, f"{min(stayed):.1%}", "≥ 95%", min(stayed) >= 0.95)


def measure_real(library: Library, by: str) -> dict[str, som.PhotoMap]:
    print(f"By {by}: {len(library):,} photos, at once and grown in {BATCHES} batches by subject")
    inputs = library.shuffled(0).inputs(by)
    tree = train_in_batches(inputs[HELD_OUT:])
    search_quality("photos trained on", by, tree, inputs[HELD_OUT:])
    search_quality("unseen photos", by, tree, inputs[:HELD_OUT])
    maps = {"at-once": library.trained(by), "grown": library.grown(by, BATCHES)}
    growth(library, *maps.values())
    stability(library, by, SPLITS)
    return maps


def measure_large(library: Library, by: str) -> None:
    print(f"By {by}: {len(library):,} variants, at once and grown in 200 batches while indexing")
    at_once, seconds = timed(lambda: library.trained(by))
    grown, growing = timed(lambda: library.grown(by, 200, indexing=True))
    search_quality("pictures trained on", by, grown.tree, library.shuffled(0)[:SCORED].inputs(by))
    growth(library, at_once, grown)
    stability(library, by, splits=2)
    report("CPU ms a picture, at once", f"{1000 * seconds / len(library):.3f}")
    report("CPU ms a picture, grown", f"{1000 * growing / len(library):.3f}")
    all_but_one = grown.keep_rows(slice(-1))
    for name, work in (
        ("place one more picture", lambda: som.place(all_but_one, library.columns)),
        ("find that no training is due", lambda: library.adapt(grown)),
        ("summarise level 5", lambda: library.summary(grown, 5)),
        ("summarise the bottom level", lambda: library.summary(grown, grown.depth)),
    ):
        report(f"CPU ms to {name}", f"{1000 * timed(work, repeats=5)[1]:.1f}")


def paint(summary: som.Summary, previews: list[bytes], stem: Path) -> None:
    som.paint_colours(summary).save(f"{stem}-colours.png")
    som.paint_u_matrix(summary).save(f"{stem}-u-matrix.png")
    som.paint_photos(summary, lambda row: open_preview(previews[row])).save(f"{stem}-photos.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public photo sets")
    parser.add_argument("--pictures", type=Path, help="a folder to paint the maps into")
    arguments = parser.parse_args()
    if not (arguments.data / "wang").is_dir():
        parser.error(f"{arguments.data} does not hold the public photo sets")
    previews = read_previews(arguments.data)
    library = real_library(previews)

    histograms = histogram_shares(library.shuffled(0).columns["histogram"])
    table_1(histograms)
    against_minisom(histograms)
    for by in som.MAPS:
        for name, photo_map in measure_real(library, by).items():
            if arguments.pictures:
                arguments.pictures.mkdir(parents=True, exist_ok=True)
                summary = library.summary(photo_map, photo_map.depth)
                paint(summary, previews, arguments.pictures / f"{by}-{name}")
    large = large_library(previews, VARIANTS)
    for by in som.MAPS:
        measure_large(large, by)


if __name__ == "__main__":
    main()
