"""Which model tells subjects, the files that are built from it, and whether they are there."""

from importlib.util import find_spec
from pathlib import Path

NAME = "google/siglip-base-patch16-224"
# The commit in the hub, so that a later change to its main branch breaks no download.
REVISION = "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"
LICENCE = "Apache-2.0"

SIDE, PATCH = 224, 16  # pixels
PATCHES = (SIDE // PATCH) ** 2
TOKENS = 64
WIDTH = 768
INPUT = "given"

IMAGE_GRAPH, TEXT_GRAPH, TOKENIZER = "image.onnx", "text.onnx", "spiece.model"
FILES = (IMAGE_GRAPH, "image.weights", TEXT_GRAPH, "text.weights", TOKENIZER)
RECEIPT = "built.txt"
VERSION = 1  # raise it whenever the graphs or the stored vectors would change

RUNNING_NEEDS = ("sentencepiece",)
MEND_MODEL = "run `huemap subject enable`"
MEND_EXTRA = "reinstall as huemap[subject]: `uv tool install --force '.[subject]'` in its source"


class ModelError(Exception):
    """The model cannot be used. The message is one line for a user, and says what mends it."""


def lacking(packages: tuple[str, ...]) -> str | None:
    """What to tell a user who lacks one of these packages of the extra. Imports none of them."""
    for package in packages:
        if find_spec(package) is None:
            return f"subject search needs {package}; {MEND_EXTRA}"
    return None


def receipt_of(folder: Path) -> str:
    """The version and the files' sizes, which show a file that was cut short or replaced."""
    sizes = "".join(f"{name} {(folder / name).stat().st_size}\n" for name in FILES)
    return f"{NAME} {VERSION}\n{sizes}"


def unavailable_reason(folder: Path) -> str | None:
    """None if the model in the folder can be used, or else why not and what mends it."""
    if reason := lacking(RUNNING_NEEDS):
        return reason
    try:
        if (folder / RECEIPT).read_bytes() == receipt_of(folder).encode():
            return None
    except OSError:
        return f"the subject model is missing; {MEND_MODEL}"
    return f"the subject model is damaged or out of date; {MEND_MODEL}"
