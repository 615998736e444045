"""Keeping a map true to a changing library, while moving as little as will do."""

from collections.abc import Iterator

import numpy as np

from huemap_core.som import batch
from huemap_core.som.kinds import MAPS, Columns
from huemap_core.som.photo_map import CHUNK_ROWS, Hashes, Mask, PhotoMap, find_places, place
from huemap_core.som.tree import Floats, Nodes, coarsen, subdivide

MOST_A_NODE = 6
FEWEST_A_NODE = 0.75
DEEPEST = 8
TOP = 2
DUE = 0.03
DUE_WHILE_INDEXING = 0.5
GIVE = 1.0


def _depth_for(pictures: int, depth: int) -> int:
    while depth < DEEPEST and pictures > MOST_A_NODE * 4**depth:
        depth += 1
    while depth > 1 and pictures < FEWEST_A_NODE * 4**depth:
        depth -= 1
    return depth


def _census(nodes: Nodes, distances: np.ndarray, live: Mask, depth: int) -> tuple[Nodes, float]:
    counts = np.bincount(nodes[live], minlength=4**depth).astype(np.int32)
    return counts, float(distances[:, depth][live].mean(dtype=np.float64))


def _drift(photo_map: PhotoMap, counts: Nodes, error: float) -> Floats:
    if not photo_map.trained_counts.any():
        return np.ones(photo_map.depth + 1, np.float32)
    then = photo_map.trained_counts
    change = (counts / counts.sum() - then / then.sum()).reshape(1 << photo_map.depth, -1)
    drift = np.empty(photo_map.depth + 1, np.float32)
    for level in range(photo_map.depth, -1, -1):
        drift[level] = np.abs(change).sum() / 2
        change = 4 * coarsen(change) if level else change
    return np.maximum(drift, 1 - (photo_map.trained_error + 1e-3) / (error + 1e-3))


def adapt(
    photo_map: PhotoMap, columns: Columns, live: Mask, hashes: Hashes, *, indexing: bool = False
) -> PhotoMap:
    """The map with every row placed, and trained further if the library has changed enough.

    `live` and `hashes` have an entry for each row of `columns`. While `indexing`, more is about to
    come, so only a large change is worth training for. With nothing to do, returns the same object.
    """
    photo_map = place(photo_map, columns)
    if not live.any():
        return photo_map
    counts, error = _census(*photo_map.placement[:2], live, photo_map.depth)
    drift = _drift(photo_map, counts, error)
    depth = _depth_for(int(counts.sum()), photo_map.depth)
    if depth == photo_map.depth and drift[-1] < (DUE_WHILE_INDEXING if indexing else DUE):
        return photo_map

    kind = MAPS[photo_map.by]
    rows = np.flatnonzero(live)
    rows = rows[np.argsort(hashes[rows])]

    def sample(count: int) -> Iterator[Floats]:
        for start in range(0, min(count, len(rows)), CHUNK_ROWS):
            yield kind.to_inputs(
                columns[kind.feature][rows[start : min(start + CHUNK_ROWS, count)]]
            )

    strain = photo_map.strain + drift
    last = min(depth, photo_map.depth)
    start = next((level for level in range(TOP, last) if strain[level] * 2**level > GIVE), last)
    grid = photo_map.tree.grid(start)
    if start < min(TOP, depth):
        grid, start = subdivide(grid), TOP
    if start <= TOP:
        inputs = next(sample(CHUNK_ROWS))
        grid = grid - grid.mean(axis=(0, 1)) + inputs.mean(axis=0)
        grid += batch.TILT * batch.principal_plane(inputs, start)
    tree = batch.refine(grid, sample, depth)
    placement = find_places(photo_map.by, tree, columns)
    left = np.zeros(depth + 1, np.float32)
    left[TOP:start] = strain[TOP:start]
    return PhotoMap(photo_map.by, tree, placement, *_census(*placement[:2], live, depth), left)
