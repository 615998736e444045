"""Sets the wall beside vc-flas: python benchmarks/wall.py DATA [--photos N] [--pictures FOLDER]

1,000 photos are `wang`. More are crops, recolourings and mixtures of `wang`, `holidays` and `ebay`.
The distance preservation quality (DPQ) is vc-flas's own measure. It takes 6 GB at 10,000 photos.
"""

import argparse
import os
from functools import partial
from pathlib import Path

# CPU time is compared, so no library may spin idle threads. BLAS reads this as it loads.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OPENCV_FOR_THREADS_NUM"] = "1"

import numpy as np
import vc_flas  # type: ignore[import-untyped]
from PIL import Image

from huemap_core import som, wall
from huemap_core.arrays import Floats
from huemap_core.features import colour_grid
from huemap_core.wall.layout import columns_for, map_places
from huemap_core.wall.sorting import Order, order_by_places, sort_grid
from som_libraries import Library, large_library, read_previews, real_library
from som_paper import report, timed

SCORED_SETS = ("wang", "holidays", "ebay")
ASPECT = 1.6
RADIUS_DECAY = 0.95
LEAST_RATIO = 0.95


def flas(vectors: Floats, columns: int, seed: int) -> Order:
    grid = vc_flas.Grid.from_features(vectors, size=(len(vectors) // columns, columns))
    sorted_grid = vc_flas.flas(grid, radius_decay=RADIUS_DECAY, seed=seed)
    return np.asarray(sorted_grid.get_sorted_labels().ravel(), np.uint32)


def compare(library: Library, seeds: int) -> None:
    count, rows = len(library), np.argsort(library.hashes)
    columns = columns_for(count, ASPECT)
    print(f"{count:,} photos on {count // columns} × {columns} cells; vc-flas over {seeds} seeds")
    grids = colour_grid.unpack(library.columns["colour_grid"][rows])
    quarters = grids.reshape(count, 2, 3, 2, 3, 3).mean(axis=(2, 4)).reshape(count, 12)
    means = grids.mean(axis=(1, 2))

    def dpq(vectors: Floats, *orders: Order) -> float:
        walls = (vectors[o].reshape(-1, columns, vectors.shape[1]).astype(float) for o in orders)
        return float(np.mean([vc_flas.metrics.distance_preservation_quality(w) for w in walls]))

    photo_map = library.trained("colour")
    places = map_places(photo_map, rows)
    runs = [timed(partial(flas, quarters, columns, seed), repeats=3) for seed in range(seeds)]
    theirs, limit = [order for order, _ in runs], min(seconds for _, seconds in runs)
    ours, seconds = timed(
        lambda: sort_grid(quarters, order_by_places(places, columns), columns), repeats=3
    )
    quality, least = dpq(quarters, ours), dpq(quarters, *theirs)
    report("DPQ on 2 × 2 CIELAB grids", f"{quality:.3f}", f"≥ {least:.3f}", quality >= least)
    report("CPU ms", f"{1000 * seconds:.1f}", f"≤ {1000 * limit:.1f}", seconds <= limit)
    unsorted = np.arange(count, dtype=np.uint32)
    without_map = dpq(quarters, sort_grid(quarters, unsorted, columns))
    report("DPQ from a random start, and not the map's", f"{without_map:.3f}")

    default, seconds = timed(
        lambda: wall.lay_out_wall(photo_map, library.columns, rows, ASPECT), repeats=3
    )
    quality, least = dpq(means, default.order), LEAST_RATIO * dpq(means, *theirs)
    name = "the default wall's DPQ on mean colours"
    report(name, f"{quality:.3f}", f"≥ {LEAST_RATIO} × {least / LEAST_RATIO:.3f}", quality >= least)
    report("its CPU ms, features included", f"{1000 * seconds:.1f}")
    cells = np.divmod(np.arange(count), columns)
    agreement = [np.corrcoef(places[default.order, axis], cells[axis])[0, 1] for axis in (0, 1)]
    report("correlation of its places with the map's", f"{np.mean(agreement):.2f}")


def paint(library: Library, previews: list[bytes], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rows = np.argsort(library.hashes)
    for by in som.MAPS:
        laid = wall.lay_out_wall(library.trained(by), library.columns, rows, ASPECT)
        tiles = wall.paint_tiles(
            (previews[r] for r in rows[laid.order]), laid.rows, laid.columns, (64, 64)
        )
        Image.fromarray(tiles).save(folder / f"wall-{by}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public photo sets")
    parser.add_argument("--photos", type=int, choices=(1000, 10_000), default=1000)
    parser.add_argument("--pictures", type=Path, help="a folder to paint the walls of wang into")
    arguments = parser.parse_args()
    if arguments.photos == 1000:
        previews = read_previews(arguments.data, ["wang"])
        library = real_library(previews)
        compare(library, seeds=10)
        if arguments.pictures:
            paint(library, previews, arguments.pictures)
    else:
        variants = large_library(read_previews(arguments.data, SCORED_SETS), 6)
        compare(variants.shuffled(0)[: arguments.photos], seeds=2)


if __name__ == "__main__":
    main()
