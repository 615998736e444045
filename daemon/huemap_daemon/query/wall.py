"""Which photos a wall holds, and where each lies."""

from collections import defaultdict
from dataclasses import dataclass

import msgspec
import numpy as np

from huemap_core.arrays import Mask, Rows
from huemap_core.wall import cell_colours, fair_sample, lay_out_wall
from huemap_daemon.maps.trainer import MapTrainer
from huemap_daemon.query import references
from huemap_daemon.query.results import RankedList, match_of, scoring_at_least
from huemap_daemon.query.text_search import TextSearch
from huemap_daemon.query.view import LibraryView
from huemap_daemon.storage import paths
from huemap_daemon.storage.catalog import photos
from huemap_daemon.storage.catalog.photos import Photo
from huemap_daemon.storage.index.snapshot import find_rows
from huemap_protocol import HuemapError, limits, replies, requests
from huemap_protocol.uris import FILE_SCHEME


@dataclass(frozen=True)
class WallQuery:
    """This query gives each file a cell, where other queries give each picture a match."""

    search: TextSearch
    trainer: MapTrainer

    def lay_out(self, request: requests.Wall) -> replies.Wall:
        store = self.trainer.store(request.by)
        limits.check(request.limit or 0, limits.WALL_PHOTOS, "photos on a wall")
        # The subject model ranks every photo, so only a cut makes a wall of its guesses.
        is_cut = bool(request.limit or request.min_score)
        ranked = self.search.rank(
            requests.Search(request.text, scope=request.scope, guesses="all" if is_cut else "sure")
        )
        chosen, total = _choose_photos(ranked, request)
        library = ranked.view.library
        with library.read() as db:
            found = photos.with_ids(db, ranked.view.snapshot.photos["ids"][chosen].tolist())
            raws = defaultdict[int | None, list[Photo]](list)
            for raw in photos.raws_of(db, [photo.id for photo in found]):
                raws[raw.partner].append(raw)

        # The map's rows may be those of a later snapshot than the search's.
        photo_map, snapshot = store.current()
        found.sort(key=lambda photo: (photo.hash, photo.path))
        rows = find_rows(snapshot.ids, [photo.picture for photo in found])
        found, rows = [found[at] for at in np.flatnonzero(rows >= 0)], rows[rows >= 0]
        features = store.table(snapshot).columns
        wall = lay_out_wall(photo_map, features, rows, request.aspect)

        colours, cells = cell_colours(features, rows), []
        for cell, at in enumerate(wall.order.tolist()):
            match = msgspec.structs.astuple(match_of(library, found[at], raws[found[at].id]))
            row, column = divmod(cell, wall.columns)
            cells.append(replies.Cell(*match, row=row, column=column, colour=colours[at]))
        total -= len(chosen) - len(cells)
        complete = ranked.view.complete(ranked.stage) and self.trainer.up_to_date
        advice = ranked.view.notice, [*ranked.suggestions]
        return replies.Wall(wall.rows, wall.columns, cells, total, complete, *advice)


def _choose_photos(ranked: RankedList, request: requests.Wall) -> tuple[Rows, int]:
    """Return the rows of the photos that get a cell, and how many there were to choose from."""
    view, snapshot = ranked.view, ranked.view.snapshot
    if request.photos is not None:
        view = view.narrowed(_named_photos(view, request.photos))
    chosen = np.flatnonzero(view.shown_photos())
    pictures = snapshot.photos["picture_row"][chosen]
    places = _places(ranked, request)
    is_listed = (pictures >= 0) & (pictures < len(places))
    is_listed[is_listed] = places[pictures[is_listed]] >= 0
    if ranked.preferred is not None:
        # Words that find one of a picture's files do not bring its twins along.
        is_preferred = ranked.preferred[chosen]
        is_listed &= is_preferred | ~np.isin(pictures, pictures[is_preferred])
    chosen, pictures = chosen[is_listed], pictures[is_listed]

    if request.text.strip() and request.limit:
        kept = np.argsort(places[pictures], kind="stable")[: request.limit]
    else:
        kept = fair_sample(snapshot.hash_prefix[pictures], request.limit or limits.WALL_PHOTOS)
    return chosen[kept], len(chosen)


def _places(ranked: RankedList, request: requests.Wall) -> Rows:
    """Return each picture's place in the whole list, or −1. With no text, all places are 0."""
    snapshot = ranked.view.snapshot
    if not request.text.strip():
        return np.where(snapshot.serving().present, 0, -1)
    matches = scoring_at_least(ranked.best(len(snapshot.ids)), request.min_score).rows
    places = np.full(len(snapshot.ids), -1)
    places[matches] = np.arange(len(matches))
    return places


def _named_photos(view: LibraryView, named: list[str]) -> Mask:
    """An id whose photo is gone is passed over, but a file that is not in the library is named."""
    library = view.library
    with library.read() as db:
        numbers = [references.photo_number(library, reference) for reference in named]
        found = list(photos.with_numbers(db, numbers).values())
        for path in (paths.file_at(each) for each in named if each.startswith(FILE_SCHEME)):
            if not (photo := photos.at(db, path)):
                raise HuemapError("not-found", f"{paths.shown(path)} is not in the library")
            found.append(photo)
    return np.isin(view.snapshot.photos["ids"], [photo.id for photo in found])
