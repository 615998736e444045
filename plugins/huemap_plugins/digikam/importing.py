"""Adding digiKam's collections as roots, and its tags as the user's own keywords."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from huemap_plugins.digikam.database import Collection, read_collections
from huemap_plugins.digikam.settings import DATABASE_NAME
from huemap_plugins.digikam.volumes import places_of
from huemap_plugins.roots import root_of
from huemap_protocol import Client, HuemapError, requests, uri_of

_TAGS_A_REQUEST = 500
# What the daemon says of one file or one keyword, as against a fault of its own.
_REFUSALS = ("not-found", "unreadable", "bad-request", "limit")

# A file and one of its keywords.
_Tag = tuple[str, str]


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
    # The cause for each tag that the daemon would not take, such as one on a video.
    refused: list[str] = field(default_factory=list)


def import_library(client: Client, database: Path) -> Iterator[Outcome]:
    file = database / DATABASE_NAME if database.is_dir() else database
    for collection in read_collections(file):
        yield _import(client, collection)


def _import(client: Client, collection: Collection) -> Outcome:
    places, roots = places_of(collection), client.status().roots
    watched = (place for place in places if root_of(place, roots))
    folder = next(filter(_has_files, places), None) or next(watched, None)
    outcome = Outcome(collection.label, folder)
    if folder is None:
        where = f"{places[0]} is empty or missing" if places else "its disk is not mounted"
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

    tags: list[_Tag] = []
    # By type, so that the files which are not pictures spoil few requests.
    for name in sorted(collection.tags, key=lambda name: (os.path.splitext(name)[1], name)):
        file = os.path.join(folder, name)
        if (root and root.offline) or os.path.isfile(file):
            tags += [(file, keyword) for keyword in collection.tags[name]]
        else:
            outcome.missing.append(file)
    taken: list[_Tag] = []
    for start in range(0, len(tags), _TAGS_A_REQUEST):
        taken += _send(client, tags[start : start + _TAGS_A_REQUEST], outcome.refused)
    outcome.tags, outcome.photos = len(taken), len(dict(taken))
    return outcome


def _has_files(folder: str) -> bool:
    """The mount point of a disk that is away is empty."""
    try:
        return bool(os.listdir(folder))
    except OSError:
        return False


def _send(client: Client, tags: list[_Tag], refused: list[str]) -> list[_Tag]:
    """The tags that were taken. One bad tag fails a request, so halving singles it out."""
    keywords = defaultdict(list)
    for file, keyword in tags:
        keywords[uri_of(file)].append(keyword)
    try:
        client.ask(requests.Tag(dict(keywords)))
    except HuemapError as error:
        if error.code not in _REFUSALS:
            raise
        if len(tags) == 1:
            refused.append(error.message)
            return []
        half = len(tags) // 2
        return _send(client, tags[:half], refused) + _send(client, tags[half:], refused)
    return tags
