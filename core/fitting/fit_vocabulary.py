"""Fit the projection whose signs are a keypoint's visual word.

    python core/fitting/fit_vocabulary.py DATA

It is a discriminant analysis: the directions in which keypoints differ most from each other,
against how much one keypoint differs between a photo and an edited copy of it.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
import scipy.linalg  # type: ignore[import-untyped]
from numpy.typing import NDArray
from photo_sets import Pixels, fitting_photos, preview_of, saved_as_jpeg

from huemap_core.features.fitted import TABLES
from huemap_core.features.keypoints import description
from huemap_core.features.keypoints.detection import Peaks, find_peaks, scale_space

Harmonics = NDArray[np.complex64]

PHOTO_STEP = 5
KEYPOINTS = 200


def edited(preview: Pixels, random: np.random.Generator) -> tuple[Pixels, NDArray[np.float64]]:
    """A zoomed, turned, toned and compressed copy, and the (2, 3) map onto it."""
    height, width = preview.shape[:2]
    centre = (width / 2, height / 2)
    warp = cv2.getRotationMatrix2D(centre, random.uniform(-12, 12), random.uniform(1, 2))
    copy = cv2.warpAffine(preview, warp, (width, height), flags=cv2.INTER_CUBIC)
    toned = 255 * (copy / 255) ** np.exp(random.normal(0, 0.2, 3)) * random.uniform(0.7, 1.2)
    quality = int(random.integers(15, 80))
    return saved_as_jpeg(toned.clip(0, 255).astype(np.uint8), quality), np.asarray(warp, float)


def described(preview: Pixels) -> tuple[Peaks, Harmonics]:
    space = scale_space(description.grey_of(preview))
    peaks = find_peaks(space, KEYPOINTS)
    return peaks, description.upright_harmonics(space, peaks)[0]


def twins(preview: Pixels, random: np.random.Generator) -> Harmonics:
    """(2, n, width): the keypoints that are found again in an edited copy, before and after."""
    copy, warp = edited(preview, random)
    (ours, before), (theirs, after) = described(preview), described(copy)
    moved = ours.points @ warp[:, :2].T + warp[:, 2]
    gaps = np.linalg.norm(moved[:, None] - theirs.points, axis=2) / theirs.sigmas
    growth = np.log(theirs.sigmas / ours.sigmas[:, None] / np.hypot(*warp[0, :2]))
    first, second = np.nonzero((gaps < 0.6) & (np.abs(growth) < 0.2))
    alike = np.linalg.norm(before[first] - after[second], axis=1) < 0.5  # else turned wrongly
    return np.stack([before[first[alike]], after[second[alike]]])


def discriminants(pairs: NDArray[np.float32]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Ratios of spread to noise, largest first, and their directions as columns of unit noise."""
    noise = np.cov((pairs[0] - pairs[1]).T) + 1e-6 * np.eye(pairs.shape[2])
    ratios, directions = scipy.linalg.eigh(np.cov(pairs[0].T), noise)
    return ratios[::-1], directions[:, ::-1]


def fit(pairs: Harmonics) -> Harmonics:
    """(width + 1, 1 + WIDTH): real for even parts, imaginary for odd; the last row is the offset.

    The first column is the steadiest odd direction, which tells a patch from its mirror image.
    """
    even_ratios, even = discriminants(pairs.real)
    odd_ratios, odd = discriminants(pairs.imag)
    offsets = -np.median(pairs[0].real @ even, axis=0)
    columns = np.hstack([np.vstack([even, offsets]), 1j * np.vstack([odd, np.zeros(len(odd))])])
    order = np.argsort(-np.concatenate([even_ratios, [np.inf], odd_ratios[1:]]))
    return np.asarray(columns[:, order[: 1 + description.WIDTH]], np.complex64)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    photos = fitting_photos(parser.parse_args().data)[::PHOTO_STEP]
    generator = np.random.default_rng(0)
    found = np.concatenate([twins(preview_of(photo.path), generator) for photo in photos], axis=1)
    np.save(TABLES / "keypoint_projection.npy", fit(found))
    print(f"fitted on {found.shape[1]} keypoints of {len(photos)} photos")
