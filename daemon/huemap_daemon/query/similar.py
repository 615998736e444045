"""Search by example."""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from huemap_core.retrieval.refractory import KeywordSets, QueryKeywords
from huemap_daemon.query.examples import Example, ExampleReader
from huemap_daemon.query.rankers import DEFAULT_RANKERS, RANKERS, Ranker, RankerInput
from huemap_daemon.query.results import RankedList
from huemap_daemon.query.view import LibraryView, ViewFactory
from huemap_daemon.storage.catalog import keywords
from huemap_protocol import HuemapError, limits, requests


@dataclass(frozen=True)
class SimilarSearch:
    """This search hands the examples, and what the filters leave, to one of the rankers."""

    views: ViewFactory
    examples: ExampleReader

    def rank(self, request: requests.Similar) -> RankedList:
        ranker = self._ranker_for(request)
        limits.check(len(request.like) + len(request.unlike), limits.EXAMPLES, "examples")
        like, unlike = (
            [self.examples.resolve(reference) for reference in dict.fromkeys(references)]
            for references in (request.like, request.unlike)
        )
        view = self.views.open(request.scope).without(like, unlike)
        tables = [
            self.examples.table_for(like + unlike, view.snapshot, stage, ranker.new_feature)
            for stage in ranker.stages
        ]
        given = RankerInput(
            view.candidates(*tables),
            tables[-1].present,
            [self.examples.vectors_of(example, view.snapshot, *tables) for example in like],
            [self.examples.vectors_of(example, view.snapshot, *tables) for example in unlike],
            cache(partial(_keywords_of, view, like)),
            request.strict,
            [example.preview for example in like],
            [example.preview for example in unlike],
        )
        count = None if request.strict else partial(np.count_nonzero, given.candidates.allowed)
        return RankedList(view, ranker.stages[-1], partial(ranker.rank, given), count)

    def unavailable_reason(self, ranker: Ranker) -> str | None:
        """Say why the features that a ranker reads cannot be computed, if they cannot."""
        reasons = (self.examples.stage(name).unavailable_reason for name in ranker.stages)
        return next(filter(None, reasons), None)

    def _ranker_for(self, request: requests.Similar) -> Ranker:
        if not request.by:
            ranker = next(each for each in DEFAULT_RANKERS if not self.unavailable_reason(each))
        elif found := RANKERS.get(request.by.replace("color", "colour")):
            ranker = found
        else:
            names = ", ".join(RANKERS)
            raise HuemapError("bad-request", f"cannot compare by {request.by!r}, only by {names}")
        if request.strict and not ranker.can_be_strict:
            names = " or ".join(name for name, each in RANKERS.items() if each.can_be_strict)
            raise HuemapError("bad-request", f"only a search by {names} can be strict")
        # Features that cannot be computed any more still serve for as long as they are stored.
        if not self.views.library.snapshot.tables.keys() >= set(ranker.stages):
            raise HuemapError("not-found", self.unavailable_reason(ranker) or "")
        return ranker


def _keywords_of(view: LibraryView, like: list[Example]) -> QueryKeywords | None:
    with view.library.read() as db:
        photos = [example.photo.id for example in like if example.photo]
        asked = [keyword for keyword, _ in keywords.counts(db, photos)]
    if not asked:
        return None
    return view.snapshot.cached("keywords", partial(_keyword_sets, view)).asking(asked)


def _keyword_sets(view: LibraryView) -> KeywordSets:
    with view.library.read() as db:
        numbers, texts = keywords.of_pictures(db)
    return KeywordSets.of(*view.snapshot.rows_with_values(numbers), texts)
