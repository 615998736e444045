"""The tests use the benchmark's edits and generated pictures."""

import io
from pathlib import Path
from runpy import run_path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import ImageEnhance

from huemap_core.features.canvas import Canvas
from huemap_core.features.keypoints import words
from huemap_core.imaging import open_preview, read_pixels
from huemap_core.retrieval.copies import Sample


@pytest.fixture(scope="session")
def make():
    edits = SimpleNamespace(**run_path(str(Path(__file__).parents[3] / "benchmarks" / "edits.py")))

    def sample(image, quality=85, indexed=False):
        reading = read_pixels(io.BytesIO(edits.jpeg(image, quality)))
        preview = open_preview(reading.preview)
        stored = words.compute(Canvas(preview)) if indexed else None
        return Sample(preview, (reading.width, reading.height), stored)

    def picture(seed, size=(480, 360)):
        """About as colourful as a photo."""
        return ImageEnhance.Color(edits.shapes(np.random.default_rng(seed), size)).enhance(0.4)

    return SimpleNamespace(
        edits=edits.EDITS,
        library=edits.generated_library,
        sample=sample,
        picture=picture,
        edited=lambda image, name: edits.EDITS[name](image, np.random.default_rng(1)),
    )
