"""The picture that a request refers to, whether it is in the library or not, and its features."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from huemap_core.features import Vectors
from huemap_core.imaging.parts import size_of
from huemap_core.retrieval import pages
from huemap_daemon.indexing.features import FeatureStage
from huemap_daemon.indexing.workers import originals
from huemap_daemon.indexing.workers.jobs import Failure
from huemap_daemon.indexing.workers.originals import Original
from huemap_daemon.indexing.workers.pool import Pool
from huemap_daemon.query import references
from huemap_daemon.storage import paths
from huemap_daemon.storage.catalog import examples, metadata, photos, pictures
from huemap_daemon.storage.catalog.photos import Photo
from huemap_daemon.storage.catalog.states import State
from huemap_daemon.storage.fingerprint import fingerprint_at, stat_of
from huemap_daemon.storage.index import Snapshot, Table
from huemap_daemon.storage.library import Library
from huemap_daemon.storage.record_schema import FIRST_STAGE
from huemap_protocol import HuemapError
from huemap_protocol.parts import Crop, whole_and_crop
from huemap_protocol.uris import FILE_SCHEME


class Example(NamedTuple):
    """An example is a picture that a query is about. Its width and height are the full ones."""

    width: int
    height: int
    preview: bytes
    # This is set if the preview is this photo's, from the catalog.
    photo: Photo | None = None
    # These photos are the very file, and so they are never its matches.
    own_photos: tuple[Photo, ...] = ()
    fingerprint: bytes | None = None
    # This is None if only the preview is left, as of an offline photo.
    original: Original | None = None
    # For a part of a picture, this is all of that picture.
    whole: "Example | None" = None

    def row_in(self, snapshot: Snapshot, table: Table) -> int | None:
        row = snapshot.row_of(self.photo.picture) if self.photo else None
        return row if row is not None and table.present[row] else None


class ExampleReader:
    """This reader takes an example from the catalog if it can, and else has a worker decode it."""

    def __init__(
        self, library: Library, decoders: Pool, stages: Iterable[tuple[FeatureStage, Pool]]
    ) -> None:
        """Each stage comes with the workers that compute its features for a waiting user."""
        self._library = library
        self._decoders = decoders
        self._stages = {stage.name: (stage, workers) for stage, workers in stages}

    def stage(self, name: str) -> FeatureStage:
        return self._stages[name][0]

    def resolve(self, reference: str) -> Example:
        """Return the picture, or the part of one, that a URI or an id refers to."""
        name, crop = whole_and_crop(reference)
        whole = self._whole(name)
        if crop is None:
            return whole
        # The gallery asks about a part several times: for its details, its preview and its matches.
        key = "part", whole.preview, whole.original and whole.original.path, crop
        preview = self._library.snapshot.cached(key, partial(self._cut, whole, crop))
        size = size_of(crop, (whole.width, whole.height))
        original = (whole.original or Original(None, whole.preview))._replace(part=crop)
        return Example(*size, preview, None, whole.own_photos, None, original, whole)

    def of_upload(self, content: bytes) -> Example:
        original = Original(None, content)
        decoded = self._decoders.run_or_raise(originals.decoded, original, "the picture")
        return Example(decoded.width, decoded.height, decoded.preview, original=original)

    def as_page(self, example: Example) -> bytes | None:
        """Return a large preview of an example that may be a page with photos in it."""
        if not example.original or max(example.width, example.height) < pages.SMALLEST_PAGE:
            return None
        with self._library.read() as db:
            # This saves waking a worker for most of the library's photos.
            if example.photo and metadata.description_of(db, example.photo.id).get("camera"):
                return None
        page = self._decoders.run_one(partial(originals.as_page, pages.page_size), example.original)
        return None if isinstance(page, Failure) else page

    def table_for(
        self, given: Sequence[Example], snapshot: Snapshot, stage: str, having: str | None = None
    ) -> Table:
        """Return the table to rank by: during an upgrade, the old one if it has every example.

        The old features cover the library, but cannot be computed any more.
        """
        serving = snapshot.serving(stage, having)
        has_all = all(example.row_in(snapshot, serving) is not None for example in given)
        return serving if has_all else snapshot.tables[stage]

    def vectors_of(self, example: Example, snapshot: Snapshot, *tables: Table) -> Vectors:
        """Take the example's features from the tables, and compute those that they lack."""
        vectors: Vectors = {}
        for table in tables:
            row = example.row_in(snapshot, table)
            found = self._compute(example, table.stage) if row is None else table.vectors(row)
            vectors = {**vectors, **found}
        return vectors

    def _whole(self, reference: str) -> Example:
        if reference.startswith(FILE_SCHEME):
            return self._of_file(paths.file_at(reference))
        with self._library.read() as db:
            if kept := examples.find(db, references.outside_hash(reference)):
                return _of_kept(kept)
        photo = references.photo_with_id(self._library, reference)
        return self._of_photo(photo, [photo]) or self._of_file(photo.path)

    def _cut(self, whole: Example, crop: Crop) -> bytes:
        """Return the preview of a part, cut from the original if that can be read."""
        if whole.original:
            part = self._decoders.run_one(originals.decoded, whole.original._replace(part=crop))
            if not isinstance(part, Failure):
                return part.preview
        return originals.decoded(Original(None, whole.preview, part=crop)).preview

    def _compute(self, example: Example, name: str) -> Vectors:
        stage, workers = self._stages[name]
        if stage.unavailable_reason:
            raise HuemapError("not-found", stage.unavailable_reason)
        # The first features take less time than waking a worker does.
        if name == FIRST_STAGE:
            return stage.schema.vectors(stage.record_of(example.preview))
        record = workers.run_or_raise(stage.record_of, example.preview, "the picture")
        return stage.schema.vectors(record)

    def _of_file(self, path: bytes) -> Example:
        names = [path, os.path.realpath(path)] if os.path.islink(path) else [path]
        with self._library.read() as db:
            own_photos = [photo for name in names if (photo := photos.at(db, name))]
        try:
            on_disk = stat_of(os.stat(path))[:2]
            usable = [
                p for p in own_photos if (p.size, p.mtime) == on_disk and p.state >= State.GLIMPSED
            ]
        except OSError as error:
            if not own_photos or own_photos[0].online:
                raise paths.unreachable(path, error) from error
            usable = own_photos
        for photo in usable:
            if example := self._of_photo(photo, own_photos):
                return example
        original = Original(path)
        decoded = self._decoders.run_or_raise(originals.decoded, original, paths.shown(path))
        size = decoded.width, decoded.height
        return Example(
            *size, decoded.preview, None, tuple(own_photos), fingerprint_at(path), original
        )

    def _of_photo(self, photo: Photo, own_photos: list[Photo]) -> Example | None:
        with self._library.read() as db:
            if not (preview := pictures.previews(db, [photo.picture]).get(photo.picture)):
                return None
        original = Original(photo.path, turn=photo.turn) if photo.online else None
        size = photo.width, photo.height
        return Example(*size, preview, photo, tuple(own_photos), photo.fingerprint, original)


def _of_kept(kept: examples.OutsidePicture) -> Example:
    original = Original(None, kept.content) if kept.content else None
    if kept.path and fingerprint_at(kept.path) == kept.fingerprint:
        original = Original(kept.path)
    return Example(kept.width, kept.height, kept.preview, original=original)
