"""Fits the object classifier and the two colour SOMs: `python fit_regions.py DATA_FOLDER`."""

import sys
from pathlib import Path

import numpy as np
from photo_sets import Themed, preview_of
from region_lessons import lessons_from
from region_photos import Floats, split_photos

from huemap_core.features.canvas import Canvas
from huemap_core.features.regions.classifier import BLURS, WEIGHTS, activations, blurred
from huemap_core.features.regions.row import COLOUR_MAPS
from huemap_core.features.regions.segments import segment
from huemap_core.som import train_online

HIDDEN = 64, 32, 32, 16
STEPS = 8000
BATCH = 16
RATE = 0.004
DECAY = 0.1
CUE_NOISE = 0.05  # in standard deviations, the same over a picture: no one cue can be leant on

MAP_DEPTH = 3
MAP_STEPS = 200_000
MAP_RADII = 3.0, 0.4


def gradients(cues: Floats, truth: Floats, layers: list[Floats]) -> list[Floats]:
    """Of the cross-entropy, by back-propagation. Arrays are (GRID, GRID, pictures, n)."""
    *inputs, odds = activations(cues, layers)
    chance = (1 + np.tanh(odds / 2)) / 2
    errors = (truth[..., :1] * chance - truth[..., 1:] * (1 - chance)).reshape(-1, 1) / odds.size
    found = []
    for layer, seen in zip(layers[::-1], inputs[::-1], strict=True):
        found.append(np.vstack([seen.reshape(len(errors), -1).T @ errors, errors.sum(0)]))
        if seen is not cues:
            shape = *seen.shape[:-1], -1
            own, *around = (
                (errors @ part.T).reshape(shape) for part in np.split(layer[:-1], 1 + len(BLURS))
            )
            own += sum(blurred(part, blur.T) for part, blur in zip(around, BLURS, strict=True))
            errors = (own * (seen[..., : own.shape[-1]] > 0)).reshape(len(errors), -1)
    return found[::-1]


def fit_classifier(cues: Floats, truth: Floats, random: np.random.Generator) -> list[Floats]:
    """AdamW on (pictures, GRID, GRID, n) cues. Their scaling ends up in the first layer."""
    mean, spread = cues[::10].mean((0, 1, 2), np.float64), cues[::10].std((0, 1, 2), np.float64)
    cues = (cues - mean.astype(np.float32)) / spread.astype(np.float32)
    widths = [cues.shape[-1], *(width * (1 + len(BLURS)) for width in HIDDEN)]
    layers = [
        random.standard_normal((inputs + 1, outputs), np.float32) / inputs**0.5
        for inputs, outputs in zip(widths, [*HIDDEN, 1], strict=True)
    ]
    moments = [np.zeros((2, *layer.shape), np.float32) for layer in layers]
    for step in range(1, STEPS + 1):
        chosen = random.integers(len(cues), size=BATCH)
        batch, wanted = (np.moveaxis(each[chosen], 0, 2).copy() for each in (cues, truth))
        batch += CUE_NOISE * random.standard_normal(batch.shape[2:], np.float32)
        rate = RATE * min(step / 100, 1 - step / STEPS)
        slopes = gradients(batch, wanted, layers)
        for layer, slope, (first, second) in zip(layers, slopes, moments, strict=True):
            first += 0.1 * (slope - first)
            second += 0.01 * (slope**2 - second)
            layer -= rate * (first / (np.sqrt(second) + 1e-8) + DECAY * layer)
    layers[0][:-1] /= spread[:, None]
    layers[0][-1] -= mean @ layers[0][:-1]
    return layers


def fit_colour_maps(photos: list[Themed]) -> Floats:
    """(2, nodes, 3) from the regions that the classifier takes for scenery, and for objects."""
    segments = [segment(Canvas(preview_of(photo.path))) for photo in photos]
    colours = np.vstack([each.region_colours for each in segments])
    is_object = np.concatenate([each.is_object for each in segments])
    # Most regions are drab. Drawn by area alone, no node would be left for a red or a yellow car.
    chroma = np.hypot(*(colours[:, :2] - 0.5).T)
    drawn = np.random.default_rng(0).random(len(colours)) < 0.04 + (chroma / 0.25) ** 2
    first, last = MAP_RADII
    trees = [
        train_online(
            colours[part & drawn], MAP_DEPTH, MAP_STEPS, first_radius=first, last_radius=last
        )
        for part in (~is_object, is_object)
    ]
    return np.stack([tree.level(MAP_DEPTH) for tree in trees])


def main(data: Path) -> None:
    random = np.random.default_rng(0)
    photos = split_photos(data, held_out=False)
    np.savez(WEIGHTS, *fit_classifier(*lessons_from(data, photos, random), random))
    np.save(COLOUR_MAPS, fit_colour_maps(photos))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
