"""The subject feature, and the vector of a text that is compared with it."""

from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from huemap_core.features import Feature
from huemap_core.features.canvas import Canvas
from huemap_core.subject.encoders import Floats, encode_image, encode_text
from huemap_core.subject.model import VERSION, WIDTH

SUBJECT = "subject"
SCALE = 400  # steps to the unit; hardly a component lies 127 of them from its mean
MEAN_FILE = Path(__file__).with_name("mean_picture.npy")


@cache
def mean_picture() -> Floats:
    """(WIDTH,) what the embeddings of all photos share, and so tells none apart."""
    return np.asarray(np.load(MEAN_FILE), np.float32)


def stored(embedding: Floats) -> NDArray[np.int8]:
    """SCALE × (embedding − mean picture), in bytes."""
    return np.rint(SCALE * (embedding - mean_picture())).clip(-127, 127).astype(np.int8)


def subject_feature(folder: Path) -> Feature:
    """It can be pickled. Computing it loads the image tower, or raises `ModelError`."""
    return Feature(SUBJECT, VERSION, np.dtype(np.int8), WIDTH, partial(_compute, folder))


def _compute(folder: Path, canvas: Canvas) -> NDArray[np.int8]:
    return stored(encode_image(folder, canvas.rgb))


def embed_text(folder: Path, text: str) -> Floats:
    """(WIDTH,) for `ranking.rank_text`. Loads the text tower, or raises `ModelError`."""
    return encode_text(folder, text)
