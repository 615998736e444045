"""A new file with the time and fingerprint of a photo that is gone is that photo, moved."""

import os

from huemap_daemon.scanning.changes import Arrival, Changes
from huemap_daemon.storage.catalog import files
from huemap_daemon.storage.fingerprint import fingerprint_at
from huemap_daemon.storage.library import Library


def trace(library: Library, arrival: Arrival, changes: Changes) -> None:
    """Add the arrival to the changes, with its twin if it has one."""
    twins = []
    if fingerprint := fingerprint_at(arrival.folder + arrival.name):
        with library.read() as db:
            twins = files.twins(db, arrival.stat, fingerprint, arrival.file_id)
    for twin in twins:
        if twin.folder is not None and twin.volume != arrival.volume:
            # Asking another disk could hang, and a move between disks begins as a copy anyway.
            if twin.name != arrival.name:
                continue
        elif twin.folder is not None:
            # The scanner of its own root may not have noticed yet, or that root was renamed.
            if not _is_gone(twin.folder + twin.name):
                continue
            changes.vanished.append(twin.id)
        arrival = arrival._replace(twin=twin.id)
        break
    changes.arrivals.append(arrival)


def _is_gone(path: bytes) -> bool:
    try:
        os.lstat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return False
