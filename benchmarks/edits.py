"""The edits that a copy may have been through, and generated pictures with planted copies."""

import io
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps

Edit = Callable[[Image.Image, Generator], Image.Image]

QUALITY = 85
PLANTED_SHARE = 0.05


def jpeg(image: Image.Image, quality: int = QUALITY) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality)
    return file.getvalue()


def _colour(random: Generator) -> tuple[int, ...]:
    return tuple(random.integers(256, size=3).tolist())


def halve(image: Image.Image, random: Generator) -> Image.Image:
    half = image.resize((image.width // 2, image.height // 2), Image.Resampling.LANCZOS)
    return Image.open(io.BytesIO(jpeg(half, 20)))


def blur(image: Image.Image, random: Generator) -> Image.Image:
    return image.filter(ImageFilter.GaussianBlur(max(image.size) / 192))


def tone(image: Image.Image, random: Generator) -> Image.Image:
    brightness, contrast = 1 + random.choice([-1, 1], 2) * random.uniform(0.2, 0.35, 2)
    return ImageEnhance.Contrast(ImageEnhance.Brightness(image).enhance(brightness)).enhance(
        contrast
    )


def shift_hue(image: Image.Image, random: Generator) -> Image.Image:
    hue, saturation, value = image.convert("HSV").split()
    shift = int(random.choice([-1, 1]) * random.integers(20, 64))  # 28° to 90°
    hue = hue.point([(level + shift) % 256 for level in range(256)])
    return Image.merge("HSV", (hue, saturation, value)).convert("RGB")


def straighten(image: Image.Image, random: Generator) -> Image.Image:
    """Turned by 2° to 12°, and cut to the largest picture of its shape with no empty corner."""
    degrees = random.uniform(2, 12)
    angle = np.radians(degrees)
    side = 1 / (np.cos(angle) + np.sin(angle) * max(image.size) / min(image.size))
    turned = image.rotate(degrees * random.choice([-1, 1]), Image.Resampling.BICUBIC)
    x, y = (round(length * (1 - side) / 2) for length in image.size)
    return turned.crop((x, y, image.width - x, image.height - y))


def crop(image: Image.Image, random: Generator, area: float) -> Image.Image:
    """A part from anywhere in the picture."""
    width, height = (round(length * area**0.5) for length in image.size)
    x, y = random.integers([image.width - width + 1, image.height - height + 1]).tolist()
    return image.crop((x, y, x + width, y + height))


def page_of_text(random: Generator) -> Image.Image:
    """Draw a receipt or a screenshot, in one of a few layouts."""
    size, points = (((900, 1800), 26), ((1920, 1080), 13), ((1170, 2532), 34))[random.integers(3)]
    ink, paper = (("black", "white"), ("#444", "#eee"), ("#ccc", "#222"))[random.integers(3)]
    lines = [f"Item {random.bytes(8).hex()}    {random.integers(999)}.30" for _ in range(30)]
    page, font = Image.new("RGB", size, paper), ImageFont.load_default(points)
    ImageDraw.Draw(page).multiline_text((40, 40), "\n".join(lines), ink, font, spacing=points)
    return page


def add_logo(image: Image.Image, random: Generator) -> Image.Image:
    """The same opaque logo each time, anywhere, over a twelfth of the picture."""
    logo = Image.new("RGB", (240, 120), (200, 30, 40))
    draw = ImageDraw.Draw(logo)
    draw.ellipse((8, 25, 78, 95), "gold", "black", 5)
    draw.text((86, 12), "STOCK\nphoto", "white", ImageFont.load_default(44))
    size = image.width // 3, image.height // 4
    x, y = random.integers([image.width - size[0], image.height - size[1]]).tolist()
    marked = image.copy()
    marked.paste(logo.resize(size, Image.Resampling.LANCZOS), (x, y))
    return marked


def add_frame(image: Image.Image, random: Generator) -> Image.Image:
    colour = ("white", "black", _colour(random))[random.integers(3)]
    return ImageOps.expand(image, round(max(image.size) * random.uniform(0.1, 0.16)), colour)


def combine(image: Image.Image, random: Generator) -> Image.Image:
    return add_logo(tone(ImageOps.mirror(crop(image, random, 0.6)), random), random)


EDITS: dict[str, Edit] = {
    "half size, quality 20": halve,
    "blur": blur,
    "brightness and contrast": tone,
    "hue shift": shift_hue,
    "grey": lambda image, _: image.convert("L").convert("RGB"),
    "mirror": lambda image, _: ImageOps.mirror(image),
    "quarter turn": lambda image, _: image.transpose(Image.Transpose.ROTATE_90),
    "straightened": straighten,
    "crop to 50%": lambda image, random: crop(image, random, 0.5),
    "crop to 25%": lambda image, random: crop(image, random, 0.25),
    "logo": add_logo,
    "frame": add_frame,
    "crop, mirror, tone and logo": combine,
}


def shapes(random: Generator, size: tuple[int, int] = (256, 192)) -> Image.Image:
    """Overlapping random shapes, many small and a few large, as in a photo."""
    pixels: NDArray[np.uint8] = np.full((size[1], size[0], 3), _colour(random), np.uint8)
    count = 120
    radii = np.sort(max(size) / 64 * 20 ** random.random(count) ** 2)[::-1]
    centres = random.random((count, 1, 2)) * size
    corners = (centres + random.normal(size=(count, 4, 2)) * radii[:, None, None]).astype(np.int32)
    for points, colour in zip(corners, random.integers(256, size=(count, 3)).tolist(), strict=True):
        if colour[0] % 2:
            cv2.fillPoly(pixels, [points], colour, cv2.LINE_AA)
        else:
            axes = np.abs(points[1] - points[2]) // 2 + 1
            cv2.ellipse(pixels, points[0], axes, colour[1], 0, 360, colour, cv2.FILLED, cv2.LINE_AA)
    return Image.fromarray(pixels)


def generated_library(numbers: range) -> Iterator[tuple[bytes, int | None]]:
    """Each picture as a JPEG file, and for a planted copy the number of its original.

    A picture depends on its number alone, so a library can be made in parts.
    """
    period = round(1 / PLANTED_SHARE)
    edits = list(EDITS.values())
    for number in numbers:
        random = np.random.default_rng(number)
        if number % period < period - 1:
            yield jpeg(shapes(random)), None
            continue
        original = int(random.integers(number // period + 1) * period + random.integers(period - 1))
        edit = edits[random.integers(len(edits))]
        yield jpeg(edit(shapes(np.random.default_rng(original)), random)), original


def write_library(folder: Path, numbers: range) -> list[Path]:
    """`generated_library` as files named by their numbers, 500 to a folder."""
    files = [folder / str(number // 500) / f"{number}.jpg" for number in numbers]
    for file, (content, _) in zip(files, generated_library(numbers), strict=True):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    return files


def chat(
    messages: list[str], size: tuple[int, int] = (1080, 1920), points: int = 34
) -> Image.Image:
    """Draw a screenshot of a chat program."""
    page = Image.new("RGB", size, "#ece5dd")
    draw = ImageDraw.Draw(page)
    draw.rectangle((0, 0, size[0], 4 * points), "#075e54")
    draw.text((2 * points, points), "Family", "white", font_size=1.5 * points)
    for number, message in enumerate(messages):
        left, top = points + number % 2 * size[0] // 4, (5 + 4 * number) * points
        bubble = (left, top, left + size[0] * 2 // 3, top + 3 * points)
        draw.rounded_rectangle(bubble, points // 2, ("white", "#dcf8c6")[number % 2])
        draw.text((left + points, top + points), message, "#111", font_size=points)
    return page
