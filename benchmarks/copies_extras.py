"""Pairs of files of which one may be deleted, and pairs of which neither may."""

import io
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageCms, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps

from edits import jpeg

Case = tuple[str, bytes, bytes]
"""What it is, the candidate and the keeper."""

BURST_SIDE = 2000


def png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    return file.getvalue()


def sent(image: Image.Image, random: Generator) -> bytes:
    """As a messenger passes it on, by one of the usual resizers."""
    scale = min(1, random.choice([1280, 1600]) / max(image.size))
    size = round(image.width * scale), round(image.height * scale)
    ways = (Image.Resampling.LANCZOS, Image.Resampling.BICUBIC, Image.Resampling.BILINEAR)
    if (way := int(random.integers(5))) < len(ways):
        small = image.resize(size, ways[way])
    else:
        method = cv2.INTER_AREA if way == len(ways) else cv2.INTER_LINEAR
        small = Image.fromarray(cv2.resize(np.asarray(image), size, interpolation=method))
    return jpeg(small, int(random.integers(70, 86)))


def pages(random: Generator) -> tuple[Image.Image, Image.Image]:
    """Two receipts or screenshots that differ in one digit."""
    size, points = (((900, 1800), 26), ((1920, 1080), 13), ((1170, 2532), 34))[random.integers(3)]
    ink, paper = (("black", "white"), ("#444", "#eee"), ("#ccc", "#222"))[random.integers(3)]
    font = ImageFont.load_default(points)
    lines = [f"Item {random.bytes(8).hex()}    {random.integers(999)}.3" for _ in range(30)]
    line = random.integers(len(lines))
    drawn = []
    for digit in random.permutation(10)[:2]:
        page = Image.new("RGB", size, paper)
        text = "\n".join(each + str(digit if at == line else 0) for at, each in enumerate(lines))
        ImageDraw.Draw(page).multiline_text((40, 40), text, ink, font, spacing=points)
        drawn.append(page)
    return drawn[0], drawn[1]


def page_cases(random: Generator) -> Iterator[tuple[bool, Case]]:
    page, other = pages(random)
    keeper = png(page)
    yield True, ("a page, sent", sent(page, random), keeper)
    yield False, ("another digit", png(other), keeper)
    yield False, ("another digit, recompressed", jpeg(other, int(random.integers(40, 95))), keeper)
    yield False, ("another digit, sent", sent(other, random), keeper)
    yield False, ("another digit, half size", jpeg(other.reduce(2), 75), keeper)


def photo_cases(path: Path, random: Generator) -> Iterator[tuple[bool, Case]]:
    keeper = path.read_bytes()
    opened = Image.open(path)
    photo = ImageOps.exif_transpose(opened).convert("RGB")
    yield True, ("sent", sent(photo, random), keeper)
    if profile := opened.info.get("icc_profile"):
        srgb = ImageCms.profileToProfile(photo, io.BytesIO(profile), ImageCms.createProfile("sRGB"))
        yield True, ("sent as sRGB", sent(srgb or photo, random), keeper)

    photo.thumbnail((BURST_SIDE, BURST_SIDE))
    keeper = jpeg(photo, 95)
    yield True, ("recompressed", jpeg(photo, int(random.integers(50, 86))), keeper)
    for name, edit in _slight_edits(photo, random).items():
        yield False, (name, jpeg(edit, 88), keeper)
        yield False, (f"{name}, sent", sent(edit, random), keeper)


def _slight_edits(photo: Image.Image, random: Generator) -> dict[str, Image.Image]:
    x, y = (random.uniform(0.3, 0.6, 2) * photo.size).astype(int).tolist()
    moved, spotted, signed = photo.copy(), photo.copy(), photo.copy()
    moved.paste(photo.crop((x, y, x + 300, y + 300)), (x + 4, y))
    spot = photo.crop((x, y, x + 8, y + 8))
    spotted.paste(spot.point([(v + 30 if v < 128 else v - 30) for v in range(256)] * 3), (x, y))
    ImageDraw.Draw(signed, "RGBA").text((x, y), "© 2020", "#80808080", ImageFont.load_default(30))
    return {
        "burst, camera moved": photo.rotate(0.15, Image.Resampling.BICUBIC, fillcolor="grey"),
        "burst, subject moved": moved,
        "retouched spot": spotted,
        "faint signature": signed,
        "4% brighter": ImageEnhance.Brightness(photo).enhance(1.04),
        "25% more colourful": ImageEnhance.Color(photo).enhance(1.25),
        "softened": photo.filter(ImageFilter.GaussianBlur(2)),
    }


def cases(data: Path, count: int, random: Generator) -> Iterator[tuple[bool, Case]]:
    """Each with whether its candidate may go."""
    for path in sorted(data.glob("camera/*.jpg"))[:count]:
        yield from photo_cases(path, random)
        for _ in range(2):
            yield from page_cases(random)
