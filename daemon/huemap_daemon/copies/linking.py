"""The *copies* stage: verify each picture's candidates once, and store the links that hold."""

from collections.abc import Sequence
from functools import partial

from huemap_core.retrieval.copies import Probe, are_other_shots
from huemap_daemon.copies.candidates import CopyCandidates
from huemap_daemon.copies.comparing import Links, LinkTask, links_of, preferred
from huemap_daemon.copies.videos import VideoTask, links_of_video, task_of_picture
from huemap_daemon.indexing.stages import Stage
from huemap_daemon.indexing.workers.jobs import Failure, Job
from huemap_daemon.indexing.workers.pool import give_up_or_wait
from huemap_daemon.storage.catalog import links, photo_files, videos
from huemap_daemon.storage.catalog.photo_files import shots_of
from huemap_daemon.storage.database import Database
from huemap_daemon.storage.library import Library
from huemap_daemon.storage.record_schema import COPIES, KEYPOINTS

# A picture with more copies than this joins them through each other.
CANDIDATES = 8
# The look-up offers more, since other shots are passed over.
OFFERED = 24


def linking_stage(library: Library, candidates: CopyCandidates) -> Stage:
    return Stage(COPIES, links.due, 64, partial(_job, library, candidates), _store)


def _job(
    library: Library, candidates: CopyCandidates, batch: Sequence[links.UnlinkedPicture]
) -> Job[LinkTask | VideoTask, Links]:
    snapshot = library.latest_snapshot()
    candidates.rebuild_if_stale(max_deleted_fraction=1)
    table = snapshot.tables[KEYPOINTS]
    pick = candidates.among(snapshot, table.present)
    tasks: list[LinkTask | VideoTask] = []
    for (picture,) in batch:
        with library.read() as db:
            if footage := videos.footage_of_picture(db, picture):
                tasks.append(task_of_picture(db, picture, footage) or LinkTask(picture, {}, {}))
                continue
        offered: list[int] = []
        if (row := snapshot.row_of(picture)) is not None:
            rows = pick(Probe.of_row(table.columns, row), OFFERED + 1)
            offered = [other for other in snapshot.ids[rows].tolist() if other != picture]
        if offered:
            with library.read() as db:
                tasks.append(_task(db, picture, offered))
        else:
            tasks.append(LinkTask(picture, {}, {}))
    return Job(_links_of, list, tasks)


def _links_of(task: LinkTask | VideoTask) -> Links:
    return links_of(task) if isinstance(task, LinkTask) else links_of_video(task)


def _task(db: Database, picture: int, offered: list[int]) -> LinkTask:
    """Other shots are left out before any pixel is compared, so a burst costs next to nothing."""
    if len(offered) >= OFFERED:
        # A long burst can crowd a frame's own edits out of the look-up.
        offered = [
            *dict.fromkeys(photo_files.pictures_of_same_second(db, picture, OFFERED) + offered)
        ]
    files = photo_files.of_pictures(db, [picture, *offered])
    own = shots_of(files[picture])
    possible = [other for other in offered if not are_other_shots(own, shots_of(files[other]))]
    if not (others := set(possible[:CANDIDATES]) - links.linked_to(db, picture)):
        return LinkTask(picture, {}, {})
    chosen = {each: preferred(files[each]) for each in (picture, *others) if files[each]}
    return LinkTask(picture, links.samples(db, [picture, *others]), chosen)


def _store(db: Database, task: LinkTask | VideoTask, outcome: Links | Failure) -> None:
    if isinstance(outcome, Failure):
        # A disk that does not answer is as one that is away, and must not hold up the others.
        if not outcome.stalled:
            give_up_or_wait(COPIES, outcome)
        outcome = Links({}, outcome.stalled)
    links.record(db, task.id, *outcome)
