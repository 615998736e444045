"""Other ways to find the nearest looks in a large library: FAISS, and the TS-SOM as a picker."""

import os
import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

import faiss
import numpy as np
from numpy.typing import NDArray

from huemap_core.som import MAPS, PhotoMap, place
from huemap_daemon.storage import array_folders
from huemap_daemon.storage.record_schema import REGIONS
from large_library import library_in
from product import median_ms, report, seconds_of

BEST = 20
QUERIES = 40


def recall(found: list[NDArray[np.int64]], exact: NDArray[np.int64]) -> float:
    return float(
        np.mean([np.isin(best, rows).mean() for rows, best in zip(found, exact, strict=True)])
    )


def beside_faiss(home: Path, with_hnsw: bool) -> Callable[[], float]:
    """Returns what times the flat search. Each search has one thread, as in the daemon."""
    snapshot = library_in(home).snapshot
    columns = {**snapshot.serving().columns, **snapshot.tables[REGIONS].columns}
    # These are 128 numbers a picture, which is half of what the default ranking compares.
    looks = MAPS["look"].to_inputs(columns, np.flatnonzero(snapshot.live))
    rows = random.Random(1).sample(range(len(looks)), QUERIES)
    flat = faiss.IndexFlatL2(looks.shape[1])
    flat.add(looks)
    faiss.omp_set_num_threads(1)
    flat_ms = partial(median_ms, lambda row: flat.search(looks[row : row + 1], BEST), rows[:11])
    report("FAISS flat, ms", flat_ms())
    exact = flat.search(looks[rows], BEST)[1]
    saved = PhotoMap.from_arrays(array_folders.mapped(home / "cache" / "maps" / "look") or {})
    photo_map = place(saved, columns).keep_rows(snapshot.live)
    tree_as_picker(photo_map, looks, rows, exact)
    if with_hnsw:
        faiss.omp_set_num_threads(os.cpu_count())
        hnsw = faiss.IndexHNSWFlat(looks.shape[1], 16)
        report("FAISS HNSW (M = 16): build on all cores, s", seconds_of(lambda: hnsw.add(looks)))
        report("    memory, MB", len(faiss.serialize_index(hnsw)) / 1e6)
        faiss.omp_set_num_threads(1)
        for breadth in (32, 128, 512):
            hnsw.hnsw.efSearch = breadth
            ms = median_ms(lambda row: hnsw.search(looks[row : row + 1], BEST), rows)
            found = list(hnsw.search(looks[rows], BEST)[1])
            report(f"    efSearch = {breadth}: a query, ms", ms)
            report("        its share of the exact best 20", recall(found, exact))
    return flat_ms


def tree_as_picker(
    photo_map: PhotoMap, looks: NDArray[np.float32], rows: list[int], exact: NDArray[np.int64]
) -> None:
    """How much of the library the nodes nearest to a query hold, once they hold 99% of its best."""
    nodes = photo_map.placement.nodes
    weights = photo_map.tree.grid(photo_map.depth).reshape(-1, looks.shape[1])
    shares = []
    for row, best in zip(rows, exact, strict=True):
        distances = np.square(weights - looks[row] / np.linalg.norm(looks[row])).sum(axis=1)[nodes]
        shares += [np.mean(distances <= distances[each]) for each in best]
    report(
        "the TS-SOM as a picker: share of rows to visit for 99%", float(np.quantile(shares, 0.99))
    )
