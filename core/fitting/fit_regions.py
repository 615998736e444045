"""Fits the object classifier and the two colour SOMs: `python fit_regions.py DATA_FOLDER`."""

import sys
from pathlib import Path

import numpy as np
from photo_sets import Themed, preview_of
from region_lessons import lessons_from
from region_network import export, trained
from region_photos import Floats, split_photos
from som_online import train_online

from huemap_core.features.canvas import Canvas
from huemap_core.features.fitted import TABLES
from huemap_core.features.regions.network import NETWORK
from huemap_core.features.regions.row import SCENERY_STRETCH
from huemap_core.features.regions.segments import segment

MAP_DEPTH = 3
MAP_STEPS = 200_000
MAP_RADII = 3.0, 0.4


def fit_colour_maps(photos: list[Themed]) -> Floats:
    """(2, nodes, 3) from the regions that the classifier takes for scenery, and for objects."""
    segments = [segment(Canvas(preview_of(photo.path))) for photo in photos]
    colours = np.vstack([each.region_colours for each in segments])
    is_object = np.concatenate([each.is_object for each in segments])
    # Most objects are drab. Drawn by area alone, no node would be left for a red or a yellow car.
    chroma = np.hypot(*(colours[:, :2] - 0.5).T)
    drawn = np.random.default_rng(0).random(len(colours)) < 0.04 + (chroma / 0.25) ** 2
    first, last = MAP_RADII
    trees = [
        train_online(inputs, MAP_DEPTH, MAP_STEPS, first_radius=first, last_radius=last)
        for inputs in (colours[~is_object] * SCENERY_STRETCH, colours[is_object & drawn])
    ]
    return np.stack([tree.level(MAP_DEPTH) for tree in trees])


def main(data: Path) -> None:
    random = np.random.default_rng(0)
    photos = split_photos(data, held_out=False)
    export(trained(lessons_from(data, photos, random)), NETWORK)
    np.save(TABLES / "colour_maps.npy", fit_colour_maps(photos))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
