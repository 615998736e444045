"""Runs the towers. Each is loaded when a process first needs it, and works on one thread."""

import string
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from huemap_core.arrays import Floats
from huemap_core.inference import session_of
from huemap_core.subject import model
from huemap_core.subject.model import PATCH, PATCHES, SIDE, TOKENS, ModelError

END_OF_TEXT = 1  # the token that also pads
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


def encode_image(folder: Path, rgb: NDArray[np.uint8]) -> Floats:
    """(h, w, 3) -> (WIDTH,) of length 1. The picture is squeezed square, as in training."""
    square = np.asarray(Image.fromarray(rgb).resize((SIDE, SIDE), Image.Resampling.BICUBIC))
    grid = square.reshape(SIDE // PATCH, PATCH, SIDE // PATCH, PATCH, 3)
    patches = grid.transpose(0, 2, 4, 1, 3).reshape(PATCHES, -1)
    return _run(folder, model.IMAGE_GRAPH, patches / np.float32(127.5) - 1)


def encode_text(folder: Path, text: str) -> Floats:
    """(WIDTH,) of length 1."""
    tokens = tokens_of(folder, text)[: TOKENS - 1]
    padded = np.array(tokens + [END_OF_TEXT] * (TOKENS - len(tokens)), np.int64)
    return _run(folder, model.TEXT_GRAPH, padded)


def words_of(text: str) -> list[str]:
    """In lower case and without punctuation, as in training."""
    return text.lower().translate(_NO_PUNCTUATION).split()


def tokens_of(folder: Path, text: str) -> list[int]:
    plain = " ".join(words_of(text)).encode(errors="ignore")
    return list(_loaded(folder, model.TOKENIZER).encode(plain))


def _run(folder: Path, graph: str, given: NDArray[Any]) -> Floats:
    vector = _loaded(folder, graph).run(None, {model.INPUT: given[None]})[0].ravel()
    return np.asarray(vector / np.linalg.norm(vector), np.float32)


@cache
def _loaded(folder: Path, name: str) -> Any:
    if reason := model.unavailable_reason(folder):
        raise ModelError(reason)
    try:
        return (_tokenizer if name == model.TOKENIZER else session_of)(folder / name)
    except ImportError as error:
        raise ModelError(f"cannot import {error.name}; {model.MEND_EXTRA}") from error
    except Exception as error:  # the runtime's errors share no narrower base
        raise ModelError(f"cannot load {name} of the subject model; {model.MEND_MODEL}") from error


def _tokenizer(path: Path) -> Any:
    from sentencepiece import SentencePieceProcessor

    return SentencePieceProcessor(model_proto=path.read_bytes())


def unload() -> None:
    """Free the towers that this process has loaded."""
    _loaded.cache_clear()
