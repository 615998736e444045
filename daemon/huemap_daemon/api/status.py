"""Requests that report on the library and its indexing. None of them changes anything."""

import os
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from huemap_daemon.indexing.indexer import Indexer
from huemap_daemon.scanning.roots import Roots
from huemap_daemon.storage import paths
from huemap_daemon.storage.catalog import counts, pictures
from huemap_daemon.storage.library import Library
from huemap_protocol import path_of, replies, requests, uri_of


class StatusSources(NamedTuple):
    """These are the parts that a status reports on."""

    library: Library
    roots: Roots
    indexer: Indexer
    feature_stages: list[str]
    # It tells whether the work that follows indexing, such as training the maps, is done.
    is_settled: Callable[[], bool]
    warnings: Callable[[], list[str | None]]


def status(sources: StatusSources, _: requests.Status) -> replies.Status:
    library, roots, indexer = sources.library, sources.roots, sources.indexer
    # Settling can drop a root, so it is asked first. The rest is asked in the order that work
    # flows, so that none slips between two looks.
    revision, was_settled, is_current = library.revision, sources.is_settled(), roots.is_current()
    scanners = {scanner: scanner.scanning for scanner in roots.scanners}
    with library.read() as db:
        work = counts.work_left(db, sources.feature_stages)
        published = library.snapshot.sequence >= pictures.sequence(db)
        (photos, offline), skipped = counts.searchable(db, b"/"), counts.skipped_count(db)
        watched = [
            replies.Root(
                paths.uri_of_folder(scanner.root),
                counts.searchable(db, scanner.root)[0],
                scanner.offline,
                scanning,
                scanner.polled,
                scanner.problem,
            )
            for scanner, scanning in scanners.items()
        ]
    faults = [library.problem, indexer.problem, *(scanner.fault for scanner in scanners)]
    unindexed = sum((scanner.unindexed.total for scanner in scanners), Counter[str]())
    pending = max(work.stages.values())
    searchable = is_current and published and not work.unsearchable and not any(scanners.values())
    return replies.Status(
        pid=os.getpid(),
        photos=photos,
        pending=pending,
        stages=work.stages,
        skipped=skipped,
        offline=offline,
        roots=watched,
        unsearchable=work.unsearchable,
        searchable=searchable,
        complete=searchable and not pending and was_settled and sources.is_settled(),
        paused=indexer.paused,
        problem=next(filter(None, faults), None),
        warnings=list(filter(None, sources.warnings())),
        revision=revision,
        unindexed=dict(sorted(unindexed.items(), key=lambda item: (-item[1], item[0]))),
    )


def folders(library: Library, roots: Roots, request: requests.Folders) -> replies.Folders:
    top = paths.as_folder(os.fsencode(path_of(request.parent or "file:///")))
    outermost_first = sorted(scanner.root for scanner in roots.scanners)
    totals, nested = Counter[bytes](), set[bytes]()
    with library.read() as db:
        for folder, photos in counts.by_folder(db, top):
            child = folder[: folder.find(b"/", len(top)) + 1]
            if not request.parent:
                child = next((root for root in outermost_first if folder.startswith(root)), b"")
            totals[child] += photos
            nested.update([child] * (folder != child))
    children = sorted(filter(None, totals), key=bytes.lower)
    return replies.Folders(
        [replies.Folder(paths.uri_of_folder(c), totals[c], c in nested) for c in children]
    )


def skipped(library: Library, request: requests.Skipped) -> replies.SkippedFiles:
    with library.read() as db:
        found = counts.skipped(db, request.limit)
    return replies.SkippedFiles([replies.SkippedFile(uri_of(path), why) for path, why in found])
