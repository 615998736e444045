"""The library as one query sees it: a snapshot of the index, and what the filters leave of it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from huemap_core.arrays import Mask
from huemap_core.retrieval.candidates import Candidates
from huemap_core.retrieval.masks import pictures_of_photos, shown_photos
from huemap_daemon.query.examples import Example
from huemap_daemon.query.filters import admitted_photos
from huemap_daemon.query.prefilter import PrefilterStore
from huemap_daemon.scanning.roots import Roots
from huemap_daemon.storage.catalog import photos
from huemap_daemon.storage.catalog.photos import Photo
from huemap_daemon.storage.index import Snapshot, Table
from huemap_daemon.storage.library import Library
from huemap_daemon.storage.record_schema import FIRST_STAGE
from huemap_protocol import Scope


@dataclass(frozen=True)
class LibraryView:
    """A view holds the photos and pictures that a query may choose from. It never changes."""

    library: Library
    snapshot: Snapshot
    prefilter: PrefilterStore
    # One entry a photo: those that pass the filters. It is None if there is no filter.
    admitted: Mask | None
    # One entry a picture: those that have a photo to show.
    allowed: Mask
    was_scanning: bool
    # This is something that the user should know, such as why nothing could be found.
    notice: str | None
    # The photos with these ids are never shown, not even as companions.
    hidden: frozenset[int] = frozenset()

    def complete(self, stage: str = FIRST_STAGE) -> bool:
        """Return whether indexing can no longer change an answer that rests on this stage."""
        return not self.was_scanning and stage not in self.snapshot.unfinished

    def admits(self, photo: Photo) -> bool:
        return self.admitted is None or self.snapshot.has_photo(self.admitted, photo.id)

    def shown_photos(self) -> Mask:
        """Return the admitted photos, less the RAWs whose JPEG is shown for them."""
        columns = self.snapshot.photos
        admitted = columns["exists"] if self.admitted is None else self.admitted
        return shown_photos(admitted, columns["partner_row"])

    def narrowed(self, among: Mask) -> Self:
        """Admit only those of the photos that a mask does too, as one more filter would."""
        admitted = among if self.admitted is None else self.admitted & among
        return replace(self, admitted=admitted, allowed=_pictures_of(admitted, self.snapshot))

    def without(self, like: Sequence[Example], unlike: Sequence[Example] = ()) -> Self:
        """Leave out the examples' own files. Their copies stay, but not a counter-example's."""
        own_photos = [photo for example in (*like, *unlike) for photo in example.own_photos]
        hidden, pictures = self.hidden | {p.id for p in own_photos}, {p.picture for p in own_photos}
        with self.library.read() as db:
            others = [
                p for p in photos.showing(db, pictures) if hidden.isdisjoint((p.id, p.partner))
            ]
        staying = {photo.picture for photo in others if self.admits(photo)}
        staying -= {example.photo.picture for example in unlike if example.photo}
        allowed = self.allowed.copy()
        allowed[self.snapshot.rows_of(sorted(pictures - staying))] = False
        return replace(self, allowed=allowed, hidden=hidden)

    def hiding(self, photo_ids: Iterable[int]) -> Self:
        return replace(self, hidden=self.hidden.union(photo_ids))

    def candidates(self, *tables: Table, among: Mask | None = None) -> Candidates:
        """Return the allowed rows that all the tables cover, with the last table's prefilter."""
        allowed = self.allowed if among is None else among
        for table in tables:
            if not self.snapshot.covers(table):
                allowed = allowed & table.present
        columns = {name: column for table in tables for name, column in table.columns.items()}
        prefilter = self.prefilter.for_query(self.snapshot, tables[-1], allowed)
        return Candidates(columns, allowed, self.snapshot.hash_prefix, prefilter)


@dataclass(frozen=True)
class ViewFactory:
    """A view factory applies a request's filters to the library as it is now."""

    library: Library
    roots: Roots
    prefilter: PrefilterStore
    # This function names a fault that does not stop queries, such as a broken config.
    problem: Callable[[], str | None]

    def open(self, scope: Scope, snapshot: Snapshot | None = None) -> LibraryView:
        """Return the view for a scope. Without a snapshot, a library with no roots is an error."""
        if snapshot is None:
            self.roots.require_any()
        # Ask before the snapshot is taken: a scan that ends in between has published its changes.
        scanning = self.roots.scanning
        snapshot = snapshot or self.library.snapshot
        admitted, allowed = None, snapshot.live
        if scope != Scope():
            admitted, allowed = snapshot.cached(scope, partial(self._filter, scope, snapshot))
        notice = self.problem()
        if not scanning and not snapshot.reading and not snapshot.live.any():
            notice = "the library is empty: its folders hold no pictures that can be read"
        return LibraryView(
            self.library, snapshot, self.prefilter, admitted, allowed, scanning, notice
        )

    def _filter(self, scope: Scope, snapshot: Snapshot) -> tuple[Mask, Mask]:
        with self.library.read() as db:
            admitted = admitted_photos(scope, snapshot.photos, db)
        return admitted, _pictures_of(admitted, snapshot)


def _pictures_of(admitted: Mask, snapshot: Snapshot) -> Mask:
    links = snapshot.photos["picture_row"], snapshot.photos["partner_row"]
    return pictures_of_photos(admitted, *links, len(snapshot.ids))
