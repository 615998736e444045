"""Adding digiKam's collections as roots, and its tags as keywords."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from huemap_plugins.digikam.database import Collection, read_collections
from huemap_plugins.digikam.settings import DATABASE_NAME
from huemap_plugins.digikam.volumes import locate
from huemap_plugins.roots import root_of
from huemap_protocol import Client, HuemapError, requests, uri_of

_FILES_A_REQUEST = 500
# What the daemon says of one folder, as against a fault of its own.
_REFUSALS = ("not-found", "unreadable", "bad-request", "limit")


@dataclass
class Outcome:
    """An outcome says what became of one collection."""

    label: str
    folder: str | None = None
    newly_watched: bool = False
    # Why none of it was taken.
    problem: str | None = None
    tags: int = 0
    photos: int = 0
    missing: list[str] = field(default_factory=list)
    # The cause for each tag that the daemon would not take, such as one on a song.
    refused: list[str] = field(default_factory=list)


def import_library(client: Client, database: Path) -> Iterator[Outcome]:
    file = database / DATABASE_NAME if database.is_dir() else database
    for collection in read_collections(file):
        yield _import(client, collection)


def _import(client: Client, collection: Collection) -> Outcome:
    (mounted, expected), roots = locate(collection), client.status().roots
    folder = mounted or next((place for place in expected if root_of(place, roots)), None)
    outcome = Outcome(collection.label, folder)
    if folder is None:
        where = f"it is not in {expected[0]}" if expected else "its disk is not mounted"
        outcome.problem = where
        return outcome
    # Adding a root again would accept whatever is mounted there now.
    if (root := root_of(folder, roots)) is None:
        try:
            client.add(folder)
        except HuemapError as error:
            if error.code not in _REFUSALS:
                raise
            outcome.problem = error.message
            return outcome
        outcome.newly_watched = True

    offline = bool(root and root.offline)
    files: list[tuple[str, list[str]]] = []
    for name, tags in sorted(collection.tags.items()):
        file = os.path.join(folder, name)
        # A missing file may have been moved without digiKam, and then keeps what it has.
        if offline or (mounted and os.path.isfile(file)):
            files.append((uri_of(file), tags))
        elif tags:
            outcome.missing.append(file)
    for start in range(0, len(files), _FILES_A_REQUEST):
        batch = dict(files[start : start + _FILES_A_REQUEST])
        taken = client.ask(requests.ImportTags(collection.source, batch, add_only=offline))
        outcome.tags += taken.keywords
        outcome.photos += taken.photos
        outcome.refused += taken.refused
    return outcome
