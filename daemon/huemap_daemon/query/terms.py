"""Finding the photos that have the terms of a search."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from huemap_core.arrays import Mask
from huemap_daemon.query.interpretations import Term
from huemap_daemon.query.view import LibraryView
from huemap_daemon.storage.catalog import words
from huemap_daemon.storage.dates import wall_seconds


def exists(view: LibraryView, term: Term) -> bool:
    """Return whether any photo has a term, whatever the view's filters."""
    with view.library.read() as db:
        if words.found_phrases(db, [term.phrase], term.field):
            return True
    shown = view.snapshot.photos["picture_row"] >= 0 if term.period else None
    return shown is not None and bool((photos_with(view, [term]) & shown).any())


def photos_with(view: LibraryView, terms: Iterable[Term]) -> Mask:
    """Return the photos that have all of the terms, of which there must be at least one."""
    first, *others = (view.snapshot.cached(term, partial(_find, view, term)) for term in terms)
    for other in others:
        first = first & other
    return first


def _find(view: LibraryView, term: Term) -> Mask:
    columns = view.snapshot.photos
    with view.library.read() as db:
        documents = words.documents_with(db, term.phrase, term.field)
    found = documents.take(columns["document"], mode="clip")
    if term.period:
        start, end = map(wall_seconds, term.period)
        found |= (columns["date"] >= start) & (columns["date"] < end)
    return np.asarray(found)
