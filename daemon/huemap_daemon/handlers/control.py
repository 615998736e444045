"""Requests that steer indexing."""

import os

from huemap_daemon import paths
from huemap_daemon.services import Services
from huemap_protocol import path_of, requests
from huemap_protocol.replies import Done


def add(services: Services, request: requests.Add) -> Done:
    services.roots.add([paths.folder_at(uri) for uri in request.folders])
    return Done()


def remove(services: Services, request: requests.Remove) -> Done:
    given = [os.path.normpath(os.fsencode(path_of(uri))) for uri in request.folders]
    services.roots.remove([paths.as_folder(folder) for folder in given])
    services.finder.refile_if_due(lingering=0)
    services.sieving.renew_if_due(lingering=0)
    return Done()


def rescan(services: Services, _: requests.Rescan) -> Done:
    services.roots.refresh()
    services.config_file.require_sound()
    for keeper in services.roots.keepers:
        keeper.rescan()
    services.housekeeper.note_rescan()
    return Done()


def pause(services: Services, _: requests.Pause) -> Done:
    services.indexer.set_paused(True)
    return Done()


def resume(services: Services, _: requests.Resume) -> Done:
    services.indexer.set_paused(False)
    return Done()
