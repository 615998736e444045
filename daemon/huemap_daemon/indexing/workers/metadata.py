"""Reading what is written about a photo, in a worker: the file's metadata, then its sidecars."""

import os
from datetime import datetime

from huemap_core.imaging import UnreadableError
from huemap_core.imaging.formats import format_of
from huemap_core.imaging.heif_items import lacks_item_data
from huemap_core.imaging.metadata import (
    MAX_SIDECAR_MEGABYTES,
    merge_metadata,
    read_metadata,
    read_takeout,
    read_xmp,
)
from huemap_daemon.indexing.workers.tasks import open_unchanged
from huemap_daemon.storage.catalog.metadata import MetadataResult, MetadataTask
from huemap_daemon.storage.sidecars import names_in

# Just enough for the reader to see that one is over its limit.
_SIDECAR_BYTES = MAX_SIDECAR_MEGABYTES * 10**6 + 1


def read_photo_metadata(task: MetadataTask) -> MetadataResult:
    """A sidecar that cannot be read is named, and the other sources still count."""
    with open_unchanged(task.folder + task.name, task.stat) as file:
        is_cut_off = format_of(file) == "heif" and lacks_item_data(file)
        own = read_metadata(file)
    found, problem, is_partial = [], None, False
    # The user edits XMP, so that outranks what Google once exported.
    for name in sorted(names_in(task.sidecars), key=_is_json):
        try:
            with open(task.folder + name, "rb") as file:
                data = file.read(min(os.fstat(file.fileno()).st_size, _SIDECAR_BYTES))
            found.append(read_takeout(data) if _is_json(name) else read_xmp(data))
        except (UnreadableError, OSError) as error:
            is_partial |= isinstance(error, OSError)
            cause = (error.strerror or "").lower() if isinstance(error, OSError) else error
            problem = problem or f"its sidecar {name.decode(errors='replace')}: {cause}"
    merged = merge_metadata(own, found, os.fsdecode(task.name), datetime.now())
    return MetadataResult(merged, own.keywords, problem, is_partial, is_cut_off, own.provenance)


def _is_json(name: bytes) -> bool:
    return name.lower().endswith(b".json")
