"""Fits the look projection and the scale of scores: `python fit_look.py DATA_FOLDER`."""

import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
from graphics import graphic
from numpy.typing import NDArray
from photo_sets import Pixels, another_shot, fitting_photos, preview_of, saved_as_jpeg, smaller_copy

from huemap_core.arrays import Floats
from huemap_core.features import Columns, compute_features, look
from huemap_core.features.fitted import TABLES
from huemap_core.retrieval.similar import RARITIES, SIMILARITIES, Similarity

GRAPHICS = 300
# How much each kind of difference is discounted, beside that within a theme.
SHOT_WEIGHT = 1.0
COPY_WEIGHT = 2.0
RIDGE = 0.002  # of the total variance


class Moments(NamedTuple):
    """(pictures, n) each: the pooled moments of pictures and of views of them."""

    plain: Floats
    mirrored: Floats
    between_shots: Floats
    to_copy: Floats


def moments_of(previews: list[Pixels], random: np.random.Generator) -> Moments:
    rows = []
    for preview in previews:
        shots = another_shot(preview, random), another_shot(preview, random)
        views = preview, np.fliplr(preview).copy(), *shots, smaller_copy(preview, random)
        plain, mirrored, first, second, copy = map(look.pooled_moments, views)
        rows.append([plain, mirrored, first - second, copy - plain])
    return Moments(*np.array(rows).swapaxes(0, 1))


def fit_projection(moments: Moments, themes: NDArray[np.str_]) -> Floats:
    """The directions v with the greatest vᵀTv / vᵀNv, scaled so that vᵀNv = 1.

    T is the covariance of all pictures. N is that of what should not matter: differences within
    a theme, between two shots of a scene, and between a picture and a small copy.
    """
    pictures = np.vstack([moments.plain, moments.mirrored]).astype(np.float64)
    themes = np.tile(themes, 2)
    mean = pictures.mean(0)
    within = pictures.copy()
    for theme in np.unique(themes):
        within[themes == theme] -= pictures[themes == theme].mean(0)
    total = scatter(pictures - mean)
    nuisance = (
        scatter(within)
        + SHOT_WEIGHT * scatter(moments.between_shots)
        + COPY_WEIGHT * scatter(moments.to_copy)
        + RIDGE * total.trace() * np.eye(len(mean))
    )
    whitening = np.linalg.inv(np.linalg.cholesky(nuisance)).T
    _, ascending = np.linalg.eigh(whitening.T @ total @ whitening)
    directions = whitening @ ascending[:, : -look.WIDTH - 1 : -1]
    directions *= np.sign(directions.sum(0))  # an eigenvector's sign is arbitrary
    return np.vstack([directions, -mean @ directions]).astype(np.float32)


def scatter(rows: NDArray[np.floating]) -> NDArray[np.float64]:
    return np.asarray(rows.T @ rows / len(rows), np.float64)


def fitting_previews(data: Path, random: np.random.Generator) -> tuple[list[Pixels], list[str]]:
    """The fitting photos and then the graphics, with their themes."""
    photos = fitting_photos(data)
    previews = [preview_of(photo.path) for photo in photos]
    previews += [saved_as_jpeg(graphic(random), 95) for _ in range(GRAPHICS)]
    return previews, [photo.theme for photo in photos] + ["graphics"] * GRAPHICS


def fit_scores(similarity: Similarity, photos: Columns) -> None:
    """Save the distances within which the shares of all pairs in `RARITIES` lie."""
    vectors = similarity.vectors(photos)
    lengths = (vectors**2).sum(1)
    squares = lengths[:, None] + lengths - 2 * vectors @ vectors.T
    distances = np.sqrt(squares[np.triu_indices(len(vectors), 1)])
    np.save(
        TABLES / f"{similarity.name}_distances.npy", np.quantile(distances, [*RARITIES.values()])
    )


def main(data: Path) -> None:
    random = np.random.default_rng(0)
    previews, themes = fitting_previews(data, random)
    projection = fit_projection(moments_of(previews, random), np.array(themes))
    np.save(TABLES / "look_projection.npy", projection)

    columns = compute_features(previews[:-GRAPHICS])
    for by in ("look", "colour"):
        fit_scores(SIMILARITIES[by], columns)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
