"""Keeping a map true to a changing library, while moving as little as will do."""

import numpy as np

from huemap_core.arrays import Floats, Mask
from huemap_core.features import Columns
from huemap_core.som.batch import (
    FIRST_TRAINED_LEVEL,
    AssignedInputs,
    fine_tune,
    refine,
    sample_size,
)
from huemap_core.som.kinds import MAPS
from huemap_core.som.photo_map import (
    CHUNK_ROWS,
    DEEPEST,
    Hashes,
    Occupancy,
    PhotoMap,
    find_places,
    place,
)
from huemap_core.som.rare_colours import training_repeats
from huemap_core.som.tree import Tree, coarsen, subdivide

# The mean number of pictures in a bottom node stays between these. They differ by more than a
# level's factor of 4, so that the depth does not flicker.
FEWEST_A_NODE, MOST_A_NODE = 0.75, 6
# Training is due once this share of the library has shifted between bottom nodes.
TRAINING_SHIFT = 0.03
# While indexing, it waits for the library to change size by this factor, so the cost stays linear.
TRAINING_GROWTH = 1.5
# A level is laid out again once its pictures should move by more than this many of its nodes.
MOST_DRIFT = 1.5
# With the error this many times what it was, the map says little about the library.
STALE_ERROR_RATIO = 2.0
# Errors below this are the rounding of features.
NEGLIGIBLE_ERROR = 0.01


def adapt(
    photo_map: PhotoMap, columns: Columns, live: Mask, hashes: Hashes, *, indexing: bool = False
) -> PhotoMap:
    """Return the map with every row placed, trained further if the library has changed enough.

    `live` and `hashes` have an entry for each row of `columns`. Pass `indexing` while more pictures
    are about to come, and call once more without it afterwards. With nothing to do, this returns
    the very same object.
    """
    photo_map = place(photo_map, columns)
    then = photo_map.census
    fewer, more = sorted((int(np.count_nonzero(live)), then.pictures))
    if not live.any() or (indexing and more < TRAINING_GROWTH * fewer):
        return photo_map

    now = Occupancy.take(photo_map.placement, live)
    depth = _depth_for(now.pictures, photo_map.depth)
    moved = _shares_moved(then, now)
    if depth == photo_map.depth and moved[-1] < TRAINING_SHIFT:
        return photo_map

    # Pictures that change node at level l travel about 2^−l of the map's side.
    drift = photo_map.drift + np.float32(moved @ 0.5 ** np.arange(len(moved)))
    levels = range(min(FIRST_TRAINED_LEVEL, depth), depth + 1)
    drifted = [level for level in levels if drift[level] * 2**level > MOST_DRIFT]
    kind, tree = MAPS[photo_map.by], photo_map.tree
    # In order of hash, samples are even, and the same in whatever order the rows came.
    rows = np.flatnonzero(live)[np.argsort(hashes[live])][: sample_size(depth)]
    if kind.favours_rare_colours:
        rows = np.repeat(rows, training_repeats(photo_map.placement.main_colours[rows]))

    def assigned(count: int) -> AssignedInputs:
        for chunk in np.split(rows[:count], range(CHUNK_ROWS, min(count, len(rows)), CHUNK_ROWS)):
            yield kind.to_inputs(columns, chunk), photo_map.placement.nodes[chunk]

    if drifted or depth - tree.depth not in (0, 1):
        first = min(*drifted, depth, max(tree.depth, levels[0]))
        tree = refine(_grid_at(tree, first), lambda count: (x for x, _ in assigned(count)), depth)
        drift[first:] = 0
    else:
        tree = fine_tune(tree, assigned(sample_size(depth)), depth)
    placement = find_places(photo_map.by, tree, columns)
    return PhotoMap(photo_map.by, tree, placement, Occupancy.take(placement, live), drift)


def _depth_for(pictures: int, depth: int) -> int:
    while depth < DEEPEST and pictures > MOST_A_NODE * 4**depth:
        depth += 1
    while depth > 1 and pictures < FEWEST_A_NODE * 4**depth:
        depth -= 1
    return depth


def _shares_moved(then: Occupancy, now: Occupancy) -> Floats:
    """By level: ½ Σ |share now − share then| over its nodes; 1 if the counts mean nothing."""
    levels = len(now.counts).bit_length()
    if not then.pictures or now.error > STALE_ERROR_RATIO * then.error + NEGLIGIBLE_ERROR:
        return np.ones(levels, np.float32)
    change = np.asarray(now.counts / now.pictures - then.counts / then.pictures, np.float32)
    moved = np.zeros(levels, np.float32)
    for level in range(levels - 1, 0, -1):
        moved[level] = np.abs(change).sum() / 2
        change = 4 * coarsen(change)
    return moved


def _grid_at(tree: Tree, level: int) -> Floats:
    return tree.grid(level) if level <= tree.depth else subdivide(_grid_at(tree, level - 1))
