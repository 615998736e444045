"""Libraries with known truth, made of photos that the classifier was not trained on."""

import itertools
import sys
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

sys.path.append(str(Path(__file__).parents[1] / "core" / "fitting"))

from photo_sets import Pixels, preview_of, saved_as_jpeg
from region_photos import (
    MADE_THINGS,
    NATURAL_SCENES,
    cut_outs,
    msrc_labelled,
    painted,
    pasted,
    split_photos,
)

__all__ = ["NATURAL_SCENES", "Pixels", "msrc_labelled", "preview_of", "split_photos"]

JPEG_QUALITY = 92
SCENES = 30  # in each half
VIEWS = 3
VIEW_SHARE = 0.88  # of the scene's side, shifted at random within it
EXPOSURE_SPREAD = 0.04
HUES = 0.08, 0.25, 0.42, 0.72  # red, yellow, green, blue
PAINT = 0.35
PLACES = (0.27, 0.7), (0.73, 0.7), (0.5, 0.4)
PLACE_SPREAD = 0.01
BOX_SIDE = 0.4  # of a square as large as an object's box
WIDEST_BOX = 1.6

# What two photos must share to be each other's right answers.
SHARED = {
    "layout": ("scene", "place"),
    "scenery": ("scene",),
    "objects": ("scene", "place", "thing", "hue"),
}


class Recipe(NamedTuple):
    scene: int
    thing: int
    hue: int
    place: int


def composed(data: Path, half: int, draw: int = 0) -> tuple[list[Pixels], list[Recipe]]:
    """Each scene with two objects, in two colours, in two places, in `VIEWS` views.

    Halves 0 and 1 share no scene and no object. Each draw takes other ones from its half.
    """
    random = np.random.default_rng(half + 2 * draw)
    photos = split_photos(data, held_out=True)
    scenes = [photo.path for photo in photos if photo.theme in NATURAL_SCENES][half::2]
    things = cut_outs(photos, MADE_THINGS)[half::2]
    pictures, recipes = [], []
    for scene in random.choice(len(scenes), SCENES, replace=False):
        pixels = preview_of(scenes[scene])
        pairs = [random.choice(len(each), 2, replace=False) for each in (things, HUES, PLACES)]
        for thing, hue, place, _ in itertools.product(*pairs, range(VIEWS)):
            cut_out = painted(things[thing], HUES[hue], PAINT)
            aspect = np.clip(cut_out.shape[1] / cut_out.shape[0], 1 / WIDEST_BOX, WIDEST_BOX)
            x, y = random.normal(PLACES[place], PLACE_SPREAD)
            box = BOX_SIDE * aspect**0.5, BOX_SIDE / aspect**0.5
            pictures.append(pasted(shifted_view(pixels, random), cut_out, (x, y), box)[0])
            recipes.append(Recipe(scene, thing, hue, place))
    return pictures, recipes


def shifted_view(pixels: Pixels, random: np.random.Generator) -> Pixels:
    height, width = pixels.shape[:2]
    left, top = random.uniform(0, 1 - VIEW_SHARE, 2) * (width, height)
    warp = np.array([[1, 0, -left], [0, 1, -top]]) / VIEW_SHARE
    view = cv2.warpAffine(pixels, warp, (width, height), None, cv2.INTER_CUBIC, cv2.BORDER_REFLECT)
    return np.asarray(cv2.convertScaleAbs(view, alpha=random.normal(1, EXPOSURE_SPREAD)), np.uint8)


def as_preview(pixels: Pixels) -> Pixels:
    return saved_as_jpeg(pixels, JPEG_QUALITY)


def right_answers(recipes: list[Recipe], request: str) -> NDArray[np.bool_]:
    """(keys, photos). A key is not its own answer."""
    facts = np.array([[getattr(recipe, name) for name in SHARED[request]] for recipe in recipes])
    return np.asarray((facts[:, None] == facts).all(2) & ~np.eye(len(facts), dtype=np.bool_))


def precision_recall_f(found: NDArray[np.bool_], right: NDArray[np.bool_]) -> tuple[float, ...]:
    """Over all pairs of a key and a photo."""
    hits = int(np.count_nonzero(found & right))
    answers, wanted = int(np.count_nonzero(found)), int(np.count_nonzero(right))
    return hits / max(answers, 1), hits / wanted, 2 * hits / (answers + wanted)
