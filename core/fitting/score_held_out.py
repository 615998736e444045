"""Scores the look on themes that its projection never saw: `python score_held_out.py DATA_FOLDER`.

Use it to choose between designs, so that the benchmarks' own photos stay unseen.
"""

import sys
from pathlib import Path

import numpy as np
from fit_look import Moments, fit_projection, fitting_previews, moments_of
from numpy.typing import NDArray

from huemap_core.features import look
from huemap_core.retrieval.candidates import Candidates
from huemap_core.retrieval.similar import rank_similar

FOLDS = 2
MARKED, SHOWN = 10, 20


def precisions(looks: NDArray[np.int8], themes: NDArray[np.str_], query: int) -> list[float]:
    """Precision of the first list; then, among unmarked photos, before and after feedback."""

    def ranked(like: list[int], unlike: list[int]) -> NDArray[np.int64]:
        allowed = np.ones(len(looks), np.bool_)
        allowed[like + unlike] = False
        candidates = Candidates({"look": looks}, allowed, np.arange(len(looks), dtype=np.uint64))
        liked, unliked = ([{"look": looks[row]} for row in rows] for rows in (like, unlike))
        return rank_similar(candidates, "look", liked, unliked, MARKED + SHOWN).rows

    relevant = themes == themes[query]
    first = ranked([query], [])
    marked = first[:MARKED]
    second = ranked([query, *marked[relevant[marked]]], [*marked[~relevant[marked]]])
    return [relevant[rows].mean() for rows in (first[:SHOWN], first[MARKED:], second[:SHOWN])]


def main(data: Path) -> None:
    random = np.random.default_rng(0)
    previews, theme_list = fitting_previews(data, random)
    themes, moments = np.array(theme_list), moments_of(previews, random)
    folds = np.unique(themes, return_inverse=True)[1] % FOLDS
    figures: dict[str, list[list[float]]] = {"corel": [], "scenes": []}
    for fold in range(FOLDS):
        seen = folds != fold
        projection = fit_projection(Moments(*(each[seen] for each in moments)), themes[seen])
        for name, rows in figures.items():
            in_set = np.char.startswith(themes, name)
            looks = look.project(moments.plain[in_set], projection)
            rows += [
                precisions(looks, themes[in_set], int(i)) for i in np.flatnonzero(~seen[in_set])
            ]
    for name, rows in figures.items():
        first, before, after = np.mean(rows, axis=0)
        print(f"{name}: precision@{SHOWN} {first:.3f}; feedback {before:.3f} -> {after:.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
