"""Requests that steer indexing."""

import os
from collections.abc import Callable

from huemap_daemon.indexing.indexer import Indexer
from huemap_daemon.scanning.roots import Roots
from huemap_daemon.storage import paths
from huemap_daemon.storage.library import Library
from huemap_protocol import path_of, requests
from huemap_protocol.replies import Done


def add(roots: Roots, request: requests.Add) -> Done:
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
