"""Whether resizing and compressing one picture could have given another.

JPEG moves each coefficient of an 8 × 8 block's cosine transform by at most half a step. So the
original is resized as the copy was, and every block of the copy is held to that bound.
"""

import io
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageStat

from huemap_core.features.keypoints.gist import is_flat
from huemap_core.retrieval.copies.facts import quality_of

Floats = NDArray[np.float32]
Pixels = NDArray[np.uint8]

BLOCK = 8
STRIP = 256  # rows at a time, to bound memory
# Slack for resizers, as a share of a block's fine detail; and how far the worst of millions of
# coefficients may then pass the bound.
PHOTO_MARGINS, PRINT_MARGINS = (0.14, 1.3), (0.04, 1.0)
DRAWN_EVEN_SHARE = 0.6
ILLEGIBLE = 0.42  # of the detail that a quarter of the size would lose
TAPS = 5
FITTED_PIXELS = 30_000
GREATEST_BLUR = 0.45  # as a variance in pixels; more is an edit
GREATEST_SHIFT = 0.55
FINEST_SCALE, COMPRESSION_NOISE = 0.8, 2.0
STRONG_COLOUR = 64
SAME_TONE = 1.0
SAME_COLOUR = 3.0
# Below these a copy no longer shows enough: for a photo, and for a page, whose print may differ.
PHOTO_LIMITS, PAGE_LIMITS = (30, 0.0), (65, 0.48)  # quality and scale
LEGIBLE_SIDE, SMALLEST_SIDE = 1280, 96
PAGE_BLANK_SHARE = 0.4

