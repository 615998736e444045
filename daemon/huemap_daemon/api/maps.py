"""Requests about the maps."""

import io
from functools import partial

import numpy as np
from numpy.typing import NDArray

from huemap_core import imaging, som
from huemap_daemon.maps.trainer import MapTrainer
from huemap_daemon.query import references
from huemap_daemon.query.examples import ExampleReader
from huemap_daemon.query.map_view import MapView
from huemap_daemon.query.results import photos_of
from huemap_daemon.query.view import ViewFactory
from huemap_daemon.storage.catalog import pictures
from huemap_daemon.storage.catalog.photos import Photo
from huemap_protocol import Matches, replies, requests, uri_of


def nodes(views: ViewFactory, trainer: MapTrainer, request: requests.MapNodes) -> replies.MapLevel:
    view = MapView(views, trainer, request.by, request.scope)
    summary = view.summary(request.level)
    window = request.window or requests.Window(0, 0, *summary.counts.shape)
    slices = (
        slice(window.row, window.row + window.rows),
        slice(window.column, window.column + window.columns),
    )
    part = summary.window(*slices)
    rows = part.closest[part.closest != som.NO_ROW]
    groups = zip(rows.tolist(), photos_of(view.library_view, rows), strict=True)
    closest = {row: group[0] for row, group in groups if group}
    id_of = partial(references.photo_id, views.library)

    def durations(photos: list[Photo]) -> dict[str, float]:
        return {id_of(photo): photo.duration for photo in photos if photo.duration is not None}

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
            id_of(photo) if (photo := closest.get(nearest)) else None,
            uri_of(photo.path) if photo else None,
            durations=durations([photo] if photo else []),
        )
        for (row, column), count, colour, height, nearest in facts
    ]
    if request.every_photo:
        for node, photos in zip(found, view.photos_by_node(summary.level, slices), strict=True):
            node.ids, node.durations = list(map(id_of, photos)), durations(photos)
    fullest = int(summary.counts.max())
    return replies.MapLevel(summary.level, view.map.depth, found, view.complete, fullest)


def node_photos(views: ViewFactory, trainer: MapTrainer, request: requests.NodePhotos) -> Matches:
    view = MapView(views, trainer, request.by, request.scope)
    node = som.Node(request.level, request.row, request.column)
    return view.matches(node, request.offset, request.limit)


def at(
    views: ViewFactory, trainer: MapTrainer, examples: ExampleReader, request: requests.MapAt
) -> replies.MapPlace:
    example = examples.resolve(request.photo)
    view = MapView(views, trainer, request.by, request.scope)
    tables = [view.table]
    if example.row_in(view.snapshot, view.table) is None:
        tables = [
            t for t in view.snapshot.tables.values() if t.versions.keys() & view.table.versions
        ]
    vectors = examples.vectors_of(example, view.snapshot, *tables)
    counts = som.locate(view.map, {name: row[None] for name, row in vectors.items()}, view.allowed)
    if request.level is None:
        chosen = som.best_filled(counts, request.limit)
    else:
        chosen = list(counts)[view.summary(request.level).level - 1]
    path = [replies.Position(*node, count) for node, count in counts.items()]
    found = view.matches(chosen, 0, request.limit)
    return replies.MapPlace(path, chosen.level, found.matches, found.complete, found.total)


def picture(
    views: ViewFactory, trainer: MapTrainer, request: requests.MapPicture
) -> replies.Images:
    view = MapView(views, trainer, request.by, request.scope)
    summary = view.summary(request.level)

    def preview_of(row: int) -> NDArray[np.uint8] | None:
        with views.library.read() as db:
            found = pictures.previews(db, [int(view.snapshot.ids[row])])
        return next(map(imaging.open_preview, found.values()), None)

    if request.show == "photos":
        painted = som.paint_photos(summary, preview_of)
    else:
        painted = (som.paint_colours if request.show == "colours" else som.paint_u_matrix)(summary)
    png = io.BytesIO()
    painted.save(png, "PNG", compress_level=1)
    return replies.Images([png.getvalue()], view.complete)
