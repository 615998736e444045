"""The public photos that tables are fitted on, and views generated from them, as previews."""

import io
import re
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from huemap_core.imaging import open_preview, read_pixels

Pixels = NDArray[np.uint8]

# Copies and crops of photos in `wang`: all of its beaches, and one elephant.
SCORED_ELSEWHERE = re.compile(r"n?3840\d\d|130088")


class Themed(NamedTuple):
    path: Path
    theme: str
    """Such as "corel/10", "scenes/coast" or "msrc/3"."""


def fitting_photos(data: Path) -> list[Themed]:
    """Every photo of `corel`, `scenes` and `msrc`, and of no set that is scored on."""
    rows = [line.split("\t") for line in (data / "corel/keywords.tsv").read_text().splitlines()]
    photos = [Themed(data / "corel" / row[0], f"corel/{row[1]}") for row in rows]
    for path in sorted(data.glob("scenes/*/*.jpg")):
        photos.append(Themed(path, f"scenes/{path.parent.name}"))
    for path in sorted(data.glob("msrc/photos/*")):
        photos.append(Themed(path, f"msrc/{path.name.split('_')[0]}"))
    return [photo for photo in photos if not SCORED_ELSEWHERE.fullmatch(photo.path.stem)]


def preview_of(path: Path) -> Pixels:
    """The preview that the index would hold."""
    with path.open("rb") as file:
        return open_preview(read_pixels(file).preview)


def saved_as_jpeg(pixels: Pixels, quality: int) -> Pixels:
    """The preview of these pixels once they have been a JPEG file."""
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=quality)
    file.seek(0)
    return open_preview(read_pixels(file).preview)


def another_shot(preview: Pixels, random: np.random.Generator) -> Pixels:
    """The scene as a second shot might show it: reframed, tilted and exposed differently."""
    height, width = preview.shape[:2]
    zoom = random.uniform(0.55, 0.9)
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    frame = corners * zoom + random.uniform(0, 1 - zoom, 2) + random.normal(0, 0.03, (4, 2))
    size = np.array([width, height])
    warp = cv2.getPerspectiveTransform(
        (frame * size).astype(np.float32), (corners * size).astype(np.float32)
    )
    shot = cv2.warpPerspective(
        preview, warp, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT
    )
    gain = np.exp(random.normal(0, 0.1) + random.normal(0, 0.025, 3))
    exposed = 255 * (shot / 255) ** np.exp(random.normal(0, 0.12)) * gain
    turned = np.rot90(exposed, random.choice([0, 1, 3], p=[0.9, 0.05, 0.05]))
    return saved_as_jpeg(turned.clip(0, 255).astype(np.uint8), 95)


def smaller_copy(preview: Pixels, random: np.random.Generator) -> Pixels:
    """The same picture as a thumbnail or a heavily compressed copy would show it."""
    scale = random.uniform(110, 200) / max(preview.shape)
    small = cv2.resize(preview, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return saved_as_jpeg(np.asarray(small, np.uint8), int(random.integers(35, 90)))
