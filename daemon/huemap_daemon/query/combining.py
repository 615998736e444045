"""Combining ranked lists into one, in which each picture stands once, at its first place."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from huemap_core.retrieval.candidates import Ranking
from huemap_daemon.query.results import RankedList
from huemap_protocol import limits


def interleaved(lists: Sequence[RankedList]) -> RankedList:
    """Take from each list in turn, so that none crowds out another."""

    def best(limit: int) -> Ranking:
        rankings = [each.best(limit) for each in lists]
        places = np.concatenate([np.arange(len(ranking.rows)) for ranking in rankings])
        turns = np.argsort(places, kind="stable")
        rows, scores = _joined(rankings)
        return _without_repeats(Ranking(rows[turns], scores[turns])).first(limit)

    return _combined(lists, best)


def chained(lists: Sequence[RankedList]) -> RankedList:
    """Take from a list only once those before it have run out."""

    def best(limit: int) -> Ranking:
        found = lists[0].best(limit)
        for later in lists[1:]:
            if len(found.rows) < limit:
                found = _without_repeats(_joined([found, later.best(limit)])).first(limit)
        return found

    return _combined(lists, best)


def _combined(lists: Sequence[RankedList], best: Callable[[int], Ranking]) -> RankedList:
    if len(lists) == 1:
        return lists[0]
    return RankedList(lists[-1].view, lists[-1].stage, best, partial(_count, lists, best))


def _count(lists: Sequence[RankedList], best: Callable[[int], Ranking]) -> int:
    """Count the matches. The lists may overlap, so they are ranked unless one is full alone."""
    is_full = any(each.count and int(each.count()) >= limits.RESULTS for each in lists)
    return limits.RESULTS if is_full else len(best(limits.RESULTS).rows)


def _joined(rankings: Sequence[Ranking]) -> Ranking:
    rows, scores = zip(*rankings, strict=True)
    return Ranking(np.concatenate(rows), np.concatenate(scores))


def _without_repeats(ranking: Ranking) -> Ranking:
    firsts = np.sort(np.unique(ranking.rows, return_index=True)[1])
    return Ranking(ranking.rows[firsts], np.minimum.accumulate(ranking.scores[firsts]))
