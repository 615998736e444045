"""The photos that teach and test the object classifier, and things cut out of them for pasting.

Every third photo of each theme is held out: nothing that ships has seen it.
"""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from photo_sets import Pixels, Themed, fitting_photos, preview_of
from PIL import Image

from huemap_core.arrays import Floats

ROAD, BUILDING, BOOK = (128, 64, 128), (128, 0, 0), (128, 64, 0)
AEROPLANE, CAR, BICYCLE = (192, 0, 0), (64, 0, 128), (192, 0, 128)
SIGN, CHAIR, BOAT = (192, 128, 128), (0, 192, 0), (192, 64, 0)
MADE_THINGS = BUILDING, AEROPLANE, CAR, BICYCLE, SIGN, BOOK, CHAIR, BOAT
COW, SHEEP, TREE, FLOWER = (0, 0, 128), (0, 128, 128), (128, 128, 0), (64, 128, 128)
BIRD, CAT, DOG = (0, 64, 0), (0, 192, 128), (128, 192, 128)
LIVING_THINGS = COW, SHEEP, TREE, FLOWER, BIRD, CAT, DOG

NATURAL_SCENES = "scenes/coast", "scenes/forest", "scenes/mountain", "scenes/opencountry"
SMALLEST_THING = 0.04  # of its photo
LEAST_SOLID = 0.45  # of its box

_TO_OPPONENTS = np.array([[1, 1, 1], [1, -1, 0], [1, 1, -2]]) / np.sqrt([[3], [2], [6]])


class Labelled(NamedTuple):
    """A picture, and (h, w, 2): how surely each pixel is scenery, and an object. Both may be 0."""

    pixels: Pixels
    truth: Floats


def split_photos(data: Path, *, held_out: bool) -> list[Themed]:
    themes = defaultdict(list)
    for photo in fitting_photos(data):
        themes[photo.theme].append(photo)
    return [
        photo
        for photos in themes.values()
        for number, photo in enumerate(photos)
        if (number % 3 == 2) == held_out
    ]


def _mask_of(path: Path, pixels: Pixels) -> Pixels:
    with Image.open(path.parents[1] / "masks" / f"{path.stem}.png") as mask:
        size = pixels.shape[1], pixels.shape[0]
        return np.asarray(mask.convert("RGB").resize(size, Image.Resampling.NEAREST))


def msrc_labelled(path: Path) -> Labelled:
    pixels = preview_of(path)
    mask = _mask_of(path, pixels)
    made = np.any([(mask == colour).all(2) for colour in (ROAD, *MADE_THINGS)], axis=0)
    return Labelled(pixels, np.dstack([mask.any(2) & ~made, made]).astype(np.float32))


def cut_outs(photos: list[Themed], kinds: tuple[tuple[int, int, int], ...]) -> list[Pixels]:
    """(h, w, 4) the largest thing of these kinds in each MSRC photo that has a fair-sized one."""
    things = []
    for path in (photo.path for photo in photos if photo.theme.startswith("msrc")):
        pixels = preview_of(path)
        mask = _mask_of(path, pixels)
        inside = max(((mask == kind).all(2) for kind in kinds), key=np.sum).astype(np.uint8)
        count, labels, boxes, _ = cv2.connectedComponentsWithStats(inside)
        if count > 1:
            largest = 1 + boxes[1:, cv2.CC_STAT_AREA].argmax()
            left, top, width, height, area = boxes[largest]
            if area >= max(SMALLEST_THING * inside.size, LEAST_SOLID * width * height):
                thing = np.dstack([pixels, 255 * (labels == largest)]).astype(np.uint8)
                things.append(thing[top : top + height, left : left + width])
    return things


def painted(thing: Pixels, hue: float, strength: float) -> Pixels:
    """The thing in another colour, with its shading kept. The hue is in turns."""
    grey, *colour = np.moveaxis(thing[..., :3] @ _TO_OPPONENTS.T, 2, 0)
    chroma = np.hypot(*colour) / 2 + strength * grey
    angle = 2 * np.pi * hue
    rgb = np.dstack([grey, chroma * np.cos(angle), chroma * np.sin(angle)]) @ _TO_OPPONENTS
    return np.dstack([rgb.clip(0, 255), thing[..., 3]]).astype(np.uint8)


def pasted(
    scene: Pixels, thing: Pixels, centre: tuple[float, float], size: tuple[float, float]
) -> tuple[Pixels, Floats]:
    """The scene with the thing in a box, given in shares of its sides, and the thing's cover."""
    sides = np.array(scene.shape[1::-1])
    width, height = np.maximum(np.multiply(size, sides), 1).astype(int)
    left, top = np.rint(sides * centre - np.array([width, height]) / 2)
    small = cv2.resize(thing, (width, height), interpolation=cv2.INTER_AREA)
    layer = cv2.warpAffine(small, np.array([[1, 0, left], [0, 1, top]]), tuple(sides))
    cover = np.asarray(layer[..., 3:] / np.float32(255), np.float32)
    return (scene * (1 - cover) + layer[..., :3] * cover).astype(np.uint8), cover
