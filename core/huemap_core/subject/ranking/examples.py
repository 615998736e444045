"""Ranks pictures by their likeness to examples, in subject alone or in subject and look."""

from collections.abc import Sequence

import numpy as np

from huemap_core.features import Columns, Vectors
from huemap_core.retrieval import Candidates, Ranking, best_allowed, rank_similar
from huemap_core.retrieval.candidates import Rows
from huemap_core.retrieval.feedback import example_weights, relevance_by_neighbours
from huemap_core.retrieval.similar import POOL, SAME_PICTURE
from huemap_core.subject.ranking.blends import BY_SUBJECT, LOOK, WITH_LOOK, Blend, unit
from huemap_core.subject.ranking.scans import Floats, Mask
from huemap_core.subject.vectors import SUBJECT


def rank_subject(
    candidates: Candidates, like: Sequence[Vectors], unlike: Sequence[Vectors], limit: int
) -> Ranking:
    """The best matches by subject, which the examples and all allowed rows must have."""
    return _rank(BY_SUBJECT, candidates, candidates.allowed, like, unlike, limit)


def rank_blended(
    candidates: Candidates,
    has_subject: Mask,
    like: Sequence[Vectors],
    unlike: Sequence[Vectors],
    limit: int,
) -> Ranking:
    """The best matches by subject and look. A row with no subject yet goes by its look.

    While an example lacks a subject, or every allowed row does, this is the ranking by look.
    """
    known = candidates.allowed & has_subject
    if not known.any() or any(SUBJECT not in each for each in (*like, *unlike)):
        return rank_similar(candidates, LOOK, like, unlike, limit)
    return _rank(WITH_LOOK, candidates, known, like, unlike, limit)


def _rank(
    blend: Blend,
    candidates: Candidates,
    known: Mask,
    like: Sequence[Vectors],
    unlike: Sequence[Vectors],
    limit: int,
) -> Ranking:
    """One scan for a mixture of the examples; the first `POOL` then change places, not scores."""
    if not like:
        raise ValueError("a search for similar photos needs at least one example")
    liked = _distinct(blend, like)
    examples = liked + _distinct(blend, unlike)
    stacked = {name: np.array([each[name] for each in examples]) for name in blend.weights}
    joined = blend.joined(stacked)
    shares = example_weights(joined @ joined.T, len(liked))
    mixture = {name: shares @ unit(column) for name, column in stacked.items()}
    likenesses = blend.likenesses(candidates.columns, candidates.allowed, known, mixture)
    rows = best_allowed(candidates, likenesses, max(limit, POOL))
    likenesses, pool = likenesses[rows], rows[:POOL]

    # Copies of a liked example lead, and copies of a counter-example trail.
    columns = {name: candidates.columns[name][pool] for name in blend.weights}
    masks = candidates.allowed[pool], known[pool]
    to_examples = np.array([blend.likenesses(columns, *masks, each) for each in examples])
    to_nearest = to_examples.max(0)
    is_copy = blend.scores(to_nearest) >= SAME_PICTURE
    leads = is_copy & (to_examples.argmax(0) < len(liked))
    head = np.where(leads, np.maximum(to_nearest, likenesses[:POOL]), likenesses[:POOL])
    places = _places_by_neighbours(blend, columns, known[pool], stacked, len(liked))
    keys = candidates.ties[pool], np.where(leads, -head, places), is_copy & ~leads, ~leads
    rows[:POOL] = pool[np.lexsort(keys)]
    likenesses[:POOL] = np.sort(head)[::-1]
    return Ranking(rows[:limit], blend.scores(likenesses[:limit]))


def _places_by_neighbours(
    blend: Blend, pool: Columns, known: Mask, examples: Columns, liked: int
) -> Rows:
    """(pool,) each row's new place. Rows with a subject swap places, and so do those without."""
    places = np.arange(len(known))
    if known.any():
        relevance = relevance_by_neighbours(
            blend.joined(pool)[known], blend.joined(examples), liked
        )
        _swap(places, known, relevance)
    if not known.all():
        relevance = relevance_by_neighbours(unit(pool[LOOK]), unit(examples[LOOK]), liked)
        _swap(places, ~known, relevance[~known])
    return places


def _swap(places: Rows, group: Mask, relevance: Floats) -> None:
    members = np.flatnonzero(group)
    places[members[np.argsort(-relevance, kind="stable")]] = members


def _distinct(blend: Blend, pictures: Sequence[Vectors]) -> list[Vectors]:
    """The pictures, whatever their order and however often each was given."""
    by_bytes = {b"".join(each[name].tobytes() for name in blend.weights): each for each in pictures}
    return [by_bytes[key] for key in sorted(by_bytes)]
