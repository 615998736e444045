"""The geometric check: the turn, zoom, shift and mirroring that take keypoints to their twins."""

from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from huemap_core.features.keypoints import Keypoints, find_keypoints
from huemap_core.features.keypoints.words import StoredKeypoints, restored
from huemap_core.retrieval.copies.relation import Size, Warp

KEYPOINTS = 400
FARTHEST_TWIN = 13.0  # in a descriptor's units
FARTHEST_ROUGH_TWIN = 8**0.5  # which is eight bits of a code
TRIED_PAIRS = 48
LEAST_INLIERS = 5
ANGLE_AND_SIZE_SLACK = 0.35  # as the length of a complex logarithm
SNAP = 0.008  # of a side

_CORNERS = np.array([[0, 1, 1, 0], [0, 0, 1, 1], [1, 1, 1, 1]])

Points = NDArray[np.complex128]


class Sample:
    """A sample is a picture to compare: its preview, its full size, and any stored keypoints."""

    def __init__(
        self, preview: NDArray[np.uint8], size: Size, stored: StoredKeypoints | None = None
    ) -> None:
        self.rgb = np.ascontiguousarray(preview[..., :3])
        self.size = size
        self.rough_keypoints = None if stored is None else restored(stored, max(self.rgb.shape))

    @cached_property
    def keypoints(self) -> Keypoints:
        return find_keypoints(self.rgb, KEYPOINTS)


def to_pixels(image: NDArray[np.generic]) -> Warp:
    """From 0..1 to the numbers of the image's pixels, which count their centres."""
    return np.array([[image.shape[1], 0, -0.5], [0, image.shape[0], -0.5], [0, 0, 1]])


def find_warp(first: Sample, second: Sample) -> Warp | None:
    return _warp_of(first, second, first.keypoints, second.keypoints, FARTHEST_TWIN)


def rough_warp(first: Sample, second: Sample) -> Warp | None:
    """Return the warp that the stored keypoints give, which saves finding keypoints again."""
    ours, theirs = first.rough_keypoints, second.rough_keypoints
    return _warp_of(first, second, ours, theirs, FARTHEST_ROUGH_TWIN) if ours and theirs else None


def _warp_of(
    first: Sample, second: Sample, ours: Keypoints, theirs: Keypoints, farthest: float
) -> Warp | None:
    """Run RANSAC. One pair is a whole hypothesis, as a keypoint has a size and an angle."""
    if min(len(ours.sigmas), len(theirs.sigmas)) < LEAST_INLIERS:
        return None
    here, there = _pairs(ours, theirs, farthest)
    mirrored = ours.mirrored[here] != theirs.mirrored[there]
    source, target = _points(ours)[here], _points(theirs)[there]
    source = np.where(mirrored, source.conj(), source)
    turn = theirs.angles[there] - np.where(mirrored, -1, 1) * ours.angles[here]
    factors = theirs.sigmas[there] / ours.sigmas[here] * np.exp(1j * turn)

    tried = np.s_[:TRIED_PAIRS, None]
    alike = (np.abs(factors / factors[tried] - 1) < ANGLE_AND_SIZE_SLACK) & (
        mirrored == mirrored[tried]
    )
    steps = target - target[tried]
    agree = alike & (np.abs(steps - factors[tried] * (source - source[tried])) < 3 + abs(steps) / 6)
    if agree.sum(axis=1).max(initial=0) < LEAST_INLIERS:
        return None
    best = agree.sum(axis=1).argmax()
    inliers, sigmas = agree[best], theirs.sigmas[there]
    for slack in (4, 2, 1, 0.6, 0.4):
        factor, shift = _similarity(
            source[inliers], target[inliers], 1 / (1 + sigmas[inliers]) ** 2
        )
        inliers = alike[best] & (np.abs(factor * source + shift - target) < slack * (1 + sigmas))
        if inliers.sum() < LEAST_INLIERS:
            return None
    down = factor * (-1j if mirrored[best] else 1j)
    row = np.array([factor, down, shift])
    in_pixels = np.array([row.real, row.imag, [0, 0, 1]])
    return snapped(np.linalg.inv(to_pixels(second.rgb)) @ in_pixels @ to_pixels(first.rgb))


def _points(keypoints: Keypoints) -> Points:
    return np.asarray(keypoints.points @ np.array([1, 1j]))


def _pairs(
    ours: Keypoints, theirs: Keypoints, farthest: float
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The keypoints that are each other's nearest, closest pair first."""
    a, b = ours.descriptors, theirs.descriptors
    squares = (a * a).sum(axis=1)[:, None] + (b * b).sum(axis=1) - 2 * a @ b.T
    there = squares.argmin(axis=1)
    nearest = squares[np.arange(len(a)), there]
    here = np.flatnonzero((nearest <= squares.min(axis=0)[there]) & (nearest < farthest**2))
    here = here[np.argsort(nearest[here], kind="stable")]
    return here, there[here]


def _similarity(source: Points, target: Points, weights: NDArray[np.floating]) -> Points:
    """The factor and shift that minimise Σ weight · |factor · source + shift − target|²."""
    shares = weights / weights.sum()
    centred = source - shares @ source
    factor = (shares * centred.conj()) @ target / (shares @ np.abs(centred) ** 2 + 1e-9)
    return np.array([factor, shares @ (target - factor * source)])


def snapped(warp: Warp) -> Warp:
    """Make a warp exact if it all but takes corners onto corners."""
    whole = np.rint(warp)
    return (
        whole if np.abs((warp - whole) @ _CORNERS).max() < SNAP and cv2.determinant(whole) else warp
    )
