"""The user's own keywords."""

import os
import unicodedata
from collections import defaultdict

from huemap_daemon import paths
from huemap_daemon.catalog import keywords, photos
from huemap_daemon.fingerprint import fingerprint_at, stat_of
from huemap_daemon.handlers.examples import unreachable
from huemap_daemon.scanning.names import is_picture
from huemap_daemon.services import Services
from huemap_daemon.userdata import store
from huemap_daemon.userdata.store import Identity
from huemap_daemon.userdata.whereabouts import identity_of
from huemap_protocol import HuemapError, limits, replies, requests


def tag(services: Services, request: requests.Tag) -> replies.Done:
    wanted = {
        _target(services, paths.file_at(uri)): [_cleaned(word) for word in words]
        for uri, words in request.keywords.items()
        if words
    }
    services.housekeeper.follow_photos()
    with services.binder.change({target.path for target in wanted}) as change:
        for target, words in wanted.items():
            had = {
                w.casefold() for w in store.keywords_of(change.own, change.bindings_at(target.path))
            }
            if new := [word for word in words if word.casefold() not in had]:
                store.add_keywords(change.own, change.bind(target), new)
    return replies.Done()


def untag(services: Services, request: requests.Untag) -> replies.Done:
    services.housekeeper.follow_photos(after_scan=True)
    unwanted: dict[bytes, set[str]] = defaultdict(set)
    for uri, given in request.keywords.items():
        path, words = (
            _target(services, paths.file_at(uri)).path,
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
    files = [_target(services, paths.file_at(uri)).path for uri in request.photos]
    services.housekeeper.follow_photos()
    with services.library.read() as db:
        ids = [photo.id for path in files if (photo := photos.at(db, path))]
        counts = keywords.counts(db, ids if files else None)
    return replies.Keywords([replies.Keyword(*count) for count in counts])


def _cleaned(keyword: str) -> str:
    limits.check(len(keyword), limits.TEXT_CHARACTERS, "characters in a keyword")
    levels = (" ".join(level.split()) for level in unicodedata.normalize("NFC", keyword).split("/"))
    cleaned = "/".join(filter(None, levels))
    if not keywords.terms_of(cleaned):
        raise HuemapError("bad-request", f"a keyword needs a word in it, and {keyword!r} has none")
    return cleaned


def _target(services: Services, path: bytes) -> Identity:
    """A file that the scan has not reached yet will do, and so will one on a disk that is away."""
    keeper = services.roots.keeper_of(path)
    with services.library.read() as db:
        photo = photos.at(db, path)
    if photo and not photo.online:
        return identity_of(photo)
    if keeper and keeper.offline:
        return Identity(path, None, None, 0)
    try:
        size, mtime, _ = stat_of(os.stat(path))
    except OSError as error:
        raise unreachable(path, error) from error
    if keeper is None or not is_picture(path) or not os.path.isfile(path):
        cause = "a picture" if keeper else "in a watched folder; `huemap add` adds one"
        raise HuemapError("not-found", f"{paths.shown(path)} is not {cause}")
    if photo and photo.fingerprint and (photo.size, photo.mtime) == (size, mtime):
        return identity_of(photo)
    return Identity(path, fingerprint_at(path), None, mtime)


def _with_partners(services: Services, path: bytes) -> list[bytes]:
    with services.library.read() as db:
        if (photo := photos.at(db, path)) is None:
            return [path]
        pair = photos.raws_of(db, [photo.id]) + photos.with_ids(db, [photo.partner or 0])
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
