"""Find the library's photos inside a page, such as a screenshot or a mock-up.

Square windows of the page are looked up as pictures of their own. Keypoints then say where a
candidate lies on the page, and the page's pixels there are compared with it block by block, so
that a headline or a button may cover some of it.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats, Mask
from huemap_core.features.canvas import resized
from huemap_core.imaging.picture import PREVIEW_SIDE, Size
from huemap_core.retrieval.copies import Probe, Relation, Sample, verify
from huemap_core.retrieval.copies.geometry import find_warp, to_pixels
from huemap_core.retrieval.copies.relation import Change, Warp, shares_of

Pixels = NDArray[np.uint8]

# A page is read at about this size. A photo that fills a tenth of it is then as large as a preview.
PAGE_PIXELS = 600_000
# A smaller picture holds nothing that its own preview does not show.
SMALLEST_PAGE = 640
WINDOW_SIDES = 300, 600
CANDIDATES_A_WINDOW = 4

# A picture that fills more of the page, or overhangs it more, is compared as an ordinary copy.
MOST_FILLED, LEAST_INSIDE = 0.9, 0.6
BLOCK = 16  # pixels of the candidate's preview
LEAST_CONTRAST = 3  # grey levels of spread, below which a block says nothing
SAME_BLOCK = 0.9  # the correlation of two blocks that agree
TYPICAL_BLOCK = 0.975  # the least median of those; in a second shot of the scene, all are a bit off
LEAST_BLOCKS = 16
LEAST_SHOWN = 0.4  # of the candidate, since a page may crop it to another shape
# The share of the shown blocks that must agree. Print and graphics are mostly blank, and differ
# from their like in a few strokes, so nothing of them may be covered.
PHOTO_AGREEMENT, PRINT_AGREEMENT = 0.6, 0.97
BLANK, PRINT_BLANK = 0.5, 0.25  # grey levels of spread, and the share of such blocks in print


class PageWindow(NamedTuple):
    """A window is a square of the page, at the size of a preview."""

    sample: Sample
    to_page: Warp


def page_size(size: Size) -> Size:
    scale = min(1, math.sqrt(PAGE_PIXELS / math.prod(size)))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def photos_in_page(
    page: Pixels,
    size: Size,
    look_up: Callable[[Probe, int], list[int]],
    samples: Callable[[set[int]], Mapping[int, Sample]],
) -> dict[int, Relation]:
    """Return how each picture that is in the page lies there. `size` is the page's full size.

    `look_up` gives the ids of up to so many candidates, and `samples` their previews.
    """
    page = np.ascontiguousarray(page[..., :3])
    asked = [
        (window, look_up(Probe.of_preview(window.sample.rgb), CANDIDATES_A_WINDOW))
        for window in _windows(page)
    ]
    candidates = samples({picture for _, pictures in asked for picture in pictures})
    grey, found = _grey(page), dict[int, Relation]()
    for window, pictures in asked:
        for picture in candidates.keys() & pictures - found.keys():
            sample = candidates[picture]
            if (warp := find_warp(sample, window.sample)) is None:
                continue
            to_page = window.to_page @ warp
            if score := _agreement(grey, _grey(sample.rgb), to_page):
                back = np.linalg.inv(to_page)
                found[picture] = Relation.of(back, (size, sample.size), score, Change.IN_PAGE)
    return _one_photo_a_place(found, candidates)


def _one_photo_a_place(
    found: dict[int, Relation], samples: Mapping[int, Sample]
) -> dict[int, Relation]:
    """Keep the best picture at each place of the page, and those that are copies of it."""
    kept: dict[int, Relation] = {}
    for picture in sorted(found, key=lambda each: (-found[each].score, each)):
        best = next((each for each in kept if lie_together(kept[each], found[picture])), None)
        if best is None or verify(samples[best], [samples[picture]])[0]:
            kept[picture] = found[picture]
    return kept


def lie_together(first: Relation, second: Relation) -> bool:
    """Return whether two pictures were found at one place of a page."""
    is_in_page = all(Change.IN_PAGE in each.changes for each in (first, second))
    return is_in_page and shares_of(second.warp @ np.linalg.inv(first.warp))[1] > LEAST_INSIDE


def _windows(page: Pixels) -> Iterator[PageWindow]:
    """Yield squares of each size that overlap by half, the largest first."""
    height, width = page.shape[:2]
    for side in sorted({min(side, height, width) for side in WINDOW_SIDES}, reverse=True):
        # A sliver would be cut into countless squares, and holds no photo.
        if side < WINDOW_SIDES[0] // 2:
            continue
        tops, lefts = (
            np.linspace(0, length - side, round(2 * (length - side) / side) + 1).astype(int)
            for length in (height, width)
        )
        for top in tops:
            for left in lefts:
                square = resized(page[top:, left:][:side, :side], PREVIEW_SIDE, PREVIEW_SIDE)
                to_pixel = np.array([[side, 0, left], [0, side, top], [0, 0, 1]])
                yield PageWindow(Sample(square, (side, side)), to_pixel / [[width], [height], [1]])


def _grey(rgb: Pixels) -> Floats:
    return np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), np.float32)


def _agreement(page: Floats, photo: Floats, to_page: Warp) -> float:
    """Return a score for the photo lying at this place of the page, or 0 if it does not."""
    inside, filled = shares_of(to_page)
    if filled > MOST_FILLED or inside < LEAST_INSIDE:
        return 0
    ours, theirs = map(_blocks, _aligned(page, photo, to_page))
    spreads = ours.std(2), theirs.std(2)
    correlations = (ours * theirs).mean(2) / (spreads[0] * spreads[1] + 1e-3)
    detailed = spreads[1] >= LEAST_CONTRAST
    agreeing = detailed & (correlations >= SAME_BLOCK)
    if agreeing.sum() < LEAST_BLOCKS or np.median(correlations[agreeing]) < TYPICAL_BLOCK:
        return 0
    shown = _bounding_box(agreeing)
    is_print = np.mean(spreads[1] < BLANK) > PRINT_BLANK
    compared = detailed if is_print else detailed & shown
    share = agreeing.sum() / compared.sum()
    if compared.sum() < LEAST_SHOWN * detailed.sum():
        return 0
    if share < (PRINT_AGREEMENT if is_print else PHOTO_AGREEMENT):
        return 0
    return float(correlations[agreeing].mean() * (0.75 + 0.2 * share))


def _aligned(page: Floats, photo: Floats, to_page: Warp) -> tuple[Floats, Floats]:
    """Return the page in the photo's frame, and the photo, blurred to the same sharpness."""
    in_pixels = to_pixels(page) @ to_page @ np.linalg.inv(to_pixels(photo))
    zoom = math.sqrt(abs(np.linalg.det(in_pixels)))
    sigma = 1.2 / min(zoom, 1)
    ours = cv2.warpAffine(
        cv2.GaussianBlur(page, (0, 0), sigma * zoom),
        in_pixels[:2],
        photo.shape[::-1],
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
    )
    return np.asarray(ours, np.float32), np.asarray(
        cv2.GaussianBlur(photo, (0, 0), sigma), np.float32
    )


def _blocks(grey: Floats) -> Floats:
    """Return (rows, columns, BLOCK²): each block less its mean."""
    rows, columns = len(grey) // BLOCK, grey.shape[1] // BLOCK
    cut = grey[: rows * BLOCK, : columns * BLOCK].reshape(rows, BLOCK, columns, BLOCK)
    blocks = cut.swapaxes(1, 2).reshape(rows, columns, -1)
    return np.asarray(blocks - blocks.mean(2, keepdims=True), np.float32)


def _bounding_box(mask: Mask) -> Mask:
    rows, columns = np.nonzero(mask)
    box = np.zeros_like(mask)
    box[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1] = True
    return box
