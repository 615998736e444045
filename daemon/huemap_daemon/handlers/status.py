"""How indexing stands."""

import os
from collections import Counter

from huemap_daemon import paths, subject
from huemap_daemon.catalog import pictures, tallies
from huemap_daemon.services import Services
from huemap_protocol import path_of, replies, requests, uri_of


def status(services: Services, _: requests.Status) -> replies.Status:
    library = services.library
    services.roots.refresh()
    services.config_file.require_sound()
    revision = library.revision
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
    if indexed and services.housekeeper.settle():
        return status(services, _)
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
        revision=revision,
    )


def folders(services: Services, request: requests.Folders) -> replies.Folders:
    top = os.fsencode(path_of(request.parent)) if request.parent else b"/"
    top, roots = paths.as_folder(top), sorted(keeper.root for keeper in services.roots.keepers)
    counts, nested = Counter[bytes](), set[bytes]()
    with services.library.read() as db:
        holding = tallies.by_folder(db, top)
    for folder, photos in holding:
        if request.parent:
            child = folder[: folder.find(b"/", len(top)) + 1]
        else:
            child = next((root for root in roots if folder.startswith(root)), b"")
        counts[child] += photos
        nested.update([child] * (folder != child))
    return replies.Folders(
        [
            replies.Folder(uri_of(child.rstrip(b"/") or b"/"), photos, child in nested)
            for child, photos in sorted(counts.items(), key=lambda entry: entry[0].lower())
            if child
        ]
    )


def skipped(services: Services, request: requests.Skipped) -> replies.SkippedFiles:
    with services.library.read() as db:
        found = tallies.skipped(db, request.limit)
    return replies.SkippedFiles([replies.SkippedFile(uri_of(path), why) for path, why in found])
