"""Compiles or loads the kernels and tables before anyone waits for them, by using each once."""

from pathlib import Path
from typing import Any

import numpy as np

from huemap_core import som
from huemap_core.features import FEATURES, Feature, compute_features
from huemap_core.features.keypoints import KEYPOINT_FEATURES
from huemap_core.features.regions import REGION_FEATURES
from huemap_core.retrieval.candidates import Candidates
from huemap_core.retrieval.colour_search import ColourSearch, palette_of
from huemap_core.retrieval.colour_text import parse_colours
from huemap_core.retrieval.copies import Probe
from huemap_core.retrieval.copies.lookup import build_inverted_file, pick_candidates
from huemap_core.retrieval.masks import pictures_of_photos, shown_photos
from huemap_core.retrieval.prefilter.arrays import Prefilter
from huemap_core.retrieval.refractory import KeywordSets, dynamics, rank_refractory
from huemap_core.retrieval.similar import SIMILARITIES, rank_similar
from huemap_core.retrieval.sketch import Sketch, rank_sketch
from huemap_core.wall import lay_out_wall


def warm_searches(*, prefiltered: bool = False) -> None:
    warm_search_by_example(prefiltered)
    warm_search_by_colour(prefiltered)


def warm_search_by_example(prefiltered: bool = False) -> None:
    library, example = _one_picture(*FEATURES, prefiltered=prefiltered)
    rows = np.zeros(1, np.int32)
    pictures_of_photos(library.allowed, rows, rows, 1)
    shown_photos(library.allowed, rows)
    for by in ("look", "colour"):
        rank_similar(library, SIMILARITIES[by], [example], [], 1)
    palette_of(example)


def warm_search_by_colour(prefiltered: bool = False) -> None:
    library, _ = _one_picture(*FEATURES, prefiltered=prefiltered)
    colours = ColourSearch(library, parse_colours("teal"))
    colours.best(colours.count(1) + 1)


def warm_the_rest() -> None:
    library, example = _one_picture(*FEATURES, *KEYPOINT_FEATURES, *REGION_FEATURES)
    columns, rows = library.columns, library.allowed
    for by in som.MAPS:
        photo_map = som.adapt(som.PhotoMap.empty(by), columns, rows, library.hash_prefix)
        som.summarise(photo_map, 1, rows, library.hash_prefix)
        lay_out_wall(photo_map, columns, np.flatnonzero(rows), 1)
    rank_sketch(library, [Sketch.from_dabs([(0, 0, 1, "#008080")])], [], 1)
    inverted = build_inverted_file(columns, rows)
    pick_candidates(Probe.of_row(columns, 0), inverted, library, np.flatnonzero(rows), 1)
    keywords = KeywordSets.of([0], [0], {0: "word"}).asking(["word"])
    rank_refractory(library, "layout", [example], [], keywords, 1, strict=True)
    _receipt().touch()


def is_compiled() -> bool:
    """Return whether every kernel has been warmed since this was installed."""
    return _receipt().exists() and _receipt().stat().st_mtime > Path(__file__).stat().st_mtime


def _receipt() -> Path:
    """numba's own files do not tell, since it keeps those of kernels that an upgrade left alone."""
    any_kernel: Any = dynamics.fire
    return Path(any_kernel.stats.cache_path, "warmed")


def _one_picture(
    *features: Feature, prefiltered: bool = False
) -> tuple[Candidates, dict[str, Any]]:
    columns = compute_features([np.zeros((16, 16, 3), np.uint8)], features)
    prefilter = Prefilter.of(columns) if prefiltered else None
    library = Candidates(columns, np.ones(1, np.bool_), np.ones(1, np.uint64), prefilter)
    return library, {name: column[0] for name, column in columns.items()}
