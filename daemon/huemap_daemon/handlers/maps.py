"""Requests about the maps."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from huemap_core import imaging, som
from huemap_daemon.catalog import pictures
from huemap_daemon.handlers import examples, references
from huemap_daemon.handlers.selection import Selection
from huemap_daemon.services import Services
from huemap_protocol import HuemapError, Matches, Scope, limits, replies, requests, uri_of


class _View:
    """One map as a request's scope sees it."""

    def __init__(self, services: Services, by: str, scope: Scope) -> None:
        self.map, self.snapshot = services.maps.atlas(by.replace("color", "colour")).current()
        self.selection = Selection(services, scope, self.snapshot)
        self.allowed = self.selection.candidates(self.snapshot.serving()).allowed
        self.complete = self.selection.complete() and services.maps.up_to_date

    def summary(self, level: int | None) -> som.Summary:
        chosen = som.default_level(self.map) if level is None else level
        with _range_errors():
            return self.snapshot.remember(
                (self.map, chosen, self.selection.filter),
                lambda: som.summarise(self.map, chosen, self.allowed, self.snapshot.ties),
            )

    def matches(self, node: som.Node, offset: int, limit: int) -> Matches:
        """Closest to the node first; a score says only how far down the node's list a photo is."""
        limits.check(limit, limits.RESULTS, "results")
        with _range_errors():
            rows = som.node_rows(self.map, node, self.allowed, self.snapshot.ties)
        scores = np.linspace(1, 0, len(rows), endpoint=False)
        page = slice(offset, offset + limit)
        found = self.selection.showing.matches(rows[page], scores[page])
        return Matches(found, self.complete, total=min(len(rows), limits.RESULTS))


@contextmanager
def _range_errors() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise HuemapError("bad-request", str(error)) from error


def nodes(services: Services, request: requests.MapNodes) -> replies.MapLevel:
    view = _View(services, request.by, request.scope)
    summary = view.summary(request.level)
    window = request.window or requests.Window(0, 0, *summary.counts.shape)
    part = summary.window(
        slice(window.row, window.row + window.rows),
        slice(window.column, window.column + window.columns),
    )
    rows = part.closest[part.closest != som.NO_ROW]
    groups = zip(rows.tolist(), view.selection.showing.photos_of(rows), strict=True)
    closest = {
        row: (references.photo_id(services.library, group[0].number), uri_of(group[0].path))
        for row, group in groups
        if group
    }
    facts = zip(
        np.ndindex(part.counts.shape),
        part.counts.ravel().tolist(),
        part.colours.reshape(-1, 3).tolist(),
        part.heights.ravel().tolist(),
        part.closest.ravel().tolist(),
        strict=True,
    )
    found = [
        replies.Node(
            window.row + row,
            window.column + column,
            count,
            f"#{bytes(colour).hex()}",
            round(height, 3),
            *closest.get(nearest, (None, None)),
        )
        for (row, column), count, colour, height, nearest in facts
    ]
    return replies.MapLevel(summary.level, view.map.depth, found, view.complete)


def node_photos(services: Services, request: requests.NodePhotos) -> Matches:
    view = _View(services, request.by, request.scope)
    node = som.Node(request.level, request.row, request.column)
    return view.matches(node, request.offset, request.limit)


def at(services: Services, request: requests.MapAt) -> replies.MapPlace:
    example = examples.resolve(services, request.photo)
    view = _View(services, request.by, request.scope)
    vectors = examples.vectors_of(services, example, view.snapshot, view.snapshot.serving())
    counts = som.locate(view.map, {name: row[None] for name, row in vectors.items()}, view.allowed)
    if request.level is None:
        chosen = som.best_filled(counts, request.limit)
    else:
        chosen = list(counts)[view.summary(request.level).level - 1]
    path = [replies.Position(*node, count) for node, count in counts.items()]
    found = view.matches(chosen, 0, request.limit)
    return replies.MapPlace(path, chosen.level, found.matches, found.complete, found.total)


def picture(services: Services, request: requests.MapPicture) -> replies.Images:
    view = _View(services, request.by, request.scope)
    summary = view.summary(request.level)

    def preview_of(row: int) -> NDArray[np.uint8] | None:
        with services.library.read() as db:
            found = pictures.previews(db, [int(view.snapshot.ids[row])])
        return next(map(imaging.open_preview, found.values()), None)

    if request.show == "photos":
        painted = som.paint_photos(summary, preview_of)
    else:
        painted = (som.paint_colours if request.show == "colours" else som.paint_u_matrix)(summary)
    png = io.BytesIO()
    painted.save(png, "PNG", compress_level=1)
    return replies.Images([png.getvalue()], view.complete)
