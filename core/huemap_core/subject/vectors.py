"""The subject feature, and the vector of a text that is compared with it."""

from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats
from huemap_core.features import Feature
from huemap_core.features.canvas import Canvas
from huemap_core.features.fitted import fitted_table
from huemap_core.subject.encoders import encode_image, encode_text, tokens_of, words_of
from huemap_core.subject.model import VERSION, WIDTH

SUBJECT = "subject"
SCALE = 400  # steps to the unit; hardly a component lies 127 of them from its mean

# How surely a text asks for a picture. The model finds something for any fragment of a word.
PHRASE, ONE_WORD, UNKNOWN_ENDING = 1.0, 0.87, 0.55


def stored(embedding: Floats) -> NDArray[np.int8]:
    """SCALE × (embedding − mean) in bytes: what all photos share tells none apart."""
    steps = np.rint(SCALE * (embedding - fitted_table("mean_picture")))
    return np.asarray(steps.clip(-127, 127), np.int8)


def subject_feature(folder: Path) -> Feature:
    """It can be pickled. Computing it loads the image tower, or raises `ModelError`."""
    return Feature(SUBJECT, VERSION, np.dtype(np.int8), WIDTH, partial(_compute, folder))


def _compute(folder: Path, canvas: Canvas) -> NDArray[np.int8]:
    return stored(encode_image(folder, canvas.rgb))


def embed_text(folder: Path, text: str) -> Floats:
    """(WIDTH,) for `ranking.rank_text`. Loads the text tower, or raises `ModelError`.

    Its direction is what the text means, and its length how surely it asks for a picture.
    """
    return encode_text(folder, text) * np.float32(_sureness(folder, words_of(text)))


def _sureness(folder: Path, words: list[str]) -> float:
    if not words or not _is_common_word(folder, words[-1]):
        return UNKNOWN_ENDING
    return PHRASE if len(words) > 1 else ONE_WORD


def _is_common_word(folder: Path, word: str) -> bool:
    """Whether the model has one token for it or its singular. Names and fragments take several."""
    forms = {word, word.removesuffix("s"), word.removesuffix("es")}
    return any(len(tokens_of(folder, form)) == 1 for form in forms)
