"""Search by text: colours, keywords and, with the optional model, any words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from huemap_core.arrays import Floats, Mask
from huemap_core.retrieval.candidates import Ranking, best_allowed
from huemap_core.retrieval.colour_search import ColourSearch
from huemap_core.subject.ranking import CONFIDENT, rank_text
from huemap_daemon.query.results import RankedList
from huemap_daemon.query.search_text import Interpretation, SearchText
from huemap_daemon.query.view import LibraryView, ViewFactory
from huemap_daemon.storage.catalog import keywords
from huemap_daemon.storage.record_schema import FIRST_STAGE
from huemap_daemon.subject.model import SUBJECT, SubjectModel
from huemap_protocol import HuemapError, limits, requests

_NO_DATE = np.iinfo(np.int64).min


@dataclass(frozen=True)
class TextSearch:
    """This search ranks once for each way to read a text, and takes from those lists in turn."""

    views: ViewFactory
    model: SubjectModel

    def rank(self, request: requests.Search) -> RankedList:
        plain, by_model = self._interpret(request)
        view = self.views.open(request.scope)
        lists = [_rank_plainly(view, each) for each in plain]
        if by_model:
            meaning = self.model.embed_text(by_model[0].subject or "")
            # The model always has a best guess, which must not dilute what is known for certain.
            least = CONFIDENT if plain or request.guesses == "sure" else 0.0
            lists += [_rank_by_model(view, each, meaning, least) for each in by_model]
        terms = {term for each in plain + by_model for term in each.terms}
        return replace(lists[0] if len(lists) == 1 else _interleaved(lists), terms=terms)

    def _interpret(
        self, request: requests.Search
    ) -> tuple[list[Interpretation], list[Interpretation]]:
        limits.check(len(request.text), limits.TEXT_CHARACTERS, "characters of text")
        with self.views.library.read() as db:
            text = SearchText(db, request.text)
            plain, by_model = text.as_colours_and_keywords(), []
            if self.model.enabled and request.guesses != "none":
                by_model = text.as_subject()
            if by_model and (problem := self.model.problem()):
                if not plain:
                    raise HuemapError("unknown-words", problem)
                by_model = []
            if not plain and not by_model:
                raise text.error(db)
        return plain, by_model


def _rank_plainly(view: LibraryView, text: Interpretation) -> RankedList:
    candidates = view.candidates(view.snapshot.serving(), among=_tagged(view, text))
    if text.colours is not None:
        search = ColourSearch(candidates, text.colours)
        return RankedList(view, FIRST_STAGE, search.best, partial(search.count, limits.RESULTS))

    def newest(limit: int) -> Ranking:
        rows = best_allowed(candidates, _dates(view, text.terms[0]), limit)
        return Ranking(rows, np.ones(len(rows), np.float32))

    return RankedList(view, FIRST_STAGE, newest, partial(np.count_nonzero, candidates.allowed))


def _rank_by_model(
    view: LibraryView, text: Interpretation, meaning: Floats, least: float
) -> RankedList:
    tables = view.snapshot.serving(SUBJECT), view.snapshot.serving()
    candidates = view.candidates(*tables, among=_tagged(view, text))

    def best(limit: int) -> Ranking:
        rows, scores = rank_text(candidates, meaning, limit, text.colours)
        return Ranking(rows[scores >= least], scores[scores >= least])

    count = None if least else partial(np.count_nonzero, candidates.allowed)
    return RankedList(view, SUBJECT, best, count)


def _tagged(view: LibraryView, text: Interpretation) -> Mask | None:
    masks = [_dates(view, term) != _NO_DATE for term in text.terms]
    return np.logical_and.reduce(masks) if masks else None


def _dates(view: LibraryView, term: str) -> NDArray[np.int64]:
    """Return for each row the latest date of a photo that the term finds."""

    def read() -> NDArray[np.int64]:
        with view.library.read() as db:
            rows, found = view.snapshot.rows_with_values(keywords.pictures_with(db, term))
        dates = np.full(len(view.snapshot.ids), _NO_DATE)
        np.maximum.at(dates, rows, found)
        return dates

    return view.snapshot.cached(("term", term), read)


def _interleaved(lists: Sequence[RankedList]) -> RankedList:
    """Take from each list in turn, so that none crowds out another."""

    def best(limit: int) -> Ranking:
        rankings = [each.best(limit) for each in lists]
        places = np.concatenate([np.arange(len(ranking.rows)) for ranking in rankings])
        turns = np.argsort(places, kind="stable")
        rows, scores = (np.concatenate(part)[turns] for part in zip(*rankings, strict=True))
        firsts = np.sort(np.unique(rows, return_index=True)[1])[:limit]
        return Ranking(rows[firsts], np.minimum.accumulate(scores[firsts]))

    def count() -> int:
        # The lists may overlap, so only one that is full by itself spares the ranking.
        is_full = any(each.count and int(each.count()) >= limits.RESULTS for each in lists)
        return limits.RESULTS if is_full else len(best(limits.RESULTS).rows)

    return RankedList(lists[-1].view, lists[-1].stage, best, count)
