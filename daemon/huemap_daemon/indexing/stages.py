"""The stages of indexing: where each finds its work, and what it stores."""

import sys
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any, NamedTuple

from huemap_daemon.indexing.features import FeatureStage
from huemap_daemon.indexing.workers import tasks
from huemap_daemon.indexing.workers.jobs import Failure, Job
from huemap_daemon.indexing.workers.metadata import read_photo_metadata
from huemap_daemon.indexing.workers.pool import give_up_or_wait
from huemap_daemon.storage.catalog import metadata, pictures, work
from huemap_daemon.storage.catalog.metadata import MetadataResult, MetadataTask
from huemap_daemon.storage.catalog.pictures import PreviewTask
from huemap_daemon.storage.catalog.states import State
from huemap_daemon.storage.catalog.work import DecodeResult, PhotoTask
from huemap_daemon.storage.database import Database


class Stage(NamedTuple):
    """A stage takes a batch of due tasks from the catalog, and stores what a worker makes of it."""

    # Stages of one kind share their tasks' ids, and never work on the same one at once.
    kind: str
    # It takes the largest number of tasks, and the ids to pass over.
    due: Callable[[Database, int, Collection[int]], Sequence[Any]]
    batch: int
    job: Callable[[Sequence[Any]], Job[Any, Any]]
    store: Callable[[Database, Any, Any], None]
    most_workers: int = sys.maxsize


def _store_decoded(db: Database, task: PhotoTask, outcome: DecodeResult | Failure) -> None:
    if isinstance(outcome, Failure):
        work.record_failure(db, task, outcome.reason, outcome.lasting)
    else:
        work.record_decoded(db, task, outcome)


def _store_metadata(db: Database, task: MetadataTask, outcome: MetadataResult | Failure) -> None:
    if isinstance(outcome, Failure):
        metadata.record_failure(db, task, outcome.lasting)
    else:
        metadata.record(db, task, outcome)


def _store_features(stage: str, db: Database, task: PreviewTask, outcome: bytes | Failure) -> None:
    if isinstance(outcome, Failure):
        give_up_or_wait(stage, outcome)
    pictures.record_features(db, stage, task, outcome if isinstance(outcome, bytes) else None)


def _decoding(
    state: State, step: Callable[[PhotoTask], DecodeResult], batch: int, video: bool = False
) -> Stage:
    due, job = partial(work.photo_tasks, state, video), partial(Job, step, tasks.with_records)
    return Stage("photo", due, batch, job, _store_decoded)


def from_previews(stage: FeatureStage) -> Stage:
    due, job = partial(pictures.preview_tasks, stage.name), partial(Job, stage.record_of_task, list)
    return Stage(stage.name, due, 64, job, partial(_store_features, stage.name), stage.most_workers)


METADATA = Stage(
    "metadata", metadata.tasks, 128, partial(Job, read_photo_metadata, list), _store_metadata
)
PIXELS = _decoding(State.GLIMPSED, tasks.pixels, 16)
# These stages read files. The cheapest goes first, across the whole library.
READING = (
    _decoding(State.NEW, tasks.glimpse, 64),
    _decoding(State.UNSEEN, tasks.pixels, 32),
    METADATA,
    # A video has no glimpse, so it is read as soon as every photo is searchable.
    _decoding(State.NEW, tasks.pixels, 4, video=True),
    PIXELS,
    # A video counts as glimpsed when it must be read again.
    _decoding(State.GLIMPSED, tasks.pixels, 4, video=True),
)
