"""Ranks pictures by their likeness to examples, in subject alone or in subject and look."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from huemap_core.retrieval import Candidates, Ranking, Vectors, rank_similar
from huemap_core.retrieval.feedback import example_weights, relevance_by_neighbours
from huemap_core.retrieval.similar import POOL, RARITIES, SAME_PICTURE
from huemap_core.subject.ranking.scans import Floats, Mask, Rows, best_rows, scan_products
from huemap_core.subject.vectors import SUBJECT

LOOK = "look"
TARGET_LENGTH = 4096  # fine enough, and no product with a row overflows
IDENTICAL = 1 - 1e-5  # a likeness that differs from 1 by rounding alone

# A look's cosine -> the subject's cosine that is to be expected with it.
SUBJECT_BY_LOOK = {-1.0: -0.1, 0.0: 0.0, 0.5: 0.3, 0.8: 0.6, 1.0: 1.0}


@dataclass(frozen=True)
class Blend:
    """A way to be alike: a weighted mean of features' cosines."""

    weights: Mapping[str, float]
    knots: tuple[float, ...]
    """The likenesses that are as rare as `RARITIES` says."""

    def scores(self, likenesses: Floats) -> Floats:
        return np.interp(likenesses, [-1, *self.knots, IDENTICAL], [0, *RARITIES, 1]).astype("f4")

    def joined(self, columns: Vectors) -> Floats:
        """(n, all widths) vectors whose products are their likenesses."""
        parts = [weight**0.5 * _unit(columns[name]) for name, weight in self.weights.items()]
        return np.hstack(parts)


BY_SUBJECT = Blend({SUBJECT: 1.0}, (0, 0.2, 0.5, 0.7, 0.8, 0.9))
WITH_LOOK = Blend({SUBJECT: 0.7, LOOK: 0.3}, (0, 0.2, 0.5, 0.7, 0.8, 0.9))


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
    """The best matches by subject and look. A row with no subject yet has it guessed from its look.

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
    chosen = liked + _distinct(blend, unlike)
    examples = {name: np.array([each[name] for each in chosen]) for name in blend.weights}
    joined = blend.joined(examples)
    shares = example_weights(joined @ joined.T, len(liked))
    targets = {name: _unit(shares @ _unit(column)) for name, column in examples.items()}
    likenesses = _likenesses(blend, candidates, known, targets)
    rows = best_rows(candidates, likenesses, max(limit, POOL))
    likenesses, pool = likenesses[rows], rows[:POOL]
    if len(pool):
        to_examples = np.stack(
            [_likenesses(blend, _only(candidates, pool), known[pool], each) for each in chosen], 1
        )
        to_nearest = to_examples.max(1)
        is_copy = blend.scores(to_nearest) >= SAME_PICTURE
        leads = is_copy & (to_examples.argmax(1) < len(liked))
        head = np.where(leads, np.maximum(to_nearest, likenesses[:POOL]), likenesses[:POOL])
        places = _places_by_neighbours(blend, candidates, pool, known[pool], joined, len(liked))
        rows[:POOL] = pool[np.lexsort((np.where(leads, -head, places), is_copy & ~leads, ~leads))]
        likenesses[:POOL] = np.sort(head)[::-1]
    return Ranking(rows[:limit], blend.scores(likenesses[:limit]))


def _likenesses(blend: Blend, candidates: Candidates, known: Mask, target: Vectors) -> Floats:
    """(rows,) Σ weight × cosine, where only the `known` rows have a subject."""
    subject = _cosines(candidates, SUBJECT, target, known)
    if LOOK not in blend.weights:
        return subject
    look = _cosines(candidates, LOOK, target, candidates.allowed)
    guessed = candidates.allowed & ~known
    subject[guessed] = np.interp(
        look[guessed], list(SUBJECT_BY_LOOK), list(SUBJECT_BY_LOOK.values())
    )
    return blend.weights[SUBJECT] * subject + blend.weights[LOOK] * look


def _cosines(candidates: Candidates, name: str, target: Vectors, wanted: Mask) -> Floats:
    whole = np.rint(TARGET_LENGTH * _unit(target[name])).astype(np.int16)
    products, squares = scan_products(candidates.columns[name], whole, wanted)
    lengths = np.sqrt(squares) * np.float32(np.linalg.norm(whole))
    return np.asarray(products / np.maximum(lengths, 1), np.float32)


def _places_by_neighbours(
    blend: Blend, candidates: Candidates, pool: Rows, known: Mask, examples: Floats, liked: int
) -> Rows:
    """(pool,) each row's new place. Those with a subject swap places; the others keep theirs."""
    places, movable = np.arange(len(pool)), np.flatnonzero(known)
    vectors = blend.joined({name: candidates.columns[name][pool[known]] for name in blend.weights})
    relevance = relevance_by_neighbours(vectors, examples, liked)
    places[movable[np.argsort(-relevance, kind="stable")]] = movable
    return places


def _only(candidates: Candidates, rows: Rows) -> Candidates:
    columns = {name: column[rows] for name, column in candidates.columns.items() if name in _USED}
    return Candidates(columns, candidates.allowed[rows], candidates.ties[rows])


_USED = (SUBJECT, LOOK)


def _distinct(blend: Blend, pictures: Sequence[Vectors]) -> list[Vectors]:
    """The pictures, whatever their order and however often each was given."""
    by_bytes = {b"".join(each[name].tobytes() for name in blend.weights): each for each in pictures}
    return [by_bytes[key] for key in sorted(by_bytes)]


def _unit(vectors: np.ndarray) -> Floats:
    floats = vectors.astype(np.float32)
    lengths = np.linalg.norm(floats, axis=-1, keepdims=True)
    return np.asarray(floats / np.maximum(lengths, 1e-9), np.float32)
