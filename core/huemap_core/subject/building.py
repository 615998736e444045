"""Builds the model's folder from the published checkpoint, and checks both."""

import hashlib
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from huemap_core.arrays import Floats
from huemap_core.subject import encoders, model
from huemap_core.subject.model import SIDE, ModelError


class Published(NamedTuple):
    """This describes one of the model's files as its makers published it."""

    size: int
    sha256: str


WEIGHTS = "model.safetensors"
CHECKPOINT: Mapping[str, Published] = {
    model.TOKENIZER: Published(
        798_330, "1e5036bed065526c3c212dfbe288752391797c4bb1a284aa18c9a0b23fcaf8ec"
    ),
    WEIGHTS: Published(
        812_672_320, "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8"
    ),
}
BUILDING_NEEDS = (*model.RUNNING_NEEDS, "onnx", "safetensors")

PROBE_TEXTS = ("a red circle", "a blue square")
# What the reference implementation gives, in float32: a row a picture, a column a text.
PROBE_COSINES = ((0.1293, 0.0163), (0.0061, 0.1439))
PROBE_TOLERANCE = 0.015


def flaw_in(path: Path) -> str | None:
    """How a file of the checkpoint differs from the published one, if it does."""
    size, sha256 = CHECKPOINT[path.name]
    if not path.is_file():
        return "is missing"
    if path.stat().st_size < size:
        return "is cut off, or from another model"
    with path.open("rb") as file:
        is_same = hashlib.file_digest(file, "sha256").hexdigest() == sha256
    return None if is_same else "is damaged, or from another model"


def build(checkpoint: Path, folder: Path) -> None:
    """Fill an empty folder from a flawless checkpoint, of which one tensor is held at a time."""
    from safetensors import safe_open

    from huemap_core.subject.towers import save_image_tower, save_text_tower

    def weights(name: str) -> Floats:
        with safe_open(checkpoint / WEIGHTS, "numpy") as file:
            return np.asarray(file.get_tensor(name), np.float32)

    save_image_tower(weights, folder / model.IMAGE_GRAPH)
    save_text_tower(weights, folder / model.TEXT_GRAPH)
    shutil.copyfile(checkpoint / model.TOKENIZER, folder / model.TOKENIZER)
    (folder / model.RECEIPT).write_text(model.receipt_of(folder))


def probe_pictures() -> list[Image.Image]:
    circle, square = (Image.new("RGB", (SIDE, SIDE), "white") for _ in PROBE_TEXTS)
    middle = (SIDE // 4, SIDE // 4, 3 * SIDE // 4, 3 * SIDE // 4)
    ImageDraw.Draw(circle).ellipse(middle, "red")
    ImageDraw.Draw(square).rectangle(middle, "blue")
    return [circle, square]


def check(folder: Path) -> None:
    """Raise `ModelError` unless both towers give the known answers on this processor."""
    try:
        pictures = [encoders.encode_image(folder, np.asarray(each)) for each in probe_pictures()]
        encoders.unload()
        texts = [encoders.encode_text(folder, each) for each in PROBE_TEXTS]
    finally:
        encoders.unload()
    if not np.allclose(np.inner(pictures, texts), PROBE_COSINES, rtol=0, atol=PROBE_TOLERANCE):
        raise ModelError(f"the subject model gives wrong answers here; {model.MEND_EXTRA}")
