"""The user's own keywords."""

import os
import unicodedata
from collections import defaultdict

from huemap_daemon import paths
from huemap_daemon.catalog import keywords, photos
from huemap_daemon.fingerprint import fingerprint_at, stat_of
from huemap_daemon.handlers import references
from huemap_daemon.handlers.examples import unreachable
from huemap_daemon.scanning.mounts import mount_of
from huemap_daemon.scanning.names import is_picture
from huemap_daemon.services import Services
from huemap_daemon.userdata import store
from huemap_daemon.userdata.store import Identity
from huemap_daemon.userdata.whereabouts import identity_of
from huemap_protocol import HuemapError, limits, replies, requests
from huemap_protocol.uris import FILE_SCHEME


def tag(services: Services, request: requests.Tag) -> replies.Done:
    wanted = {
        identify(services, _path_of(services, uri)): [_cleaned(word) for word in words]
        for uri, words in request.keywords.items()
        if words
    }
    services.housekeeper.follow_photos()
    with services.binder.change({target.path for target in wanted}) as change:
        for target, words in wanted.items():
            binding = change.bind(target)
            had = {word.casefold() for word in store.keywords_of(change.own, [binding])}
            store.add_keywords(change.own, binding, [w for w in words if w.casefold() not in had])
    return replies.Done()


def untag(services: Services, request: requests.Untag) -> replies.Done:
    services.housekeeper.follow_photos(after_scan=True)
    unwanted: dict[bytes, set[str]] = defaultdict(set)
    for uri, given in request.keywords.items():
        path, words = (
            identify(services, _path_of(services, uri)).path,
            {_cleaned(w).casefold() for w in given},
        )
        _require_removable(services, path, words)
        # A RAW's keywords show on its JPEG, so that is where the user takes them off.
        for file in _with_partners(services, path):
            unwanted[file] |= words
    with services.binder.change(unwanted) as change:
        for path, words in unwanted.items():
            bound = change.bindings_at(path)
            had = store.keywords_of(change.own, bound)
            store.remove_keywords(change.own, bound, [w for w in had if w.casefold() in words])
    return replies.Done()


def list_keywords(services: Services, request: requests.ListKeywords) -> replies.Keywords:
    files = [identify(services, _path_of(services, uri)).path for uri in request.photos]
    services.housekeeper.follow_photos()
    with services.library.read() as db:
        ids = [photo.id for path in files if (photo := photos.at(db, path))]
        counts = keywords.counts(db, ids if files else None)
    complete = not services.roots.scanning and not services.library.snapshot.reading
    return replies.Keywords([replies.Keyword(*count) for count in counts], complete)


def _path_of(services: Services, reference: str) -> bytes:
    if reference.startswith(FILE_SCHEME):
        return paths.file_at(reference)
    number = references.photo_number(services.library, reference)
    with services.library.read() as db:
        for photo in photos.with_numbers(db, [number]).values():
            return photo.path
    raise HuemapError("not-found", "that photo is no longer in the library")


def _cleaned(keyword: str) -> str:
    limits.check(len(keyword), limits.TEXT_CHARACTERS, "characters in a keyword")
    levels = (" ".join(level.split()) for level in unicodedata.normalize("NFC", keyword).split("/"))
    cleaned = "/".join(filter(None, levels))
    if not keywords.terms_of(cleaned):
        raise HuemapError("bad-request", f"a keyword needs a word in it, and {keyword!r} has none")
    return cleaned


def identify(services: Services, path: bytes) -> Identity:
    """A file that the scan has not reached yet will do, and so will one on a disk that is away."""
    keeper = services.roots.keeper_of(path)
    with services.library.read() as db:
        photo = photos.at(db, path)
    seems_away = (photo and not photo.online) or (keeper and keeper.offline)
    if keeper and seems_away and not keeper.stuck and os.path.exists(path):
        # Its disk may be back, with other files at the paths that the catalog knows.
        keeper.rescan()
        services.housekeeper.follow_photos(after_scan=True)
        with services.library.read() as db:
            photo = photos.at(db, path)
    if photo and not photo.online:
        return identity_of(photo)
    if keeper and keeper.offline:
        return Identity(path, None, None, 0, b"")
    try:
        size, mtime, _ = stat_of(os.stat(path))
    except OSError as error:
        raise unreachable(path, error) from error
    if keeper is None or not is_picture(path) or not os.path.isfile(path):
        cause = "a picture" if keeper else "in a watched folder; `huemap add` adds one"
        raise HuemapError("not-found", f"{paths.shown(path)} is not {cause}")
    file_id = mount_of(services.roots.mounts, path).file_id_at(path)
    if photo and photo.fingerprint and (photo.size, photo.mtime) == (size, mtime):
        return identity_of(photo)._replace(file_id=file_id)
    return Identity(path, fingerprint_at(path), None, mtime, file_id)


def _with_partners(services: Services, path: bytes) -> list[bytes]:
    with services.library.read() as db:
        if (photo := photos.at(db, path)) is None:
            return [path]
        pair = photos.partners_of(db, [photo])
    return [path, *(other.path for other in pair)]


def _require_removable(services: Services, path: bytes, words: set[str]) -> None:
    with services.library.read() as db:
        photo = photos.at(db, path)
        fixed = keywords.only_in_files(db, photo.id) if photo else []
    for keyword in fixed:
        if keyword.casefold() in words:
            raise HuemapError(
                "bad-request",
                f"{keyword!r} is written in {paths.shown(path)} or its sidecar, "
                "which Huemap only reads",
            )
