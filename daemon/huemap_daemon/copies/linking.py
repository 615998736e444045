"""The *copies* stage: verify each picture's candidates once, and store the links that hold."""

from collections.abc import Sequence
from functools import partial

from huemap_core.retrieval.copies import Probe, Relation
from huemap_daemon.copies.candidates import CopyCandidates
from huemap_daemon.copies.comparing import LinkTask, links_of
from huemap_daemon.indexing.stages import Stage
from huemap_daemon.indexing.workers.jobs import Failure, Job
from huemap_daemon.indexing.workers.pool import give_up_or_wait
from huemap_daemon.storage.catalog import links
from huemap_daemon.storage.database import Database
from huemap_daemon.storage.library import Library
from huemap_daemon.storage.record_schema import COPIES, KEYPOINTS

# A picture with more copies than this joins them through each other.
CANDIDATES = 8

Links = dict[int, Relation]


def linking_stage(library: Library, candidates: CopyCandidates) -> Stage:
    return Stage(COPIES, links.due, 64, partial(_job, library, candidates), _store)


def _job(
    library: Library, candidates: CopyCandidates, batch: Sequence[links.UnlinkedPicture]
) -> Job[LinkTask, Links]:
    snapshot = library.latest_snapshot()
    candidates.rebuild_if_stale(max_deleted_fraction=1)
    table = snapshot.tables[KEYPOINTS]
    pick = candidates.among(snapshot, table.present)
    tasks = []
    for (picture,) in batch:
        others: set[int] = set()
        if (row := snapshot.row_of(picture)) is not None:
            rows = pick(Probe.of_row(table.columns, row), CANDIDATES + 1)
            others = set(snapshot.ids[rows].tolist()) - {picture}
        sizes_and_previews = {}
        if others:
            with library.read() as db:
                others -= links.linked_to(db, picture)
                sizes_and_previews = links.samples(db, [picture, *others])
        tasks.append(LinkTask(picture, sizes_and_previews))
    return Job(links_of, list, tasks)


def _store(db: Database, task: LinkTask, outcome: Links | Failure) -> None:
    if isinstance(outcome, Failure):
        give_up_or_wait(COPIES, outcome)
    links.record(db, task.id, {} if isinstance(outcome, Failure) else outcome)
