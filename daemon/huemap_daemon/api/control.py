"""Requests that steer indexing."""

import os
from collections.abc import Callable

from huemap_daemon.indexing.indexer import Indexer
from huemap_daemon.indexing.priority import Priority
from huemap_daemon.scanning.roots import Roots
from huemap_daemon.storage import paths
from huemap_daemon.storage.library import Library
from huemap_protocol import path_of, requests
from huemap_protocol.replies import Done


def hurry(priority: Priority, _: requests.Hurry) -> Done:
    priority.hurry()
    return Done()


def add(roots: Roots, priority: Priority, request: requests.Add) -> Done:
    # Whoever adds a folder mostly waits next, and workers that start idle would be replaced.
    priority.hurry()
    roots.add([paths.folder_at(uri) for uri in request.folders])
    return Done()


def remove(roots: Roots, library: Library, request: requests.Remove) -> Done:
    given = [os.path.normpath(os.fsencode(path_of(uri))) for uri in request.folders]
    roots.remove([paths.as_folder(folder) for folder in given])
    library.compact(max_deleted_fraction=0)
    return Done()


def rescan(roots: Roots, then: Callable[[], None], _: requests.Rescan) -> Done:
    roots.rescan()
    then()
    return Done()


def pause(indexer: Indexer, _: requests.Pause) -> Done:
    indexer.set_paused(True)
    return Done()


def resume(indexer: Indexer, _: requests.Resume) -> Done:
    indexer.set_paused(False)
    return Done()
