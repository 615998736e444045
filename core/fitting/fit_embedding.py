"""Fits the embeddings' heads: `python fit_embedding.py DATA_FOLDER MODEL_FOLDER`.

Run it after `fit_look.py` and `fit_regions.py`. MODEL_FOLDER holds the subject model.
"""

import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
from embedding_lessons import by_dinov2, by_siglip, embedding_lessons
from fit_look import fit_scores, scatter
from photo_sets import Pixels, Themed, another_shot, preview_of
from region_photos import MADE_THINGS, NATURAL_SCENES, cut_outs, painted, pasted, split_photos

from huemap_core.arrays import Floats
from huemap_core.features import compute_features, look
from huemap_core.features.canvas import Canvas
from huemap_core.features.fitted import TABLES
from huemap_core.features.regions import REGION_FEATURES, embedding
from huemap_core.retrieval.similar import SIMILARITIES

HEAD_WIDTH = 256
# The shares of SigLIP, of DINOv2 and of the network's own descriptors in what the head is taught.
# The last keeps the kinds of thing that ImageNet has, and the fitting photos lack.
TEACHER_SHARES = 0.3, 0.2, 0.5
# Each axis of a teacher, and of the result, is divided by this power of its variance.
WHITENING = 0.25
RIDGE = 0.1  # of the descriptors' mean variance

COLLAGES = 600
PART_RIDGE = 5.0  # of the changes' mean variance


class Views(NamedTuple):
    """These are the pooled descriptors and the looks of the lessons, (lessons, n) each."""

    plain: Floats
    reshot: Floats
    looks: np.ndarray


def views_of(pictures: list[Pixels], random: np.random.Generator) -> Views:
    def descriptors(pixels: Pixels) -> Floats:
        return embedding.pooled(Canvas(pixels), None)

    return Views(
        np.array([descriptors(each) for each in pictures]),
        np.array([descriptors(another_shot(each, random)) for each in pictures]),
        np.array([look.compute(Canvas(each)) for each in pictures]),
    )


def fit_head(views: Views, teachers: list[Floats]) -> Floats:
    """Reduced-rank ridge regression, from both views of each lesson to what the teachers saw."""
    targets = np.hstack(
        [
            share**0.5 * _whitened(teacher)
            for share, teacher in zip(TEACHER_SHARES, [*teachers, views.plain], strict=True)
        ]
    )
    inputs = np.vstack([views.plain, views.reshot]).astype(np.float64)
    mean = inputs.mean(0)
    total = scatter(inputs - mean)
    ridge = RIDGE * total.trace() / len(mean) * np.eye(len(mean))
    weights = np.linalg.solve(total + ridge, (inputs - mean).T @ np.tile(targets, (2, 1)))
    head = weights @ _widest_axes(weights.T @ total @ weights, HEAD_WIDTH) / len(inputs)
    return np.vstack([head, -mean @ head]).astype(np.float32)


def fit_axes(views: Views, head: Floats) -> Floats:
    """Return the principal axes of what is shown, joined with the look, and partly whitened."""
    joined = embedding.joined(embedding.project(views.plain, head), views.looks)
    axes = _widest_axes(scatter(joined), embedding.WIDTH)
    return np.asarray(axes * np.mean((joined @ axes) ** 2, axis=0) ** -WHITENING, np.float32)


def collage_changes(photos: list[Themed], random: np.random.Generator) -> tuple[Floats, Floats]:
    """Return what another thing changes in the scenery's descriptor, and the other way round."""
    scenes = [preview_of(path) for path, theme in photos if theme in NATURAL_SCENES]
    things = cut_outs(photos, MADE_THINGS)

    def canvas(scene: int, thing: Pixels) -> Canvas:
        place, side = random.uniform(0.25, 0.75, 2), random.uniform(0.3, 0.5)
        return Canvas(pasted(another_shot(scenes[scene], random), thing, place, (side, side))[0])

    in_scenery, in_objects = [], []
    for _ in range(COLLAGES):
        scene, other_scene = random.integers(len(scenes), size=2)
        thing, other_thing = (
            painted(things[number], random.random(), random.uniform(0, 0.4))
            for number in random.integers(len(things), size=2)
        )
        first = canvas(scene, thing)
        scenery, objects = embedding.pooled(first, False), embedding.pooled(first, True)
        in_scenery.append(embedding.pooled(canvas(scene, other_thing), False) - scenery)
        in_objects.append(embedding.pooled(canvas(other_scene, thing), True) - objects)
    return np.array(in_scenery), np.array(in_objects)


def fit_part_head(views: Views, head: Floats, changes: Floats) -> Floats:
    """Narrow the head to the axes on which pictures differ most, beside such changes."""
    total = scatter(views.plain @ head[:-1] + head[-1])
    nuisance = scatter(changes @ head[:-1])
    nuisance += PART_RIDGE * nuisance.trace() / HEAD_WIDTH * np.eye(HEAD_WIDTH)
    whitening = np.linalg.inv(np.linalg.cholesky(nuisance)).T
    axes = whitening @ _widest_axes(whitening.T @ total @ whitening, embedding.PART_WIDTH)
    return np.asarray(head @ axes, np.float32)


def _whitened(vectors: Floats) -> Floats:
    centred = vectors - vectors.mean(0)
    variances, axes = np.linalg.eigh(scatter(centred))
    scaled = centred @ (axes * (variances + variances.mean()) ** -WHITENING)
    return np.asarray(scaled / np.linalg.norm(scaled, axis=1, keepdims=True), np.float32)


def _widest_axes(covariance: np.ndarray, count: int) -> np.ndarray:
    axes = np.linalg.eigh(covariance)[1][:, : -count - 1 : -1]
    return axes * np.sign(axes.sum(0))  # an eigenvector's sign is arbitrary


def _save(name: str, table: Floats) -> None:
    np.save(TABLES / f"{name}.npy", (table / np.abs(table).max()).astype(np.float16))


def main(data: Path, model: Path) -> None:
    random = np.random.default_rng(0)
    lessons = embedding_lessons(data, random)
    pictures = [lesson.pixels for lesson in lessons]
    views = views_of(pictures, random)
    head = fit_head(views, [by_siglip(pictures, model), by_dinov2(pictures)])
    _save("embedding_head", head)
    _save("embedding_axes", fit_axes(views, head))
    changes = collage_changes(split_photos(data, held_out=False), random)
    for name, each in zip(("scenery_head", "objects_head"), changes, strict=True):
        _save(name, fit_part_head(views, head, each))

    photos = [lesson.pixels for lesson in lessons if lesson.is_whole_photo]
    fit_scores(SIMILARITIES["embedding"], compute_features(photos, REGION_FEATURES))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
