"""Ranks pictures by their likeness to examples, in subject alone or in subject and look."""

from collections.abc import Sequence

import numpy as np

from huemap_core.arrays import Floats, Mask, Rows
from huemap_core.features import Columns, Vectors
from huemap_core.retrieval.candidates import Candidates, Ranking, best_allowed
from huemap_core.retrieval.feedback import copies_first, example_weights, relevance_by_neighbours
from huemap_core.retrieval.similar import POOL, rank_similar
from huemap_core.subject.ranking.blends import BY_SUBJECT, LOOK, WITH_LOOK, Blend, unit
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

    columns = {name: candidates.columns[name][pool] for name in blend.weights}
    masks = candidates.allowed[pool], known[pool]
    to_examples = np.array([blend.likenesses(columns, *masks, each) for each in examples])
    # A negated likeness serves as a distance.
    leads, trails, head = copies_first(
        -likenesses[:POOL], -to_examples.T, len(liked), lambda negated: blend.scores(-negated)
    )
    places = _places_by_neighbours(blend, columns, known[pool], stacked, len(liked))
    keys = candidates.hash_prefix[pool], np.where(leads, head, places), trails, ~leads
    rows[:POOL] = pool[np.lexsort(keys)]
    likenesses[:POOL] = -np.sort(head)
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
