"""Generated pictures that are not photographs, of which real libraries hold many."""

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

WIDTH, HEIGHT = 256, 192


def graphic(random: np.random.Generator) -> NDArray[np.uint8]:
    """A flat or shaded ground, with a few shapes, lines or rows of text on it, or none."""

    def colour() -> list[int]:
        channels = random.integers(0, 256, 3)
        return [int(each) for each in (channels if random.random() < 0.75 else channels[[0, 0, 0]])]

    def point() -> tuple[int, int]:
        return int(random.integers(WIDTH)), int(random.integers(HEIGHT))

    top = colour()
    shades = np.linspace(top, colour() if random.random() < 0.3 else top, HEIGHT)
    pixels = np.ascontiguousarray(np.repeat(shades[:, None], WIDTH, axis=1), np.uint8)
    kinds = random.integers(4, size=2)
    for kind in random.choice(kinds, random.choice([0, 1, 3, 8, 20, 40])):
        if kind == 0:
            cv2.rectangle(pixels, point(), point(), colour(), cv2.FILLED)
        elif kind == 1:
            cv2.circle(pixels, point(), int(random.integers(5, 60)), colour(), cv2.FILLED)
        elif kind == 2:
            cv2.line(pixels, point(), point(), colour(), int(random.integers(1, 5)), cv2.LINE_AA)
        else:
            text = random.bytes(10).hex()
            cv2.putText(pixels, text, point(), cv2.FONT_HERSHEY_SIMPLEX, 0.4, colour())
    return pixels


def screenshot(photo: NDArray[np.uint8], random: np.random.Generator) -> NDArray[np.uint8]:
    """A window or a printed page: columns of text, and perhaps a title bar and the photo."""
    width, height = [(1024, 576), (480, 1024), (724, 1024)][random.integers(3)]
    paper = int(random.choice([255, 245, 30]))
    page = Image.new("RGB", (width, height), (paper,) * 3)
    draw, points = ImageDraw.Draw(page), int(random.integers(11, 24))
    font, columns = ImageFont.load_default(points), int(random.integers(1, 4))
    for column in range(columns):
        for top in range(60, height - 30, 2 * points):
            count = random.uniform(0.3, 1.7) * (width / columns - 40) / points
            line = "".join(random.choice(list("etaoinshrdlucmfw    "), int(count)))
            draw.text((20 + column * width // columns, top), line, (255 - paper,) * 3, font)
    if random.random() < 0.6:
        draw.rectangle((0, 0, width, 44), tuple(random.integers(0, 256, 3).tolist()))
    if random.random() < 0.5:
        side = int(width * random.uniform(0.25, 0.6))
        shown = Image.fromarray(photo).resize((side, side * photo.shape[0] // photo.shape[1]))
        page.paste(shown, (int(random.integers(width - side)), int(random.integers(height // 2))))
    return np.asarray(page)
