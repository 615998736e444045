"""From ranked rows to matches: one page of them, and which of a picture's photos is shown."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import SupportsInt

import numpy as np
from numpy.typing import ArrayLike, NDArray

from huemap_core.arrays import Mask, Rows
from huemap_core.retrieval.candidates import Ranking
from huemap_core.retrieval.refractory import vary
from huemap_daemon.copies.preference import in_order_of_preference
from huemap_daemon.query import references
from huemap_daemon.query.view import LibraryView
from huemap_daemon.storage.catalog import photos
from huemap_daemon.storage.catalog.photos import Photo
from huemap_daemon.storage.library import Library
from huemap_protocol import Match, Matches, limits, requests, uri_of


@dataclass(frozen=True)
class RankedList:
    """A ranked list is a query's answer before it is cut to a page. It ranks when it is asked."""

    view: LibraryView
    # The answer is complete once this stage of indexing is.
    stage: str
    # This function returns the best rows up to a limit. A longer list only adds to a shorter one.
    best: Callable[[int], Ranking]
    # This function counts all the matches. Without it, they are ranked to be counted.
    count: Callable[[], SupportsInt] | None
    # Among the photos of one picture, one that is in this mask is shown.
    preferred: Mask | None = None
    # These texts find what the view's notice speaks of.
    suggestions: Sequence[str] = ()


def page_of(
    ranked: RankedList, request: requests.Similar | requests.Search | requests.Sketch
) -> Matches:
    """Rank as many rows as the requested page needs, and make matches of that page."""
    view, end = ranked.view, request.offset + request.limit
    limits.check_page(end)
    best, count = ranked.best, ranked.count
    if count is None or request.min_score:
        whole = scoring_at_least(best(limits.RESULTS), request.min_score)
        best, count = whole.first, partial(len, whole.rows)
    looks = view.snapshot.serving().columns["look"]
    rows, scores = vary(best, looks, end) if request.varied else best(end)
    total = len(rows) if len(rows) < end else min(int(count()), limits.RESULTS)
    matches = matches_of(view, rows[request.offset :], scores[request.offset :], ranked.preferred)
    return Matches(matches, view.complete(ranked.stage), view.notice, total, [*ranked.suggestions])


def scoring_at_least(ranking: Ranking, least: float) -> Ranking:
    return ranking.first(np.count_nonzero(_rounded(ranking.scores) >= least))


def matches_of(
    view: LibraryView, rows: Rows, scores: ArrayLike, preferred: Mask | None = None
) -> list[Match]:
    """Make a match of each row whose picture is still there."""
    groups = zip(photos_of(view, rows, preferred), _rounded(scores).tolist(), strict=True)
    return [match_of(view.library, group[0], group, score) for group, score in groups if group]


def photos_of(view: LibraryView, rows: Rows, preferred: Mask | None = None) -> list[list[Photo]]:
    """Return for each row the photos of its picture, the one to show first, and then their RAWs."""
    pictures = view.snapshot.ids[rows].tolist()
    by_picture: dict[int, list[Photo]] = {picture: [] for picture in pictures}
    with view.library.read() as db:
        found = {p.id: p for p in photos.showing(db, pictures) if p.id not in view.hidden}
        raws = [raw for raw in photos.raws_of(db, found) if raw.id not in view.hidden]

    def drawbacks(photo: Photo) -> tuple[bool, bool, bool, bool]:
        is_other = preferred is not None and not view.snapshot.has_photo(preferred, photo.id)
        return not view.admits(photo), not photo.online, is_other, photo.raw or photo.is_film

    for photo in found.values():
        by_picture[photo.picture].append(photo)
    for same in by_picture.values():
        if len(same) > 1:
            same[:] = sorted(in_order_of_preference(same), key=drawbacks)
    for raw in raws:
        by_picture[found[raw.partner or 0].picture].append(raw)
    return [by_picture[picture] for picture in pictures]


def match_of(
    library: Library, photo: Photo, companions: Iterable[Photo] = (), score: float = 1.0
) -> Match:
    others = {companion.path for companion in companions} - {photo.path}
    return Match(
        uri=uri_of(photo.path),
        id=references.photo_id(library, photo),
        picture=photo.hash.hex(),
        score=score,
        provisional=photo.provisional,
        offline=not photo.online,
        width=photo.width,
        height=photo.height,
        companion_uris=[uri_of(path) for path in sorted(others)],
        duration=photo.duration,
    )


def _rounded(scores: ArrayLike) -> NDArray[np.float64]:
    return np.asarray(scores, np.float64).round(4)
