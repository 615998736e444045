"""Generated pairs for the model of copies: true copies, and what only looks like one."""

import io
from collections.abc import Callable, Iterator

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps

from edits import (
    EDITS,
    add_frame,
    add_logo,
    crop,
    halve,
    jpeg,
    page_of_text,
    shapes,
    shift_hue,
    tone,
)
from huemap_core.imaging import open_preview, read_pixels
from huemap_core.retrieval.copies import Sample

# Two pictures, and whether they are copies. None stands for copies whose framing differs.
Pair = tuple[Image.Image, Image.Image, bool | None]
Edit = Callable[[Image.Image, Generator], Image.Image]


def sample_of(image: Image.Image, quality: int) -> Sample:
    decoded = read_pixels(io.BytesIO(jpeg(image, quality)))
    return Sample(open_preview(decoded.preview), (decoded.width, decoded.height))


def _scaled(image: Image.Image, across: float, down: float) -> Image.Image:
    return image.resize((round(image.width * across), round(image.height * down)))


def _resize(image: Image.Image, random: Generator) -> Image.Image:
    factor = random.uniform(0.4, 1.6)
    small = _scaled(image, factor, factor)
    return Image.open(io.BytesIO(jpeg(small, int(random.integers(20, 90)))))


def _caption(image: Image.Image, random: Generator) -> Image.Image:
    marked, height = image.copy(), image.height // int(random.integers(6, 14))
    draw, top = ImageDraw.Draw(marked), random.choice([0, image.height - height])
    if random.random() < 0.5:
        draw.rectangle((0, top, image.width, top + height), "black")
    draw.text((height, top), random.bytes(10).hex(), "white", font_size=height * 0.8)
    return marked


def _curve(image: Image.Image, random: Generator) -> Image.Image:
    powers = np.exp(random.normal(0, 0.3) + random.normal(0, 0.08, (3, 1)))
    return image.point((255 * np.linspace(0, 1, 256) ** powers).astype(int).ravel().tolist())


_IN_PLACE: list[Edit] = [
    *(EDITS[name] for name in list(EDITS)[:5]),
    add_logo,
    _resize,
    _caption,
    _curve,
    lambda image, random: image.filter(ImageFilter.UnsharpMask(random.uniform(1, 3))),
    lambda image, random: ImageEnhance.Color(image).enhance(random.uniform(0.3, 1.8)),
    lambda image, random: _scaled(image, random.uniform(0.7, 1.3), 1),
]
_REFRAMING: list[Edit] = [
    *(EDITS[name] for name in list(EDITS)[5:] if name != "logo"),
    lambda image, random: crop(image, random, random.uniform(0.2, 0.92)),
    lambda image, random: EDITS["straightened"](image, random).resize(image.size),
    lambda image, random: crop(image, random, random.uniform(0.25, 0.9)).resize(image.size),
    lambda image, random: image.rotate(random.uniform(3, 15), Image.Resampling.BICUBIC),
]


def second_shot(image: Image.Image, random: Generator) -> Image.Image:
    """The scene from nearly the same spot: its near and far parts have moved against each other.

    A far scene has next to no parallax. Then only the hand's tilt and the exposure give it away.
    """
    size, kind = np.array(image.size), random.choice(["steady", "near", "far"], p=[0.15, 0.4, 0.45])
    is_zoomed = kind != "steady" and random.random() < 0.5
    zoom = random.uniform(0.4, 0.98) if is_zoomed else 1
    angle = np.radians(random.choice([-1, 1]) * (0.1 + random.exponential(1))) * (kind != "steady")
    turn = zoom * np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    reach = 0 if kind == "steady" else (1 - zoom) / 2 if is_zoomed else 0.1
    grid = np.stack(np.meshgrid(*map(np.arange, size)), axis=2) - size / 2
    knots = random.normal(size=(*random.integers(2, 9, 2), 2))
    parallax = cv2.resize(knots, image.size, interpolation=cv2.INTER_CUBIC) * size.max() / 256
    parallax *= np.exp(random.uniform(*np.log((0.03, 0.5) if kind == "far" else (0.6, 6))))
    places = grid @ turn + size * (0.5 + random.uniform(-reach, reach, 2)) + parallax
    mapping = places.astype(np.float32)
    shot = cv2.remap(np.asarray(image), mapping, None, cv2.INTER_CUBIC, None, cv2.BORDER_REFLECT)
    grain = random.normal(0, random.uniform(0, 5), (*shot.shape[:2], 1))
    noisy = Image.fromarray((shot + grain).clip(0, 255).astype(np.uint8))
    is_retoned = (kind == "far" and is_zoomed) or random.random() < 0.5
    return _curve(noisy, random) if is_retoned else noisy


