"""Where a collection is now: digiKam names its disk, not its mount point."""

import json
import os
import subprocess
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from huemap_plugins.digikam.database import Collection

_LIST_MOUNTS = ("findmnt", "--json", "--list", "--output", "TARGET,SOURCE,UUID,LABEL")
# digiKam 8 leaves this file in each collection, and keeps its text as `fileuuid`.
_MARKER = ".dtrash/digikam.uuid"
_MARKER_BYTES = 36


class Location(NamedTuple):
    """A location has the collection's folder if it is mounted, and the folders it is known at."""

    mounted: str | None
    expected: list[str]


def locate(collection: Collection) -> Location:
    # Not parse_qs: Qt leaves a plus sign as it is, and "#" starts no fragment here.
    address = urlsplit(collection.identifier, allow_fragments=False)
    pairs = (pair.partition("=") for pair in address.query.split("&"))
    query = [(key, unquote(value)) for key, _, value in pairs]
    within = collection.folder_on_volume.lstrip("/")

    def folders_on(bases: list[str]) -> list[str]:
        return [os.path.realpath(Path(base, within)) for base in bases if os.path.isabs(base)]

    mounts = _mounts()
    bases = [value for key, value in query if key in ("path", "mountpath")]
    for key, value in query:
        if key in ("uuid", "label"):
            # digiKam writes a FAT or NTFS disk's UUID in lower case.
            bases += [m["target"] for m in mounts if m[key] and m[key].lower() == value.lower()]
    expected = folders_on(bases)
    if marker := dict(query).get("fileuuid"):
        found = _marked(expected, marker)
        # Without its marker, a share's mount point holds some other share.
        if found or address.scheme == "networkshareid":
            return Location(next(iter(found), None), expected)
        # Only disks are searched, since a share whose server is down would hang.
        disks = [m["target"] for m in mounts if (m["source"] or "").startswith("/dev/")]
        # Of several copies, none can be told to be the collection.
        if len(found := _marked(folders_on(disks), marker)) == 1:
            return Location(found[0], expected)
    return Location(next(filter(_has_files, expected), None), expected)


def _mounts() -> list[dict[str, str]]:
    listed = subprocess.run(_LIST_MOUNTS, capture_output=True, check=False).stdout
    return list(json.loads(os.fsdecode(listed))["filesystems"]) if listed else []


def _marked(folders: list[str], marker: str) -> list[str]:
    """Return the folders with this marker. One that is mounted in two places counts once."""
    found: list[str] = []
    for folder in folders:
        try:
            with open(Path(folder, _MARKER), "rb") as file:
                matches = os.fsdecode(file.read(_MARKER_BYTES)) == marker
            if matches and not any(os.path.samefile(folder, other) for other in found):
                found.append(folder)
        except OSError:
            continue
    return found


def _has_files(folder: str) -> bool:
    """The mount point of a disk that is away is empty."""
    try:
        return bool(os.listdir(folder))
    except OSError:
        return False