_COSINES = np.asarray(cv2.dct(np.eye(BLOCK, dtype=np.float32), flags=cv2.DCT_ROWS), np.float32)
_TRANSFORM = np.kron(_COSINES, _COSINES)
_ORDERS = np.hypot(*np.indices((BLOCK, BLOCK), np.float32)).ravel()
# What repeated rounding to whole levels adds to a coefficient: most to a block's mean.
_ROUNDING = 3.5 + 5 / (1 + _ORDERS) ** 2
_OFFSETS = (np.indices((TAPS, TAPS)) - TAPS // 2).reshape(2, -1)


def is_reduction(copy: Image.Image, original: Image.Image, steps: Floats, scale: float) -> bool:
    """Both are RGB or RGBA. `steps` is the copy's (8, 8) table, and `scale` its relative size."""
    layers, kept_layers = _layers(copy), _layers(original)
    if len(layers) != len(kept_layers):
        return False
    return all(
        _is_reduced_layer(np.asarray(layer), kept, steps, scale)
        for layer, kept in zip(layers, kept_layers, strict=True)
    )


def _is_reduced_layer(copy: Pixels, original: Image.Image, steps: Floats, scale: float) -> bool:
    if not _shows_enough(copy, steps, scale):
        return False
    margins = PHOTO_MARGINS
    if _is_drawn(original):  # it may hold small print, where a 6 is all but an 8
        margins = PRINT_MARGINS
        if scale < 1 and _loss(original, scale) > ILLEGIBLE * _loss(original, scale / 4):
            return False
    resized = _resized(original, (copy.shape[1], copy.shape[0]))
    return any(_fits(copy, each, steps, scale, margins) for each in resized)


def _is_drawn(image: Image.Image) -> bool:
    """Whether most of it is exactly even, as screenshots and documents are, and photos are not."""
    green = np.asarray(image.getchannel("G"))
    return bool(np.mean(green[:-4:4, :-4:4] == green[4::4, 4::4]) > DRAWN_EVEN_SHARE)


def is_enlargement(large: Image.Image, small: Image.Image) -> bool:
    """Whether the large one's added pixels hold far less detail than the small one's finest."""
    finest = _loss(small, FINEST_SCALE)
    return finest > 2 * _loss(large, small.width / large.width) + COMPRESSION_NOISE


def _loss(image: Image.Image, scale: float) -> float:
    """The mean square of the detail that shrinking would lose."""
    grey, sharp = image.convert("L"), Image.Resampling.LANCZOS
    shrunk = grey.resize([max(1, round(side * scale)) for side in grey.size], sharp)
    return ImageStat.Stat(ImageChops.difference(grey, shrunk.resize(grey.size, sharp))).rms[0] ** 2


def _layers(image: Image.Image) -> list[Image.Image]:
    """A transparent picture on black and on white, which between them show all of it."""
    if image.mode != "RGBA":
        return [image]
    colours = ("black",) if image.getchannel("A").getextrema()[0] == 255 else ("black", "white")
    backdrops = (Image.new("RGBA", image.size, colour) for colour in colours)
    return [Image.alpha_composite(backdrop, image).convert("RGB") for backdrop in backdrops]


def _shows_enough(copy: Pixels, steps: Floats, scale: float) -> bool:
    if is_flat(copy) or max(copy.shape) < SMALLEST_SIDE:
        return False
    shades = np.bincount(copy[::4, ::4, 1].ravel(), minlength=256)
    is_page = np.convolve(shades, np.ones(12)).max() > PAGE_BLANK_SHARE * shades.sum()
    quality, least_scale = PAGE_LIMITS if is_page else PHOTO_LIMITS
    is_legible = scale >= least_scale or max(copy.shape) >= LEGIBLE_SIDE
    return quality_of(steps) >= quality and is_legible


def _resized(image: Image.Image, size: tuple[int, int]) -> Iterator[Pixels]:
    """In the ways that programs do it, which alias differently."""
    yield np.asarray(image.resize(size, Image.Resampling.LANCZOS))
    if image.size != size:
        yield np.asarray(image.resize(size, Image.Resampling.BICUBIC))
        yield np.asarray(image.resize(size, Image.Resampling.BILINEAR))
        yield np.asarray(image.resize(size, Image.Resampling.BICUBIC, reducing_gap=1))
        for method in (cv2.INTER_AREA, cv2.INTER_LINEAR):
            yield np.asarray(cv2.resize(np.asarray(image), size, interpolation=method), np.uint8)
        yield np.asarray(image.resize(size, Image.Resampling.BOX))


def _fits(
    copy: Pixels, expected: Pixels, steps: Floats, scale: float, margins: tuple[float, float]
) -> bool:
    if scale < 1:
        if (taps := _resizing_filter(copy, expected, steps)) is None:
            return False
        expected = np.asarray(cv2.filter2D(expected, -1, taps, borderType=cv2.BORDER_REFLECT))
    slack, most = margins if scale < 1 else (0, PHOTO_MARGINS[1])
    return _has_same_colours(copy, expected, steps) and all(
        _excess(copy[top : top + STRIP], expected[top : top + STRIP], steps, slack, most) <= 1
        for top in range(0, len(copy), STRIP)
    )


def _resizing_filter(copy: Pixels, expected: Pixels, steps: Floats) -> Floats | None:
    """The taps, summing to 1, that best take one to the other; None if no resizer has such."""
    ours, theirs = (cv2.cvtColor(each, cv2.COLOR_RGB2GRAY) for each in (expected, copy))
    # Compression softens too, so measure the copy against what compression alone would give.
    file = io.BytesIO()
    Image.fromarray(ours).save(file, "JPEG", qtables=[np.rint(steps).astype(int).ravel().tolist()])
    change = theirs - np.asarray(Image.open(file), np.float32)
    ends = np.array(ours.shape)[:, None] - 1
    y, x = np.random.default_rng(0).integers(ends + 1, size=(2, FITTED_PIXELS))
    rows, columns = (y[:, None] + _OFFSETS[0]), (x[:, None] + _OFFSETS[1])
    centres = ours[y, x].astype(float)
    around = ours[rows.clip(0, ends[0]), columns.clip(0, ends[1])] - centres[:, None]
    ridge = FITTED_PIXELS / 10 * np.eye(TAPS**2)
    taps = np.linalg.solve(around.T @ around + ridge, around.T @ change[y, x])
    taps[TAPS**2 // 2] = 1 - taps.sum()
    shift, blur = np.abs(_OFFSETS @ taps).max(), np.abs(_OFFSETS**2 @ taps).mean()
    is_plausible = shift <= GREATEST_SHIFT and blur <= GREATEST_BLUR
    return taps.reshape(TAPS, TAPS).astype(np.float32) if is_plausible else None


def _excess(copy: Pixels, expected: Pixels, steps: Floats, slack: float, most: float) -> float:
    """The largest |copy − expected| of a coefficient, over what reduction could explain."""
    ours, theirs, steps = _coefficients(expected), _coefficients(copy), steps.ravel()
    # Decoding clips ringing at black, white and pure colours, which the bound does not foresee.
    ringing = np.sqrt(np.mean((np.rint(ours / steps) * steps - ours) ** 2, axis=1, keepdims=True))
    unclipped = cv2.inRange(copy, np.full(3, 1), np.full(3, 254))
    clipped = (_blocks(unclipped) == 0).mean(axis=1, keepdims=True, dtype=np.float32)
    detail = np.sqrt(np.mean((ours * _ORDERS / BLOCK) ** 2, axis=1, keepdims=True))
    bound = steps / 2 + _ROUNDING + slack * detail * (2 + _ORDERS)
    bound += np.sqrt(clipped) * (ringing + 2) * np.where(_ORDERS < 1, 5, 2)
    # A block over the edge was coded with pixels that are not shown, so its errors are mixed.
    bound += (
        3
        * ringing
        * (_blocks(np.pad(np.ones_like(unclipped), _padding(unclipped))) == 0).any(
            axis=1, keepdims=True
        )
    )
    # Strong colour is stored coarsely and leaks into luminance, so it is always judged as a photo.
    channels = cv2.split(expected)
    colour = _blocks(np.maximum.reduce(channels) - np.minimum.reduce(channels))
    bound *= np.where(colour.max(axis=1, keepdims=True) > STRONG_COLOUR, PHOTO_MARGINS[1], most)
    return float((np.abs(theirs - ours) / bound).max())


def _padding(plane: NDArray[Any]) -> list[tuple[int, int]]:
    return [(0, -side % BLOCK) for side in plane.shape]


def _blocks(plane: NDArray[Any]) -> NDArray[Any]:
    """(blocks, 64), padded as JPEG pads."""
    padded = np.pad(plane, _padding(plane), mode="edge")
    grid = padded.reshape(len(padded) // BLOCK, BLOCK, -1, BLOCK)
    return grid.swapaxes(1, 2).reshape(-1, BLOCK**2)


def _coefficients(rgb: Pixels) -> Floats:
    luminance = cv2.cvtColor(rgb.astype(np.float32), cv2.COLOR_RGB2GRAY) - np.float32(128)
    return np.asarray(_blocks(luminance) @ _TRANSFORM, np.float32)


def _has_same_colours(copy: Pixels, expected: Pixels, steps: Floats) -> bool:
    """Colour is stored coarsely, so compare cells: each loosely, and their mean tightly."""
    grid = [max(1, side // (2 * BLOCK)) for side in copy.shape[1::-1]]
    ours, theirs = (
        cv2.resize(cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb), None, fx=0.5, fy=0.5).astype(np.float32)
        for rgb in (expected, copy)
    )
    gaps = np.abs(cv2.resize(theirs - ours, grid, interpolation=cv2.INTER_AREA))
    rounding = float(steps[0, 0]) / BLOCK
    return bool(
        gaps.mean(axis=(0, 1)).max() <= SAME_TONE + rounding / 4
        and gaps[..., 1:].max() <= SAME_COLOUR + 4 * rounding
    )