def _any_of(edits: list[Edit], image: Image.Image, random: Generator) -> Image.Image:
    return edits[random.integers(len(edits))](image, random)


def pairs_of(image: Image.Image, other: Image.Image, random: Generator) -> Iterator[Pair]:
    """Yield a few pairs, from a picture and an unrelated one."""
    if random.random() < 0.3:
        # The sets have few dark, faint or soft photos, and those lose most to compression.
        image = ImageEnhance.Contrast(image).enhance(random.uniform(0.25, 0.9))
        image = _scaled(image, 2, 2).filter(ImageFilter.GaussianBlur(random.uniform(0, 3)))
    yield image, _any_of(_IN_PLACE, image, random), True
    yield image, _any_of([halve, halve, shift_hue], image, random), True
    yield image, _any_of(_REFRAMING, image, random), None
    yield image, second_shot(image, random), False
    match random.integers(8):
        case 0:
            yield image, _any_of(_IN_PLACE, _any_of(_IN_PLACE, image, random), random), True
        case 1:
            yield _resize(image, random), _any_of(_REFRAMING, image, random), None
        case 2 | 5:
            yield image, _any_of(_IN_PLACE, _any_of(_REFRAMING, image, random), random), None
        case 3:
            yield crop(image, random, 0.8), crop(image, random, 0.6), None
        case 4:
            yield (
                image,
                _any_of([tone, _resize, add_logo], second_shot(image, random), random),
                False,
            )
        case _:
            seed, dressed = random.integers(2**32), [image, other.resize(image.size)]
            for dress in ([add_logo], [add_frame], [add_frame, add_logo], [_caption])[seed % 4]:
                dressed = [dress(each, np.random.default_rng(seed)) for each in dressed]
            yield dressed[0], dressed[1], False


def drawn_picture(kind: int, random: Generator) -> Image.Image:
    """Draw what the photo sets lack: a graphic, a page, or a sky too smooth for keypoints."""
    if kind == 0:
        return ImageEnhance.Color(shapes(random, (480, 360))).enhance(random.uniform(0.3, 1))
    if kind == 1:
        return page_of_text(random).reduce(2)
    knots = random.uniform(0, 255, (*random.integers(1, 4, 2), 1))
    shades = cv2.resize(knots, (400, 300), interpolation=cv2.INTER_CUBIC)
    grainy = shades + random.normal(0, random.choice([0, 2, 8, 20]), shades.shape)
    ends = (tuple(random.integers(256, size=3).tolist()) for _ in range(2))
    return ImageOps.colorize(Image.fromarray(grainy.clip(0, 255).astype(np.uint8)), *ends)


def drawn_pairs(number: int, random: Generator) -> Iterator[Pair]:
    image, other = (drawn_picture(number % 3, random) for _ in range(2))
    if number % 3 < 2:
        yield from pairs_of(image, other, random)
    else:
        grain = random.normal(0, random.uniform(2, 20), (2, 300, 400, 3))
        frames = (random.uniform(10, 240) + grain).clip(0, 255).astype(np.uint8)
        yield Image.fromarray(frames[0]), Image.fromarray(frames[1]), False
        yield image, _resize(image, random), True
        yield (
            add_logo(image, np.random.default_rng(number)),
            add_logo(other, np.random.default_rng(number)),
            False,
        )
        yield (
            add_frame(image, np.random.default_rng(number)),
            add_frame(other, np.random.default_rng(number)),
            False,
        )
    yield image, other, False
