"""A map as one query sees it."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

import numpy as np

from huemap_core import som
from huemap_daemon.maps.trainer import MapTrainer
from huemap_daemon.query.results import matches_of, photos_of
from huemap_daemon.query.view import ViewFactory
from huemap_daemon.storage.catalog.photos import Photo
from huemap_protocol import HuemapError, Matches, Scope, limits


class MapView:
    """A map view counts and lists, for each node, only the photos that the filters leave."""

    def __init__(self, views: ViewFactory, trainer: MapTrainer, by: str, scope: Scope) -> None:
        store = trainer.store(by)
        self.map, self.snapshot = store.current()
        self.table = store.table(self.snapshot)
        self.library_view = views.open(scope, self.snapshot)
        self.allowed = self.library_view.candidates(self.snapshot.serving()).allowed
        self.complete = self.library_view.complete() and trainer.up_to_date
        self._scope = scope

    def summary(self, level: int | None) -> som.Summary:
        chosen = som.default_level(self.map) if level is None else level
        with _range_errors():
            return self.snapshot.cached(
                (self.map, chosen, self._scope),
                lambda: som.summarise(self.map, chosen, self.allowed, self.snapshot.hash_prefix),
            )

    def matches(self, node: som.Node, offset: int, limit: int) -> Matches:
        """List the closest to the node first. A score says only how far down the list it is."""
        limits.check_page(limit)
        with _range_errors():
            rows = som.node_rows(self.map, node, self.allowed, self.snapshot.hash_prefix)
        page, scores = slice(offset, offset + limit), np.linspace(1, 0, len(rows), endpoint=False)
        found = matches_of(self.library_view, rows[page], scores[page])
        return Matches(found, self.complete, total=min(len(rows), limits.RESULTS))

    def photos_by_node(self, level: int, window: tuple[slice, slice]) -> list[list[Photo]]:
        """List the first photos of each node in a window, the closest first."""
        nodes = som.rows_by_node(self.map, level, window, self.allowed, self.snapshot.hash_prefix)
        nodes = [rows[: limits.NODE_PHOTOS] for rows in nodes]
        limits.check_page(sum(map(len, nodes)))
        groups = iter(photos_of(self.library_view, np.concatenate([np.zeros(0, np.intp), *nodes])))
        return [[g[0] for g in islice(groups, len(rows)) if g] for rows in nodes]


@contextmanager
def _range_errors() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise HuemapError("bad-request", str(error)) from error
