"""Search by text: colours, keywords and, with the optional model, any words."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from huemap_core.retrieval import Ranking, best_allowed, rank_colours
from huemap_core.subject.ranking import CONFIDENT, rank_text
from huemap_daemon import subject
from huemap_daemon.catalog import keywords
from huemap_daemon.handlers.examples import in_foreground
from huemap_daemon.handlers.phrases import Phrase, Reading
from huemap_daemon.handlers.selection import Mask, Selection, require_folders
from huemap_daemon.layouts import FIRST_STAGE, SUBJECT
from huemap_daemon.services import Services
from huemap_daemon.workers import tasks
from huemap_protocol import HuemapError, Matches, limits, requests

_NO_DATE = np.iinfo(np.int64).min


def search(services: Services, request: requests.Search) -> Matches:
    limits.check(request.offset + request.limit, limits.RESULTS, "results")
    limits.check(len(request.text), limits.TEXT_CHARACTERS, "characters of text")
    with services.library.read() as db:
        phrase = Phrase(db, request.text)
        plain = phrase.plain_readings()
        by_model = phrase.subject_readings() if subject.MODEL and request.guesses != "none" else []
        if by_model and (problem := subject.why_unusable()):
            if not plain:
                raise HuemapError("unknown-words", problem)
            by_model = []
        if not plain and not by_model:
            raise phrase.misunderstanding(db)
    require_folders(services)
    selection = Selection(services, request.scope)
    selection.showing.terms = {term for reading in plain + by_model for term in reading.terms}
    rankers = [partial(_rank_plainly, services, selection, reading) for reading in plain]
    if by_model:
        meaning = in_foreground(
            services.modellers, tasks.meaning_of, by_model[0].subject or "", "the text"
        )
        # The model always has a best guess, which must not dilute what is known for certain.
        least = CONFIDENT if plain or request.guesses == "sure" else 0.0
        rankers += [
            partial(_rank_by_model, services, selection, r, meaning, least) for r in by_model
        ]
    stage = SUBJECT if by_model else FIRST_STAGE
    return selection.answer(partial(_interleave, rankers), request, stage)


def _rank_by_model(
    services: Services,
    selection: Selection,
    reading: Reading,
    meaning: NDArray[np.float32],
    least: float,
    depth: int,
) -> Ranking:
    table = selection.snapshot.with_subject()
    candidates = selection.candidates(table, _tagged(services, selection, reading))
    rows, scores = rank_text(candidates, meaning, depth, reading.colours)
    return Ranking(rows[scores >= least], scores[scores >= least])


def _rank_plainly(
    services: Services, selection: Selection, reading: Reading, depth: int
) -> Ranking:
    table = selection.snapshot.serving()
    candidates = selection.candidates(table, _tagged(services, selection, reading))
    if reading.colours is not None:
        return rank_colours(candidates, reading.colours, depth)
    newest_first = best_allowed(candidates, _dates(services, selection, reading.terms[0]), depth)
    return Ranking(newest_first, np.ones(len(newest_first), np.float32))


def _tagged(services: Services, selection: Selection, reading: Reading) -> Mask | None:
    masks = [_dates(services, selection, term) != _NO_DATE for term in reading.terms]
    return np.logical_and.reduce(masks) if masks else None


def _dates(services: Services, selection: Selection, term: str) -> NDArray[np.int64]:
    compute = partial(_dates_of_tagged, services, selection, term)
    return selection.snapshot.remember(("term", term), compute)


def _dates_of_tagged(services: Services, selection: Selection, term: str) -> NDArray[np.int64]:
    """For each row, the latest date of a photo that the term finds."""
    with services.library.read() as db:
        rows, found = selection.snapshot.rows_with_values(keywords.pictures_with(db, term))
    dates = np.full(len(selection.snapshot.ids), _NO_DATE)
    np.maximum.at(dates, rows, found)
    return dates


def _interleave(rankers: Sequence[Callable[[int], Ranking]], depth: int) -> Ranking:
    """Take from each in turn, so that none crowds out another."""
    rankings = [rank(depth) for rank in rankers]
    if len(rankings) == 1:
        return rankings[0]
    turns = np.argsort(np.concatenate([np.arange(len(r.rows)) for r in rankings]), kind="stable")
    rows = np.concatenate([ranking.rows for ranking in rankings])[turns]
    scores = np.concatenate([ranking.scores for ranking in rankings])[turns]
    firsts = np.sort(np.unique(rows, return_index=True)[1])[:depth]
    return Ranking(rows[firsts], np.minimum.accumulate(scores[firsts]))
