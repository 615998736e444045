"""Requests for ranked lists: by example, sketch and text, and what there is to filter them by."""

from huemap_daemon.query.facets import facets_of
from huemap_daemon.query.rankers import RANKERS
from huemap_daemon.query.results import page_of
from huemap_daemon.query.similar import SimilarSearch
from huemap_daemon.query.sketch import rank_dabs
from huemap_daemon.query.text_search import TextSearch
from huemap_daemon.query.view import ViewFactory
from huemap_protocol import Matches, replies, requests


def similar(search: SimilarSearch, request: requests.Similar) -> Matches:
    return page_of(search.rank(request), request)


def sketch(views: ViewFactory, request: requests.Sketch) -> Matches:
    return page_of(rank_dabs(views, request), request)


def search(search: TextSearch, request: requests.Search) -> Matches:
    return page_of(search.rank(request), request)


def facets(views: ViewFactory, request: requests.Facets) -> replies.Facets:
    return facets_of(views.open(request.scope))


def rankers(search: SimilarSearch, _: requests.Rankers) -> replies.Rankers:
    return replies.Rankers(
        [
            replies.Ranker(name, r.description, r.can_be_strict, search.unavailable_reason(r))
            for name, r in RANKERS.items()
        ]
    )
