"""Scores the look, the embedding and the three requests on themes that they never saw.

    python score_held_out.py DATA_FOLDER MODEL_FOLDER

The look and the heads are fitted on half of the themes, and the photos of the other half query
their whole set. Use it to choose between designs, so that the benchmarks' own photos stay unseen.
"""

import sys
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from embedding_lessons import by_dinov2, by_siglip, embedding_lessons
from fit_embedding import Views, collage_changes, fit_axes, fit_head, fit_part_head, views_of
from fit_look import Moments, fit_projection, moments_of
from numpy.typing import NDArray
from photo_sets import Pixels
from region_photos import split_photos

from huemap_core.features import Columns, look
from huemap_core.features.canvas import Canvas
from huemap_core.features.regions import embedding, row
from huemap_core.retrieval.candidates import Candidates
from huemap_core.retrieval.refractory import REQUESTS, rank_refractory
from huemap_core.retrieval.similar import SIMILARITIES, rank_similar

FOLDS = 2
MARKED, SHOWN = 10, 20
QUERY_EVERY = 3


def precisions(columns: Columns, by: str, themes: NDArray[np.str_], query: int) -> list[float]:
    """Precision of the first list; then, among unmarked photos, before and after feedback."""

    def ranked(like: list[int], unlike: list[int]) -> NDArray[np.int64]:
        allowed = np.ones(len(themes), np.bool_)
        allowed[like + unlike] = False
        candidates = Candidates(columns, allowed, np.arange(len(themes), dtype=np.uint64))
        liked, unliked = (
            [{name: column[at] for name, column in columns.items()} for at in rows]
            for rows in (like, unlike)
        )
        return rank_similar(candidates, SIMILARITIES[by], liked, unliked, MARKED + SHOWN).rows

    relevant = themes == themes[query]
    first = ranked([query], [])
    marked = first[:MARKED]
    second = ranked([query, *marked[relevant[marked]]], [*marked[~relevant[marked]]])
    return [relevant[rows].mean() for rows in (first[:SHOWN], first[MARKED:], second[:SHOWN])]


def region_features(pictures: list[Pixels]) -> Columns:
    """Return the rows of regions, and the pooled descriptors of scenery and of objects."""
    found = [
        (row.compute(canvas), embedding.pooled(canvas, False), embedding.pooled(canvas, True))
        for canvas in map(Canvas, pictures)
    ]
    names = row.NAME, embedding.OF_SCENERY, embedding.OF_OBJECTS
    return dict(zip(names, map(np.array, zip(*found, strict=True)), strict=True))


def request_precision(
    columns: Columns, request: str, themes: NDArray[np.str_], query: int
) -> float:
    rows = np.arange(len(themes))
    candidates = Candidates(columns, rows != query, rows.astype(np.uint64))
    like = [{name: column[query] for name, column in columns.items()}]
    found = rank_refractory(candidates, request, like, [], None, SHOWN, strict=False).rows
    return float(np.mean(themes[found] == themes[query]))


def main(data: Path, model: Path) -> None:
    random = np.random.default_rng(0)
    lessons = embedding_lessons(data, random)
    pictures, themes, is_photo = zip(*lessons, strict=True)
    views, moments = views_of([*pictures], random), moments_of([*pictures], random)
    teachers = by_siglip([*pictures], model), by_dinov2([*pictures])
    themes, is_photo = np.array(themes), np.array(is_photo)
    folds = np.unique(themes, return_inverse=True)[1] % FOLDS
    in_corel = is_photo & np.char.startswith(themes, "corel")
    regions = region_features([pictures[number] for number in np.flatnonzero(in_corel)])
    changes = collage_changes(split_photos(data, held_out=False), random)
    figures, by_request = defaultdict(list), defaultdict(list)
    for fold in range(FOLDS):
        seen = folds != fold
        for_look = seen & (is_photo | (themes == "graphics"))
        projection = fit_projection(
            Moments(*(each[for_look] for each in moments)), themes[for_look]
        )
        looks = look.project(moments.plain, projection)
        taught = Views(views.plain[seen], views.reshot[seen], looks[seen])
        head = fit_head(taught, [teacher[seen] for teacher in teachers])
        joined = embedding.joined(embedding.project(views.plain, head), looks)
        whole = embedding.in_bytes(joined @ fit_axes(taught, head))
        for name in ("corel", "scenes"):
            in_set = is_photo & np.char.startswith(themes, name)
            columns = {"look": looks[in_set], embedding.WHOLE: whole[in_set]}
            for query in np.flatnonzero(~seen[in_set])[::QUERY_EVERY].tolist():
                for by in ("look", "embedding"):
                    figures[name, by].append(precisions(columns, by, themes[in_set], query))

        parts = {
            name: embedding.in_bytes(
                embedding.project(regions[name], fit_part_head(taught, head, each))
            )
            for name, each in zip(
                (embedding.OF_SCENERY, embedding.OF_OBJECTS), changes, strict=True
            )
        }
        without = {name: np.zeros_like(column) for name, column in parts.items()}
        for query in np.flatnonzero(~seen[in_corel])[::QUERY_EVERY].tolist():
            for request in REQUESTS:
                ask = partial(
                    request_precision, request=request, themes=themes[in_corel], query=query
                )
                by_request[request].append([ask({**regions, **each}) for each in (without, parts)])
    for request, rows in by_request.items():
        before, after = np.mean(rows, axis=0)
        print(f"corel, {request}: precision@{SHOWN} {after:.3f}; with no embedding {before:.3f}")
    for (name, by), rows in figures.items():
        first, before, after = np.mean(rows, axis=0)
        print(f"{name}, {by}: precision@{SHOWN} {first:.3f}; feedback {before:.3f} -> {after:.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
