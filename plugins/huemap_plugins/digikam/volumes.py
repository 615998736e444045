"""Where a collection is now: digiKam names its disk, not its mount point."""

import json
import os
import subprocess
from urllib.parse import unquote, urlsplit

from huemap_plugins.digikam.database import Collection

_LIST_MOUNTS = ("findmnt", "--json", "--list", "--output", "TARGET,UUID,LABEL")


def places_of(collection: Collection) -> list[str]:
    """The folders that it may be in: a share or a disk can have several mount points."""
    # Not parse_qs: Qt leaves a plus sign as it is, and "#" starts no fragment here.
    pairs = (
        pair.partition("=")
        for pair in urlsplit(collection.identifier, allow_fragments=False).query.split("&")
    )
    query = [(key, unquote(value)) for key, _, value in pairs]
    bases = [value for key, value in query if key in ("path", "mountpath")]
    for key, value in query:
        if key in ("uuid", "label"):
            bases += _mount_points(key, value)
    within = collection.folder_on_volume.lstrip("/")
    return [os.path.realpath(os.path.join(base, within)) for base in bases if os.path.isabs(base)]


def _mount_points(column: str, value: str) -> list[str]:
    """digiKam writes a FAT or NTFS disk's UUID in lower case."""
    listed = subprocess.run(_LIST_MOUNTS, capture_output=True, check=False).stdout
    mounts = json.loads(os.fsdecode(listed))["filesystems"] if listed else []
    return [m["target"] for m in mounts if m[column] and m[column].lower() == value.lower()]
