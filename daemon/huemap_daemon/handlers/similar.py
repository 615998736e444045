"""Search by example, in each of the ways that pictures can be alike."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from huemap_core.features import Vectors
from huemap_core.retrieval import SIMILARITIES, Candidates, Ranking, rank_similar
from huemap_core.retrieval.refractory import REQUESTS, KeywordSets, rank_refractory
from huemap_core.subject.ranking import rank_blended, rank_subject
from huemap_daemon import subject
from huemap_daemon.catalog import keywords
from huemap_daemon.handlers import examples
from huemap_daemon.handlers.examples import Example
from huemap_daemon.handlers.selection import Selection, require_folders
from huemap_daemon.index import Snapshot
from huemap_daemon.layouts import FEATURE_STAGES, FIRST_STAGE, REGIONS, SUBJECT, WORKING_STAGES
from huemap_daemon.services import Services
from huemap_protocol import HuemapError, Matches, limits, requests

_InFeatures = tuple[Candidates, list[Vectors], list[Vectors]]


class _Question(NamedTuple):
    services: Services
    request: requests.Similar
    selection: Selection
    like: list[Example]
    unlike: list[Example]
    # By stage, since it may be ranked twice, and an outside example costs a worker's time.
    features: dict[str, _InFeatures]

    def in_features_of(self, stage: str) -> _InFeatures:
        if stage not in self.features:
            self.features[stage] = self._find_features(stage)
        return self.features[stage]

    def _find_features(self, stage: str) -> _InFeatures:
        snapshot = self.selection.snapshot
        table = examples.table_for(self.like + self.unlike, snapshot, stage)
        like, unlike = (
            [examples.vectors_of(self.services, example, snapshot, table) for example in side]
            for side in (self.like, self.unlike)
        )
        return self.selection.candidates(table), like, unlike


class _Way(NamedTuple):
    # The last stage that it needs.
    stage: str
    rank: Callable[[_Question, int], Ranking]


def _by_nearness(by: str, question: _Question, depth: int) -> Ranking:
    candidates, like, unlike = question.in_features_of(FIRST_STAGE)
    return rank_similar(candidates, by, like, unlike, depth)


def _by_refractory_map(by: str, question: _Question, depth: int) -> Ranking:
    candidates, like, unlike = question.in_features_of(REGIONS)
    services, snapshot = question.services, question.selection.snapshot
    with services.library.read() as db:
        photos = [example.photo.id for example in question.like if example.photo]
        asked = [keyword for keyword, _ in keywords.counts(db, photos)]
    words = None
    if asked:
        words = snapshot.remember("keywords", partial(_keyword_sets, services, snapshot))
    asking = words.asking(asked) if words else None
    return rank_refractory(candidates, by, like, unlike, asking, depth, question.request.strict)


def _keyword_sets(services: Services, snapshot: Snapshot) -> KeywordSets:
    with services.library.read() as db:
        numbers, texts = keywords.of_pictures(db)
    rows, ids = snapshot.rows_with_values(numbers)
    return KeywordSets.of(rows, ids, texts)


def _by_subject(question: _Question, depth: int) -> Ranking:
    return rank_subject(*question.in_features_of(SUBJECT), depth)


def _blended(question: _Question, depth: int) -> Ranking:
    looks, *sides = question.in_features_of(FIRST_STAGE)
    subjects, *subject_sides = question.in_features_of(SUBJECT)
    like, unlike = (
        [{**look, **meaning} for look, meaning in zip(*side, strict=True)]
        for side in zip(sides, subject_sides, strict=True)
    )
    both = replace(looks, columns={**looks.columns, **subjects.columns})
    return rank_blended(both, subjects.allowed, like, unlike, depth)


_WAYS = {
    **{by: _Way(FIRST_STAGE, partial(_by_nearness, by)) for by in SIMILARITIES},
    **{by: _Way(REGIONS, partial(_by_refractory_map, by)) for by in REQUESTS},
    "subject": _Way(SUBJECT, _by_subject),
}


def similar(services: Services, request: requests.Similar) -> Matches:
    limits.check(request.offset + request.limit, limits.RESULTS, "results")
    way = _way_of(request)
    limits.check(len(request.like) + len(request.unlike), limits.EXAMPLES, "examples")
    like, unlike = (
        [examples.resolve(services, reference) for reference in dict.fromkeys(references)]
        for references in (request.like, request.unlike)
    )
    require_folders(services)
    selection = Selection(services, request.scope)
    selection.leave_out(like, unlike)
    question = _Question(services, request, selection, like, unlike, {})
    return selection.answer(partial(way.rank, question), request, way.stage)


def _way_of(request: requests.Similar) -> _Way:
    by = (request.by or "look").replace("color", "colour")
    if by not in _WAYS:
        raise HuemapError("bad-request", f"cannot compare by {by!r}, only by {', '.join(_WAYS)}")
    if request.strict and by not in REQUESTS:
        raise HuemapError("bad-request", f"only a search by {' or '.join(REQUESTS)} can be strict")
    if by == "subject" and SUBJECT not in FEATURE_STAGES:
        raise HuemapError("not-found", subject.why_unusable() or "")
    return _Way(SUBJECT, _blended) if not request.by and SUBJECT in WORKING_STAGES else _WAYS[by]
