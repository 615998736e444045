"""The stages of indexing, cheapest first: where each finds its work, and what it stores."""

import sys
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any, NamedTuple

from huemap_daemon import subject
from huemap_daemon.catalog import links, pictures, work
from huemap_daemon.catalog.states import State
from huemap_daemon.copies import linking
from huemap_daemon.copies.finder import Finder
from huemap_daemon.database import Database
from huemap_daemon.layouts import COPIES, KEYPOINTS, SUBJECT, WORKING_STAGES
from huemap_daemon.library import Library
from huemap_daemon.workers import tasks
from huemap_daemon.workers.jobs import Failure, Job
from huemap_daemon.workers.pool import give_up_or_wait


class Stage(NamedTuple):
    # Stages of one kind share their tasks' ids, and never work on the same one at once.
    kind: str
    # Takes the largest number of tasks, and the ids to pass over.
    due: Callable[[Database, int, Collection[int]], Sequence[Any]]
    batch: int
    job: Callable[[Sequence[Any]], Job[Any, Any]]
    store: Callable[[Database, Any, Any], None]
    most_workers: int = sys.maxsize


def _store_sight(db: Database, task: tasks.PhotoTask, outcome: tasks.Sight | Failure) -> None:
    if isinstance(outcome, Failure):
        work.record_failure(db, task, outcome)
    else:
        work.record_sight(db, task, outcome)


def _store_features(stage: str, db: Database, task: tasks.PreviewTask, outcome: object) -> None:
    if isinstance(outcome, Failure):
        give_up_or_wait(stage, outcome)
    pictures.record_features(db, stage, task, outcome if isinstance(outcome, bytes) else None)


def _reading(state: State, step: Callable[[tasks.PhotoTask], tasks.Sight], batch: int) -> Stage:
    return Stage(
        "photo",
        lambda db, limit, busy: work.photo_tasks(db, state, limit, busy),
        batch,
        partial(Job, step, tasks.with_records),
        _store_sight,
    )


def _from_previews(stage: str) -> Stage:
    return Stage(
        stage,
        lambda db, limit, busy: pictures.preview_tasks(db, stage, limit, busy),
        64,
        partial(Job, partial(tasks.record_of_task, stage), list),
        partial(_store_features, stage),
        subject.MOST_WORKERS if stage == SUBJECT else sys.maxsize,
    )


SIDECARS = Stage(
    "sidecar",
    work.sidecar_tasks,
    64,
    partial(Job, tasks.sidecar_keywords, list),
    work.record_sidecars,
)
PIXELS = _reading(State.GLIMPSED, tasks.pixels, 16)


def stages(library: Library, finder: Finder) -> list[Stage]:
    order = [
        _reading(State.NEW, tasks.glimpse, 64),
        _reading(State.UNSEEN, tasks.pixels, 32),
        SIDECARS,
        PIXELS,
    ]
    for stage in WORKING_STAGES:
        order.append(_from_previews(stage))
        if stage == KEYPOINTS:
            order.append(
                Stage(COPIES, links.due, 64, partial(linking.job, library, finder), linking.store)
            )
    return order
