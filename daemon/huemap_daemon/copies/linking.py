"""The *copies* stage: verify each picture's candidates once, and store the links that hold."""

from collections.abc import Sequence

from huemap_core.retrieval.copies import Probe, Relation
from huemap_daemon.catalog import links
from huemap_daemon.copies.finder import Finder
from huemap_daemon.database import Database
from huemap_daemon.layouts import COPIES, KEYPOINTS
from huemap_daemon.library import Library
from huemap_daemon.workers import comparing
from huemap_daemon.workers.comparing import LinkTask
from huemap_daemon.workers.jobs import Failure, Job
from huemap_daemon.workers.pool import give_up_or_wait

# A picture with more copies than this joins them through each other.
CANDIDATES = 8

Links = dict[int, Relation]


def job(library: Library, finder: Finder, batch: Sequence[links.Unlinked]) -> Job[LinkTask, Links]:
    snapshot = library.latest_snapshot()
    finder.refile_if_due(lingering=1)
    table = snapshot.tables[KEYPOINTS]
    lookup = finder.lookup(snapshot, table.present)
    tasks = []
    for (picture,) in batch:
        others: set[int] = set()
        if (row := snapshot.row_of(picture)) is not None:
            rows = lookup.candidates(Probe.of_row(table.columns, row), CANDIDATES + 1)
            others = set(snapshot.ids[rows].tolist()) - {picture}
        sizes_and_previews = {}
        if others:
            with library.read() as db:
                others -= links.linked_to(db, picture)
                sizes_and_previews = links.samples(db, [picture, *others])
        tasks.append(LinkTask(picture, sizes_and_previews))
    return Job(comparing.links_of, list, tasks)


def store(db: Database, task: LinkTask, outcome: Links | Failure) -> None:
    if isinstance(outcome, Failure):
        give_up_or_wait(COPIES, outcome)
    links.record(db, task.id, {} if isinstance(outcome, Failure) else outcome)
