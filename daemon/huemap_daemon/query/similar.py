"""Search by example."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from huemap_core.retrieval.candidates import Candidates, Ranking, blended
from huemap_core.retrieval.refractory import KeywordSets, QueryKeywords
from huemap_daemon.query.examples import Example, ExampleReader
from huemap_daemon.query.rankers import DEFAULT_RANKERS, RANKERS, Ranker, RankerInput
from huemap_daemon.query.results import RankedList
from huemap_daemon.query.view import LibraryView, ViewFactory
from huemap_daemon.storage.catalog import keywords
from huemap_daemon.storage.index import Table
from huemap_protocol import HuemapError, limits, requests


@dataclass(frozen=True)
class SimilarSearch:
    """This search hands the examples, and what the filters leave, to the rankers."""

    views: ViewFactory
    examples: ExampleReader

    def rank(self, request: requests.Similar) -> RankedList:
        rankers = self._rankers_for(request)
        limits.check(len(request.like) + len(request.unlike), limits.EXAMPLES, "examples")
        like, unlike = (
            [self.examples.resolve(reference) for reference in dict.fromkeys(references)]
            for references in (request.like, request.unlike)
        )
        view = self.views.open(request.scope).without(like, unlike)
        inputs = [
            (ranker, self._input(view, tables, candidates, like, unlike, request.strict))
            for ranker, tables, candidates in self._divide(view, rankers, like + unlike)
        ]

        def best(limit: int) -> Ranking:
            return blended([ranker.rank(given, limit) for ranker, given in inputs], limit)

        def count() -> int:
            return sum(int(np.count_nonzero(given.candidates.allowed)) for _, given in inputs)

        return RankedList(view, rankers[0].stages[-1], best, None if request.strict else count)

    def unavailable_reason(self, ranker: Ranker) -> str | None:
        """Say why the features that a ranker reads cannot be computed, if they cannot."""
        reasons = (self.examples.stage(name).unavailable_reason for name in ranker.stages)
        return next(filter(None, reasons), None)

    def _rankers_for(self, request: requests.Similar) -> list[Ranker]:
        if not request.by:
            rankers = [each for each in DEFAULT_RANKERS if not self.unavailable_reason(each)]
        elif found := RANKERS.get(request.by.replace("color", "colour")):
            rankers = [found]
        else:
            names = ", ".join(RANKERS)
            raise HuemapError("bad-request", f"cannot compare by {request.by!r}, only by {names}")
        if request.strict and not rankers[0].can_be_strict:
            names = " or ".join(name for name, each in RANKERS.items() if each.can_be_strict)
            raise HuemapError("bad-request", f"only a search by {names} can be strict")
        # Features that cannot be computed any more still serve for as long as they are stored.
        if not self.views.library.snapshot.tables.keys() >= set(rankers[0].stages):
            raise HuemapError("not-found", self.unavailable_reason(rankers[0]) or "")
        return rankers

    def _divide(
        self, view: LibraryView, rankers: list[Ranker], examples: list[Example]
    ) -> Iterator[tuple[Ranker, list[Table], Candidates]]:
        """Give each picture to the first ranker whose features it has. Yield one at least."""
        table_for = partial(self.examples.table_for, examples, view.snapshot)
        left = view.allowed
        for ranker in rankers:
            *earlier, last = ranker.stages
            tables = [*map(table_for, earlier), table_for(last, ranker.new_feature)]
            candidates = view.candidates(*tables, among=left)
            if ranker is rankers[-1] or candidates.allowed.any():
                yield ranker, tables, candidates
                # The very same mask comes back if the tables cover the whole library.
                if candidates.allowed is left:
                    return
            left = left & ~candidates.allowed

    def _input(
        self,
        view: LibraryView,
        tables: list[Table],
        candidates: Candidates,
        like: list[Example],
        unlike: list[Example],
        strict: bool,
    ) -> RankerInput:
        return RankerInput(
            candidates,
            [self.examples.vectors_of(example, view.snapshot, *tables) for example in like],
            [self.examples.vectors_of(example, view.snapshot, *tables) for example in unlike],
            cache(partial(_keywords_of, view, like)),
            strict,
            [example.preview for example in like],
            [example.preview for example in unlike],
        )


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
