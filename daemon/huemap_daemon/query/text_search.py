"""Search by text: colours, the words and dates of photos and, with the optional model, subjects."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from huemap_core.arrays import Mask
from huemap_core.retrieval.candidates import Ranking
from huemap_core.retrieval.colour_search import ColourSearch
from huemap_core.retrieval.colour_text import ColourError
from huemap_core.retrieval.newest import newest_pictures
from huemap_core.subject.ranking import CONFIDENT, rank_text
from huemap_daemon.query import advice, terms
from huemap_daemon.query.combining import chained, interleaved
from huemap_daemon.query.interpretations import Interpretation, Interpreter
from huemap_daemon.query.results import RankedList
from huemap_daemon.query.search_text import parse_search
from huemap_daemon.query.view import LibraryView, ViewFactory
from huemap_daemon.storage.catalog.words import Field
from huemap_daemon.storage.record_schema import FIRST_STAGE
from huemap_daemon.subject.model import SUBJECT, SubjectModel
from huemap_protocol import HuemapError, limits, requests


@dataclass(frozen=True)
class TextSearch:
    """This search ranks once for each way to take a text, and combines those lists."""

    views: ViewFactory
    model: SubjectModel

    def rank(self, request: requests.Search) -> RankedList:
        limits.check(len(request.text), limits.TEXT_CHARACTERS, "characters of text")
        view = self.views.open(request.scope)
        if not request.text.strip():
            return _newest(view)
        try:
            return self._rank_text(request, view)
        except ColourError as error:
            raise HuemapError("unknown-words", str(error)) from None

    def _rank_text(self, request: requests.Search, view: LibraryView) -> RankedList:
        field = Field.ANY if request.names else Field.LABELS
        exists = cache(partial(terms.exists, view))
        texts = [Interpreter(words, exists, field) for words in parse_search(request.text)]
        wants_model = self.model.enabled and request.guesses != "none"
        model_problem = self.model.problem() if wants_model else None
        certain, guesses, unknown = [], [], []
        for text in texts:
            found = text.without_model()
            guessed = text.with_model() if wants_model and not model_problem else []
            if not found and not guessed:
                advice.check_colours(text.words)
                unknown += text.unknown_words()
            certain += found
            # The model always has a best guess, and whoever asks for a colour wants none.
            least = CONFIDENT if request.guesses == "sure" or text.is_all_colours else 0.0
            guesses += [(each, least, text.is_all_colours) for each in guessed]
        if not certain and not guesses:
            if model_problem and any(text.with_model() for text in texts):
                raise HuemapError("unknown-words", model_problem)
            offer_model = not self.model.enabled
            raise advice.unknown_words_error(request.text, unknown, view, field, offer_model)

        # A colour lists much of the library, so its subject ("forest") cannot wait for the end.
        first, then = [_rank_certain(view, certain)] if certain else [], list[RankedList]()
        for each, least, is_colour in guesses:
            (first if is_colour else then).append(self._rank_subject(view, each, least))
        ranked = chained([interleaved(lists) for lists in (first, then) if lists])

        colours = [t.colour_text for t in texts if t.colour_text and request.names]
        quoted = advice.colours_in_names(colours, view)
        notices = [view.notice, advice.nothing_found(unknown, view) if unknown else None]
        if quoted:
            notices.append(
                f"a name or a caption has {' or '.join(quoted)} too; "
                "to find those photos, search for it with the double quotes"
            )
        asked = [each for each in certain + [each for each, *_ in guesses] if each.terms]
        return replace(
            ranked,
            view=replace(view, notice="; ".join(filter(None, notices)) or None),
            preferred=_photos_of_any(view, asked) if asked else None,
            suggestions=quoted,
        )

    def _rank_subject(self, view: LibraryView, text: Interpretation, least: float) -> RankedList:
        tables = view.snapshot.serving(SUBJECT), view.snapshot.serving()
        candidates = _narrowed(view, text).candidates(*tables)
        subject = text.subject or ""

        def best(limit: int) -> Ranking:
            embed = partial(self.model.embed_text, subject)
            meaning = view.snapshot.cached(("meaning", subject), embed)
            rows, scores = rank_text(candidates, meaning, limit, text.colours)
            return Ranking(rows[scores >= least], scores[scores >= least])

        count = None if least else partial(np.count_nonzero, candidates.allowed)
        return RankedList(view, SUBJECT, best, count)


def _rank_certain(view: LibraryView, texts: Sequence[Interpretation]) -> RankedList:
    """Mix a list for each set of colours with one, newest first, for all that name none."""
    lists, searches, named = [], [], None
    for colours in dict.fromkeys(text.colours for text in texts):
        alike = [text for text in texts if text.colours == colours]
        has_terms = all(text.terms for text in alike)
        narrowed = view.narrowed(_photos_of_any(view, alike)) if has_terms else view
        if colours is None:
            lists.append(_newest(narrowed))
            named = narrowed.allowed
            continue
        search = ColourSearch(narrowed.candidates(view.snapshot.serving()), colours)
        count = partial(search.count, limits.RESULTS)
        lists.append(RankedList(view, FIRST_STAGE, search.best, count))
        searches.append(search)
    if named is None or len(searches) != 1:
        return interleaved(lists)
    return replace(interleaved(lists), count=partial(_count_both, named, *searches))


def _count_both(named: Mask, search: ColourSearch) -> int:
    """Count a word that is both a name and a colour, as Amber is, without ranking its matches."""
    count = int(np.count_nonzero(named))
    return count + (search.count(limits.RESULTS - count, named) if count < limits.RESULTS else 0)


def _newest(view: LibraryView) -> RankedList:
    def best(limit: int) -> Ranking:
        snapshot = view.snapshot
        rows = newest_pictures(view.shown_photos(), snapshot.photos, snapshot.hash_prefix, limit)
        return Ranking(rows, np.ones(len(rows), np.float32))

    return RankedList(view, FIRST_STAGE, best, partial(np.count_nonzero, view.allowed))


def _narrowed(view: LibraryView, text: Interpretation) -> LibraryView:
    return view.narrowed(terms.photos_with(view, text.terms)) if text.terms else view


def _photos_of_any(view: LibraryView, texts: Sequence[Interpretation]) -> Mask:
    first, *others = (terms.photos_with(view, text.terms) for text in texts)
    for other in others:
        first = first | other
    return first
