"""Keeping a map true to a changing library, while moving as little as will do."""

import numpy as np

from huemap_core.features import Columns
from huemap_core.som.batch import TOP, Hits, refine, sample_size, settle
from huemap_core.som.kinds import MAPS
from huemap_core.som.photo_map import (
    CHUNK_ROWS,
    DEEPEST,
    Census,
    Hashes,
    Mask,
    PhotoMap,
    find_places,
    place,
)
from huemap_core.som.tree import Floats, Tree, coarsen, subdivide

# Pictures a bottom node. The gap is wider than a level's factor of 4, so depth does not flicker.
FEWEST_A_NODE, MOST_A_NODE = 0.75, 6
# Training is due once this share of the library has shifted between bottom nodes.
DUE = 0.03
# While indexing, it waits for the library to change size by this factor, so the cost stays linear.
DUE_WHILE_INDEXING = 1.5
# A level is laid out again once its pictures should move by more than this many of its nodes.
GIVE = 1.5
# With the error this many times what it was, the map says little about the library.
LOST = 2.0
# Errors below this are the rounding of features.
NEGLIGIBLE_ERROR = 0.01


def adapt(
    photo_map: PhotoMap, columns: Columns, live: Mask, hashes: Hashes, *, indexing: bool = False
) -> PhotoMap:
    """The map with every row placed, and trained further if the library has changed enough.

    `live` and `hashes` have an entry for each row of `columns`. Pass `indexing` while more pictures
    are about to come, and call once more without it afterwards. With nothing to do, this returns
    the very same object.
    """
    photo_map = place(photo_map, columns)
    then = photo_map.census
    fewer, more = sorted((int(np.count_nonzero(live)), then.pictures))
    if not live.any() or (indexing and more < DUE_WHILE_INDEXING * fewer):
        return photo_map

    now = Census.take(photo_map.placement, live)
    depth = _depth_for(now.pictures, photo_map.depth)
    moved = _shares_moved(then, now)
    if depth == photo_map.depth and moved[-1] < DUE:
        return photo_map

    # Pictures that change node at level l travel about 2^−l of the map's side.
    strain = photo_map.strain + np.float32(moved @ 0.5 ** np.arange(len(moved)))
    levels = range(min(TOP, depth), depth + 1)
    strained = [level for level in levels if strain[level] * 2**level > GIVE]
    kind, tree = MAPS[photo_map.by], photo_map.tree
    # In order of hash, samples are even, and the same in whatever order the rows came.
    rows = np.flatnonzero(live)[np.argsort(hashes[live])]

    def hits(count: int) -> Hits:
        for chunk in np.split(rows[:count], range(CHUNK_ROWS, min(count, len(rows)), CHUNK_ROWS)):
            yield kind.to_inputs(columns[kind.feature][chunk]), photo_map.placement.nodes[chunk]

    if strained or depth - tree.depth not in (0, 1):
        first = min(*strained, depth, max(tree.depth, levels[0]))
        tree = refine(_grid_at(tree, first), lambda count: (x for x, _ in hits(count)), depth)
        strain[first:] = 0
    else:
        tree = settle(tree, hits(sample_size(depth)), depth)
    placement = find_places(photo_map.by, tree, columns)
    return PhotoMap(photo_map.by, tree, placement, Census.take(placement, live), strain)


def _depth_for(pictures: int, depth: int) -> int:
    while depth < DEEPEST and pictures > MOST_A_NODE * 4**depth:
        depth += 1
    while depth > 1 and pictures < FEWEST_A_NODE * 4**depth:
        depth -= 1
    return depth


def _shares_moved(then: Census, now: Census) -> Floats:
    """By level: ½ Σ |share now − share then| over its nodes; 1 if the counts mean nothing."""
    levels = len(now.counts).bit_length()
    if not then.pictures or now.error > LOST * then.error + NEGLIGIBLE_ERROR:
        return np.ones(levels, np.float32)
    change = np.asarray(now.counts / now.pictures - then.counts / then.pictures, np.float32)
    moved = np.zeros(levels, np.float32)
    for level in range(levels - 1, 0, -1):
        moved[level] = np.abs(change).sum() / 2
        change = 4 * coarsen(change)
    return moved


def _grid_at(tree: Tree, level: int) -> Floats:
    return tree.grid(level) if level <= tree.depth else subdivide(_grid_at(tree, level - 1))
