"""The embedding's lessons: photos, crops, graphics and screenshots, as two teachers see them."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from graphics import graphic, screenshot
from photo_sets import Pixels, fitting_photos, preview_of, saved_as_jpeg
from region_teacher import BATCH, TEACHER
from transformers import AutoModel

from huemap_core.arrays import Floats
from huemap_core.features.regions.network import network_input
from huemap_core.subject.encoders import encode_image

CROPPED_EVERY = 4  # photos
GRAPHICS = SCREENSHOTS = 150
TEACHER_SIDE = 224


class Lesson(NamedTuple):
    pixels: Pixels
    theme: str
    is_whole_photo: bool = False


def embedding_lessons(data: Path, random: np.random.Generator) -> list[Lesson]:
    photos = [Lesson(preview_of(path), theme, True) for path, theme in fitting_photos(data)]
    crops = [Lesson(_cropped(each.pixels, random), each.theme) for each in photos[::CROPPED_EVERY]]
    graphics = [Lesson(saved_as_jpeg(graphic(random), 95), "graphics") for _ in range(GRAPHICS)]
    pages = [
        Lesson(saved_as_jpeg(screenshot(photos[number].pixels, random), 95), "screenshots")
        for number in random.choice(len(photos), SCREENSHOTS)
    ]
    return photos + crops + graphics + pages


def by_siglip(pictures: list[Pixels], model: Path) -> Floats:
    """Return (pictures, 768), from the subject model in that folder."""
    return np.array([encode_image(model, each) for each in pictures])


def by_dinov2(pictures: list[Pixels]) -> Floats:
    """Return (pictures, 384): the class token."""
    model, found = AutoModel.from_pretrained(TEACHER).bfloat16(), []
    for start in range(0, len(pictures), BATCH):
        inputs = [network_input(each, TEACHER_SIDE) for each in pictures[start : start + BATCH]]
        with torch.no_grad():
            found.append(model(torch.from_numpy(np.stack(inputs)).bfloat16()).pooler_output.float())
    return torch.cat(found).numpy()


def _cropped(pixels: Pixels, random: np.random.Generator) -> Pixels:
    sides = np.array(pixels.shape[:2])
    size = (sides * random.uniform(0.35, 0.7, 2)).astype(int)
    top, left = random.integers(sides - size + 1)
    return saved_as_jpeg(pixels[top : top + size[0], left : left + size[1]], 95)
