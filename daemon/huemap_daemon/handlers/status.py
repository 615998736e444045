"""How indexing stands."""

import os

from huemap_daemon import subject
from huemap_daemon.catalog import pictures, tallies
from huemap_daemon.services import Services
from huemap_protocol import replies, requests, uri_of


def status(services: Services, _: requests.Status) -> replies.Status:
    library = services.library
    services.roots.refresh()
    services.config_file.require_sound()
    # In the order that work flows, so that none slips between two looks.
    keepers = {keeper: keeper.scanning for keeper in services.roots.keepers}
    with library.read() as db:
        work = tallies.work_left(db)
        published = library.snapshot.sequence >= pictures.sequence(db)
        photos, offline = tallies.searchable(db, b"/")
        skipped = tallies.skipped_count(db)
        roots = [
            replies.Root(
                uri_of(keeper.root.rstrip(b"/") or b"/"),
                tallies.searchable(db, keeper.root)[0],
                keeper.offline,
                scanning,
                keeper.polled,
                keeper.problem,
            )
            for keeper, scanning in keepers.items()
        ]
    faults = [library.problem, services.indexer.problem, *(keeper.fault for keeper in keepers)]
    pending = max(work.stages.values())
    searchable = published and not work.unsearchable and not any(keepers.values())
    indexed = searchable and not pending
    if indexed:
        services.housekeeper.settle()
    return replies.Status(
        pid=os.getpid(),
        photos=photos,
        pending=pending,
        stages=work.stages,
        skipped=skipped,
        offline=offline,
        roots=roots,
        unsearchable=work.unsearchable,
        searchable=searchable,
        complete=indexed and services.maps.up_to_date,
        paused=services.indexer.paused,
        problem=next(filter(None, faults), None),
        warnings=[
            problem
            for problem in (services.binder.problem, subject.MODEL and subject.why_unusable())
            if problem
        ],
    )


def skipped(services: Services, request: requests.Skipped) -> replies.SkippedFiles:
    with services.library.read() as db:
        found = tallies.skipped(db, request.limit)
    return replies.SkippedFiles([replies.SkippedFile(uri_of(path), why) for path, why in found])
