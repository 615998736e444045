"""The picture that a request refers to, whether it is in the library or not."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from huemap_core import imaging
from huemap_core.features import Vectors
from huemap_daemon import paths, subject
from huemap_daemon.catalog import examples, photos, pictures
from huemap_daemon.catalog.examples import Outside
from huemap_daemon.catalog.photos import Photo
from huemap_daemon.catalog.states import State
from huemap_daemon.database import Database
from huemap_daemon.fingerprint import fingerprint_at, stat_of
from huemap_daemon.handlers import references
from huemap_daemon.index import Snapshot, Table
from huemap_daemon.layouts import FIRST_STAGE, SUBJECT, Layout
from huemap_daemon.services import Services
from huemap_daemon.workers import tasks
from huemap_daemon.workers.jobs import Failure, Result, Task
from huemap_daemon.workers.pool import Pool
from huemap_protocol import HuemapError
from huemap_protocol.uris import FILE_SCHEME


class Example(NamedTuple):
    width: int
    height: int
    preview: bytes
    # Set if the preview is this photo's, from the catalog.
    photo: Photo | None = None
    # The photos that are the very file: they are never its matches.
    selves: tuple[Photo, ...] = ()
    fingerprint: bytes | None = None

    def row_in(self, snapshot: Snapshot, table: Table) -> int | None:
        row = snapshot.row_of(self.photo.picture) if self.photo else None
        return row if row is not None and table.present[row] else None


def vectors_of(services: Services, example: Example, snapshot: Snapshot, table: Table) -> Vectors:
    """From the table if it has them; else as today's features make them."""
    if (row := example.row_in(snapshot, table)) is not None:
        return table.vectors(row)
    compute = partial(tasks.record_of, table.stage)
    if table.stage == FIRST_STAGE:
        record = compute(example.preview)
    else:
        if table.stage == SUBJECT and (problem := subject.why_unusable()):
            raise HuemapError("not-found", problem)
        workers = services.modellers if table.stage == SUBJECT else services.foreground
        record = in_foreground(workers, compute, example.preview, "the picture")
    return Layout.current(table.stage).vectors(record)


def table_for(examples: Iterable[Example], snapshot: Snapshot, stage: str) -> Table:
    """During an upgrade the old features cover the library, but cannot be computed any more."""
    serving = snapshot.serving(stage)
    if all(example.row_in(snapshot, serving) is not None for example in examples):
        return serving
    return snapshot.tables[stage]


def resolve(services: Services, reference: str) -> Example:
    if reference.startswith(FILE_SCHEME):
        return _of_file(services, paths.file_at(reference))
    with services.library.read() as db:
        if outside := examples.find(db, references.outside_hash(reference)):
            return Example(*outside)
        number = references.photo_number(services.library, reference)
        found = list(photos.with_numbers(db, [number]).values())
        if found and (example := _stored(db, found[0], found)):
            return example
    raise HuemapError("not-found", "that photo is no longer in the library")


def read_outside(
    services: Services, step: Callable[[Task], imaging.Reading], task: Task, name: str
) -> Outside:
    reading = in_foreground(services.foreground, step, task, name)
    return Outside(reading.width, reading.height, reading.preview)


def in_foreground(workers: Pool, step: Callable[[Task], Result], task: Task, name: str) -> Result:
    outcome = workers.run_one(step, task)
    if isinstance(outcome, Failure):
        raise HuemapError("unreadable", f"cannot read {name}: {outcome.reason or 'no such file'}")
    return outcome


def _of_file(services: Services, path: bytes) -> Example:
    names, on_disk, absence = [path], None, None
    if os.path.islink(path):
        names.append(os.path.realpath(path))
    try:
        on_disk = stat_of(os.stat(path))[:2]
    except OSError as error:
        absence = error
    with services.library.read() as db:
        selves = [photo for name in names if (photo := photos.at(db, name))]
        if absence and (not selves or selves[0].online):
            raise unreachable(path, absence) from absence
        for photo in selves:
            current = on_disk == (photo.size, photo.mtime) and photo.state >= State.GLIMPSED
            if (current or absence) and (example := _stored(db, photo, selves)):
                return example
    outside = read_outside(services, tasks.outside_file, path, paths.shown(path))
    return Example(*outside, None, tuple(selves), fingerprint_at(path))


def _stored(db: Database, photo: Photo, selves: list[Photo]) -> Example | None:
    if preview := pictures.previews(db, [photo.picture]).get(photo.picture):
        return Example(photo.width, photo.height, preview, photo, tuple(selves), photo.fingerprint)
    return None


def unreachable(path: bytes, error: OSError) -> HuemapError:
    cause = (
        "no such file" if isinstance(error, FileNotFoundError) else (error.strerror or "").lower()
    )
    return HuemapError("not-found", f"cannot read {paths.shown(path)}: {cause}")
