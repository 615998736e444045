"""Search by text: colours, keywords, or both."""

import difflib
import itertools
import re
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from huemap_core.retrieval import ColourError, ColourQuery, Ranking, parse_colours, rank_colours
from huemap_daemon.catalog import keywords
from huemap_daemon.handlers.selection import Selection, depth_of, require_folders
from huemap_daemon.services import Services
from huemap_protocol import HuemapError, Matches, limits, requests

# Words that could be a colour or a keyword are tried both ways, up to this many of them.
_AMBIGUOUS_WORDS = 6
_MOST_READINGS = 4
_NO_DATE = np.iinfo(np.int64).min


class Reading(NamedTuple):
    """One way to take the text: photos with all of these terms, ranked by these colours."""

    terms: tuple[str, ...]
    colours: ColourQuery | None


def search(services: Services, request: requests.Search) -> Matches:
    depth = depth_of(request)
    limits.check(len(request.text), limits.TEXT_CHARACTERS, "characters of text")
    readings = _readings(services, request.text)
    require_folders(services)
    selection = Selection(services, request.scope)
    selection.terms = {term for reading in readings for term in reading.terms}
    rankings = [_rank(services, selection, reading, depth) for reading in readings]
    return selection.answer(_interleave(rankings, depth), request)


def _readings(services: Services, text: str) -> list[Reading]:
    words = re.sub(r",(?!\d)", ", ", text).split()
    terms = [keywords.terms_of(word) for word in words]
    with services.library.read() as db:
        known = keywords.known_terms(db, itertools.chain(*terms))
    tags = [at for at, parts in enumerate(terms) if parts and known.issuperset(parts)]
    readings: list[Reading] = []
    colour_like = tags if len(tags) <= _AMBIGUOUS_WORDS else []
    for count in range(len(colour_like), -1, -1):
        for as_colours in itertools.combinations(colour_like, count):
            chosen = [at for at in tags if at not in as_colours]
            rest = [word for at, word in enumerate(words) if at not in chosen]
            wanted = tuple(term for at in chosen for term in terms[at])
            with suppress(ColourError):
                only_joints = wanted and all(map(_is_joint, rest))
                readings.append(
                    Reading(wanted, None if only_joints else parse_colours(" ".join(rest)))
                )
    if not readings:
        others = [word for at, word in enumerate(words) if at not in tags]
        raise _not_understood(services, " ".join(others))
    return readings[:_MOST_READINGS]


def _is_joint(word: str) -> bool:
    return keywords.terms_of(word) in ([], ["and"], ["&"])


def _not_understood(services: Services, text: str) -> HuemapError:
    message = f"cannot tell the colours from the keywords in {text!r}"
    try:
        parse_colours(text)
    except ColourError as error:
        message = str(error)
    with services.library.read() as db:
        near = {
            close: None
            for term in keywords.terms_of(text)[:_AMBIGUOUS_WORDS]
            for close in difflib.get_close_matches(term, keywords.terms_like(db, term), 2, 0.8)
            if close != term
        }
    if near:
        message += f" Keywords like it: {', '.join(near)}"
    return HuemapError("unknown-words", message)


def _rank(services: Services, selection: Selection, reading: Reading, depth: int) -> Ranking:
    snapshot, tagged, dates = selection.snapshot, None, None
    for term in reading.terms:
        dates = snapshot.remember(
            ("term", term), partial(_dates_of_tagged, services, selection, term)
        )
        tagged = dates != _NO_DATE if tagged is None else tagged & (dates != _NO_DATE)
    candidates = selection.candidates(snapshot.serving(), tagged)
    if reading.colours is not None:
        return rank_colours(candidates, reading.colours, depth)
    assert dates is not None
    rows = np.flatnonzero(candidates.allowed)
    if len(rows) > depth:
        rows = rows[dates[rows] >= np.partition(dates[rows], -depth)[-depth]]
    newest_first = rows[np.lexsort((snapshot.ties[rows], -dates[rows]))][:depth]
    return Ranking(newest_first, np.ones(len(newest_first), np.float32))


def _dates_of_tagged(services: Services, selection: Selection, term: str) -> NDArray[np.int64]:
    """For each row, the latest date of a photo that the term finds."""
    with services.library.read() as db:
        rows, found = selection.snapshot.rows_with_values(keywords.pictures_with(db, term))
    dates = np.full(len(selection.snapshot.ids), _NO_DATE)
    np.maximum.at(dates, rows, found)
    return dates


def _interleave(rankings: list[Ranking], depth: int) -> Ranking:
    """Take from each in turn, so that none crowds out another."""
    if len(rankings) == 1:
        return rankings[0]
    turns = np.argsort(np.concatenate([np.arange(len(r.rows)) for r in rankings]), kind="stable")
    rows = np.concatenate([ranking.rows for ranking in rankings])[turns]
    scores = np.concatenate([ranking.scores for ranking in rankings])[turns]
    firsts = np.sort(np.unique(rows, return_index=True)[1])[:depth]
    return Ranking(rows[firsts], np.minimum.accumulate(scores[firsts]))
