"""Generated pictures that are not photographs, of which real libraries hold many."""

import cv2
import numpy as np
from numpy.typing import NDArray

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
