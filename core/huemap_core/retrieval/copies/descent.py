"""Whether a file that seems the better one was in truth made from a smaller or coarser one."""

from typing import Any, BinaryIO

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from huemap_core.arrays import Floats
from huemap_core.imaging import formats
from huemap_core.imaging.errors import blaming_content
from huemap_core.imaging.orientation import UPRIGHT, combine_turns, turn_between
from huemap_core.imaging.preview import upright
from huemap_core.retrieval.copies.encoding import jpeg_steps

PATCH = 768  # pixels a side of the middle part that is compared
# Rounding moves a wave by a quarter of its step on average, unless it was rounded so before.
ROUNDED_BEFORE = 0.17
LEAST_WAVES = 100

_COSINES = np.asarray(cv2.dct(np.eye(8, dtype=np.float32), flags=cv2.DCT_ROWS)).T
_ORDERS = np.add.outer(np.arange(8), np.arange(8))
# Resizing leaves these coarse waves of a JPEG block as they are.
_COARSE = (_ORDERS > 0) & (_ORDERS <= 2)
_FILTERS = [Image.Resampling[name] for name in ("NEAREST", "BOX", "BILINEAR", "BICUBIC", "LANCZOS")]


def was_made_from(finer: BinaryIO, coarser: BinaryIO) -> bool:
    """Return whether the first file is an enlargement or a re-save of the second.

    The two must show the same picture with the same framing.
    """
    with blaming_content():
        source = formats.decode(coarser, lambda size: size)
        made = formats.decode(finer, lambda size: size)
        small = source.image.convert("L")
        # A JPEG's blocks lie in the picture as it is stored, before it is turned upright.
        turn = combine_turns(made.orientation, turn_between(source.orientation, UPRIGHT))
        large = upright(made.image.convert("L"), turn)
        steps, own_steps = _steps_of(coarser), _steps_of(finer)
    left, top = (max(0, side - PATCH) // 16 * 8 for side in small.size)
    width, height = (min(side, PATCH) // 8 * 8 for side in small.size)
    if min(width, height) == 0:
        return False
    box = np.array([left, top, left + width, top + height])
    there = box * np.tile(np.divide(large.size, small.size), 2)
    patch = _floats(small.crop(tuple(box.tolist())))
    shrunk = (_floats(large.resize((width, height), f, tuple(there))) for f in _FILTERS)
    nearest = min(shrunk, key=lambda each: _error(each, patch))
    is_resized = large.size != small.size
    # A file that is rounded about as coarsely would share the rounding either way.
    telling = _COARSE & (steps >= 2 * (1 if is_resized else own_steps))
    if _shares_rounding(patch, nearest, steps, telling):
        return True
    return is_resized and _is_enlargement(small, large, there, _error(nearest, patch))


def _shares_rounding(
    patch: Floats, other: Floats, steps: Floats, telling: NDArray[np.bool_]
) -> bool:
    """A picture made from a JPEG still has its waves at whole multiples of that file's steps."""
    ours, theirs = ((_waves(each) / steps)[:, telling] for each in (patch, other))
    # Zeros say nothing, since most waves are near zero anyway.
    is_small = (np.abs(ours) > 0.5) & (np.abs(ours) < 3.5)
    moves = np.abs(theirs - np.rint(ours))[is_small]
    return len(moves) >= LEAST_WAVES and float(moves.mean()) < ROUNDED_BEFORE


def _is_enlargement(
    small: Image.Image, large: Image.Image, there: NDArray[np.float64], reducing_error: float
) -> bool:
    """Return whether enlarging the one gives the other more nearly than the reverse does."""
    part = np.ceil(there).astype(int) - (0, 0, 1, 1)
    patch = large.crop(tuple(part.tolist()))
    box = tuple(part * np.tile(np.divide(small.size, large.size), 2))
    gaps = [_floats(small.resize(patch.size, f, box)) - _floats(patch) for f in _FILTERS]
    blocky, _, *smooth = (_error(each, 0) for each in gaps)
    # Both errors are taken at the small size, where the large file's own noise averages out.
    factor = small.width / large.width
    coarse = (cv2.resize(each, None, None, factor, factor, cv2.INTER_AREA) for each in gaps)
    return blocky < min(smooth) / 2 or min(_error(each, 0) for each in coarse) < reducing_error / 3


def _steps_of(file: BinaryIO) -> Floats:
    is_jpeg = formats.format_of(file) == "jpeg"
    return jpeg_steps(file) if is_jpeg else np.ones((8, 8), np.float32)


def _waves(patch: Floats) -> Floats:
    """(blocks, 8, 8): the cosine transform of each block."""
    blocks = patch.reshape(len(patch) // 8, 8, -1, 8).swapaxes(1, 2).reshape(-1, 8, 8)
    return np.asarray(_COSINES @ blocks @ _COSINES.T, np.float32)


def _floats(image: Image.Image) -> Floats:
    return np.asarray(image, np.float32)


def _error(one: NDArray[Any], other: Floats | float) -> float:
    return float(np.mean((one - other) ** 2))
