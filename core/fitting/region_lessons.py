"""The classifier's lessons: MSRC's masks, wild scenes, model-labelled photos, and collages."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from photo_sets import Pixels, Themed, preview_of
from region_photos import (
    LIVING_THINGS,
    MADE_THINGS,
    NATURAL_SCENES,
    Floats,
    Labelled,
    cut_outs,
    msrc_labelled,
    painted,
    pasted,
)
from region_teacher import model_labelled

from huemap_core.features.regions.network import GRID, network_input

# The share of lessons of each kind.
MASKED, WILD, MODEL_LABELLED, COLLAGES = 0.2, 0.13, 0.25, 0.42
WILD_TAUGHT = 12  # the teacher learns from one wild photo in so many
OBJECT_WEIGHT = 1.5  # objects are the rarer class
URBAN_SCENES = "scenes/inside_city", "scenes/street", "scenes/tallbuilding"
# A Corel photo with no other keywords than these is taken to be all scenery.
WILD_WORDS = frozenset(
    """anemone antlers bear beach bengal birds black branch bulls caribou cat close-up clouds coast
    coral cubs deer desert dunes elephant elk field fish flowers forest giraffe grass grizzly ground
    head herd hills ice landscape leaf meadow moose mountain mule ocean palm park peaks plants polar
    reefs reflection river rocks sand sea sky snow stems sun sunset tiger tree tundra valley water
    waves white-tailed zebra""".split()  # noqa: SIM905
)


def lessons_from(
    data: Path, photos: list[Themed], random: np.random.Generator
) -> Iterator[tuple[Floats, Floats]]:
    """Without end: an input, and the (GRID, GRID, 2) weights of scenery and object in it."""
    rows = [line.split("\t") for line in (data / "corel/keywords.tsv").read_text().splitlines()]
    wild_names = {name for name, _, words in rows if {*words.split(",")} <= WILD_WORDS}
    masked, wild, others = [], [], []
    for path, theme in photos:
        if theme.startswith("msrc"):
            masked.append(msrc_labelled(path))
        elif theme in NATURAL_SCENES or path.name in wild_names:
            wild.append(_wild(preview_of(path)))
        else:
            others.append(preview_of(path))
    taught = model_labelled(masked + wild[::WILD_TAUGHT], others)
    streets = [preview_of(path) for path, theme in photos if theme in URBAN_SCENES]
    living, made = cut_outs(photos, LIVING_THINGS), cut_outs(photos, MADE_THINGS)
    things = living, 6 * made + [_faced(made, street, random) for street in streets]

    kinds = (masked, False), (wild, False), (taught, False), (wild, True)
    shares = MASKED, WILD, MODEL_LABELLED, COLLAGES
    while True:
        sources, pasting = kinds[random.choice(len(kinds), p=shares)]
        lesson = _reframed(sources[random.integers(len(sources))], random)
        if pasting:
            lesson = _collage(lesson, things, random)
        truth = cv2.resize(lesson.truth, (GRID, GRID), interpolation=cv2.INTER_AREA)
        weights = np.multiply(truth, [1, OBJECT_WEIGHT], dtype=np.float32)
        yield network_input(_reshot(lesson.pixels, random)), weights


def _wild(pixels: Pixels) -> Labelled:
    return Labelled(pixels, np.broadcast_to(np.array([1, 0], np.float32), (*pixels.shape[:2], 2)))


def _faced(shapes: list[Pixels], street: Pixels, random: np.random.Generator) -> Pixels:
    """One more made thing than MSRC has: the outline of one, filled with part of a street."""
    outline = shapes[random.integers(len(shapes))][..., 3]
    side = int(len(street) * random.uniform(0.35, 0.6))
    left = random.integers(street.shape[1] - side)
    face = street[-side - len(street) // 8 :, left:][:side, :side]
    return np.dstack([face, cv2.resize(outline, (side, side))])


def _reframed(lesson: Labelled, random: np.random.Generator) -> Labelled:
    sides = np.array(lesson.pixels.shape[:2])
    size = (sides * random.uniform(0.65, 1, 2)).astype(int)
    top, left = random.integers(sides - size + 1)
    window = np.s_[top : top + size[0], left : left + size[1]]
    direction = random.choice([1, -1])
    pixels, truth = lesson.pixels[window], lesson.truth[window]
    return Labelled(pixels[:, ::direction].copy(), truth[:, ::direction].copy())


def _collage(
    lesson: Labelled, things: tuple[list[Pixels], list[Pixels]], random: np.random.Generator
) -> Labelled:
    """Living things are pasted too, so that a cut edge does not give an object away."""
    pixels, truth = lesson
    for is_made in random.choice(2, random.integers(1, 4), p=[0.2, 0.8]):
        thing = things[is_made][random.integers(len(things[is_made]))]
        if is_made and random.random() < 0.6:
            thing = painted(thing, random.random(), random.uniform(0, 0.45))
        x, y = random.uniform(0.15, 0.85, 2)
        width, height = random.uniform(0.22, 0.55) * random.uniform(0.75, 1.25, 2)
        pixels, cover = pasted(pixels, thing[:, :: random.choice([1, -1])], (x, y), (width, height))
        truth = truth * (1 - cover) + cover * np.eye(2, dtype=np.float32)[is_made]
    return Labelled(pixels, truth)


def _reshot(pixels: Pixels, random: np.random.Generator) -> Pixels:
    """Another camera's exposure, colour and sharpness, so that none tells the sets apart."""
    levels = np.linspace(0, 1, 256)[:, None] ** np.exp(random.normal(0, 0.2))
    curves = 255 * levels * np.exp(random.normal(0, 0.1) + random.normal(0, 0.04, 3))
    shot = cv2.LUT(pixels, curves.clip(0, 255).astype(np.uint8)[None])
    grey = cv2.cvtColor(cv2.cvtColor(shot, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    vividness = 0 if random.random() < 0.04 else random.uniform(0.7, 1.5)
    shot = cv2.addWeighted(shot, vividness, grey, 1 - vividness, 0)
    sharpness = random.uniform(0.2, 2)
    shot = cv2.addWeighted(shot, sharpness, cv2.GaussianBlur(shot, (0, 0), 0.9), 1 - sharpness, 0)
    return np.asarray(shot, np.uint8)
