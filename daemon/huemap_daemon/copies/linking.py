"""The *copies* stage: verify each picture's candidates once, and store the links that hold."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import partial

import numpy as np

from huemap_core.retrieval.copies import Probe, are_other_shots
from huemap_core.retrieval.copies.series import is_frame, series_of
from huemap_daemon.copies.candidates import CopyCandidates
from huemap_daemon.copies.comparing import Links, LinkTask, links_of, preferred
from huemap_daemon.copies.videos import VideoTask, links_of_video, task_of_picture
from huemap_daemon.indexing.stages import Stage
from huemap_daemon.indexing.workers.jobs import Failure, Job
from huemap_daemon.indexing.workers.pool import give_up_or_wait
from huemap_daemon.storage.catalog import links, photo_files, videos
from huemap_daemon.storage.catalog.photo_files import shots_of
from huemap_daemon.storage.database import Database
from huemap_daemon.storage.index import Snapshot
from huemap_daemon.storage.library import Library
from huemap_daemon.storage.record_schema import COPIES, KEYPOINTS

# A picture with more copies than this joins them through each other.
CANDIDATES = 8
# The look-up offers more, since other shots are passed over.
OFFERED = 24
# A worker compares about this many pairs in its slice of time. More would be looked up in vain.
PAIRS_A_JOB = 64

Rejections = dict[int, tuple[int, ...]]


def linking_stage(library: Library, candidates: CopyCandidates) -> Stage:
    # For each picture that is still due, these earlier ones have proved to be no copies of it.
    rejected: Rejections = {}
    job, store = partial(_job, library, candidates, rejected), partial(_store, rejected)
    return Stage(COPIES, links.due, 128, job, store)


def _job(
    library: Library,
    candidates: CopyCandidates,
    rejected: Rejections,
    batch: Sequence[links.UnlinkedPicture],
) -> Job[LinkTask | VideoTask, Links]:
    snapshot = library.latest_snapshot()
    candidates.rebuild_if_stale(max_deleted_fraction=1)
    table = snapshot.tables[KEYPOINTS]
    pick = candidates.among(snapshot, table.present)
    tasks: list[LinkTask | VideoTask] = []
    # For each picture, these earlier ones of the job are compared with it already.
    compared, pairs = defaultdict[int, set[int]](set), 0
    with library.read() as db:
        for (picture,) in batch:
            if footage := videos.footage_of_picture(db, picture):
                tasks.append(task_of_picture(db, picture, footage) or LinkTask(picture))
                continue
            offered: list[int] = []
            if (row := snapshot.row_of(picture)) is not None:
                rows = pick(Probe.of_row(table.columns, row), OFFERED + 1)
                offered = [other for other in snapshot.ids[rows].tolist() if other != picture]
            settled = compared[picture].union(rejected.get(picture, ()))
            tasks.append(task := _task(db, snapshot, picture, offered, settled))
            others = task.samples.keys() - {picture}
            # The worker may pass over those of the picture's series.
            for other in others.difference(task.in_series):
                compared[other].add(picture)
            if (pairs := pairs + len(others)) >= PAIRS_A_JOB:
                break
    return Job(_links_of, list, tasks)


def _links_of(task: LinkTask | VideoTask) -> Links:
    return links_of(task) if isinstance(task, LinkTask) else links_of_video(task)


def _task(
    db: Database, snapshot: Snapshot, picture: int, offered: list[int], settled: Collection[int]
) -> LinkTask:
    """Other shots are left out before any pixel is compared, so a burst costs next to nothing."""
    if not offered:
        return LinkTask(picture)
    if len(offered) >= OFFERED:
        # A long burst can crowd a frame's own edits out of the look-up.
        offered = [
            *dict.fromkeys(photo_files.pictures_of_same_second(db, picture, OFFERED) + offered)
        ]
    files = photo_files.of_pictures(db, [picture, *offered])
    own, series = shots_of(files[picture]), series_of(files[picture])
    possible = [other for other in offered if not are_other_shots(own, shots_of(files[other]))]
    in_series = [other for other in possible if series & series_of(files[other])]
    linked = links.of_picture(db, picture)
    if is_frame(linked):
        possible = [other for other in possible if other not in in_series]
    if not (others := set(possible[:CANDIDATES]).difference(linked, settled)):
        return LinkTask(picture)
    pictures, column = [picture, *others], snapshot.tables[KEYPOINTS].columns["keypoints"]
    rows = {each: row for each in pictures if (row := snapshot.row_of(each)) is not None}
    return LinkTask(
        picture,
        links.samples(db, pictures),
        {each: np.array(column[row]) for each, row in rows.items()},
        {each: preferred(files[each]) for each in pictures if files[each]},
        in_series,
    )


def _store(
    rejected: Rejections, db: Database, task: LinkTask | VideoTask, outcome: Links | Failure
) -> None:
    if isinstance(outcome, Failure):
        # A disk that does not answer is as one that is away, and must not hold up the others.
        if not outcome.stalled:
            give_up_or_wait(COPIES, outcome)
        outcome = Links({}, outcome.stalled)
    elif isinstance(task, LinkTask):
        # Pictures take their turns in order of id.
        for other in task.samples.keys() - outcome.relations.keys() - set(task.in_series):
            if other > task.id:
                rejected[other] = (*rejected.get(other, ()), task.id)
    rejected.pop(task.id, None)
    links.record(db, task.id, *outcome)
