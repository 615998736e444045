"""The picture that a request refers to, whether it is in the library or not, and its features."""

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from huemap_core.features import Vectors
from huemap_daemon.indexing.features import FeatureStage
from huemap_daemon.indexing.workers import tasks
from huemap_daemon.indexing.workers.pool import Pool
from huemap_daemon.query import references
from huemap_daemon.storage import paths
from huemap_daemon.storage.catalog import examples, photos, pictures
from huemap_daemon.storage.catalog.photos import Photo
from huemap_daemon.storage.catalog.states import State
from huemap_daemon.storage.fingerprint import fingerprint_at, stat_of
from huemap_daemon.storage.index import Snapshot, Table
from huemap_daemon.storage.library import Library
from huemap_daemon.storage.record_schema import FIRST_STAGE
from huemap_protocol import HuemapError
from huemap_protocol.uris import FILE_SCHEME


class Example(NamedTuple):
    """An example is a picture that a query is about. Its width and height are the full ones."""

    width: int
    height: int
    preview: bytes
    # This is set if the preview is this photo's, from the catalog.
    photo: Photo | None = None
    # These photos are the very file, and so they are never its matches.
    selves: tuple[Photo, ...] = ()
    fingerprint: bytes | None = None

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
        if reference.startswith(FILE_SCHEME):
            return self._of_file(paths.file_at(reference))
        with self._library.read() as db:
            if outside := examples.find(db, references.outside_hash(reference)):
                return Example(*outside)
        photo = references.photo_with_id(self._library, reference)
        return self._of_photo(photo, [photo]) or self._of_file(photo.path)

    def of_upload(self, content: bytes) -> Example:
        decoded = self._decoders.run_or_raise(tasks.uploaded, content, "the picture")
        return Example(decoded.width, decoded.height, decoded.preview)

    def table_for(
        self, given: Sequence[Example], snapshot: Snapshot, stage: str, having: str | None = None
    ) -> Table:
        """During an upgrade the old features cover the library, but cannot be computed any more."""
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
            selves = [photo for name in names if (photo := photos.at(db, name))]
        try:
            on_disk = stat_of(os.stat(path))[:2]
            usable = [
                p for p in selves if (p.size, p.mtime) == on_disk and p.state >= State.GLIMPSED
            ]
        except OSError as error:
            if not selves or selves[0].online:
                raise paths.unreachable(path, error) from error
            usable = selves
        for photo in usable:
            if example := self._of_photo(photo, selves):
                return example
        decoded = self._decoders.run_or_raise(tasks.outside_file, path, paths.shown(path))
        size = decoded.width, decoded.height
        return Example(*size, decoded.preview, None, tuple(selves), fingerprint_at(path))

    def _of_photo(self, photo: Photo, selves: list[Photo]) -> Example | None:
        with self._library.read() as db:
            if not (preview := pictures.previews(db, [photo.picture]).get(photo.picture)):
                return None
        return Example(photo.width, photo.height, preview, photo, tuple(selves), photo.fingerprint)
