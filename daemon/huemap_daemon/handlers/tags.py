"""The user's own keywords."""

import os
import unicodedata
from typing import NamedTuple

from huemap_daemon import paths
from huemap_daemon.catalog import keywords, photos
from huemap_daemon.fingerprint import fingerprint_at, stat_of
from huemap_daemon.handlers.examples import unreachable
from huemap_daemon.scanning.names import is_picture
from huemap_daemon.services import Services
from huemap_daemon.userdata import store
from huemap_protocol import HuemapError, limits, replies, requests


class _Target(NamedTuple):
    path: bytes
    fingerprint: bytes | None
    mtime: int


def tag(services: Services, request: requests.Tag) -> replies.Done:
    wanted = {
        _target(services, paths.file_at(uri)): [_cleaned(word) for word in words]
        for uri, words in request.keywords.items()
        if words
    }
    services.housekeeper.follow_photos()
    with services.binder.change() as (own, touched):
        for target, words in wanted.items():
            had = {word.casefold() for word in store.keywords_at(own, target.path)}
            if new := [word for word in words if word.casefold() not in had]:
                store.add_keywords(own, store.binding_at(own, *target), new)
                touched.add(target.path)
    return replies.Done()


def untag(services: Services, request: requests.Untag) -> replies.Done:
    unwanted = {
        paths.file_at(uri): {_cleaned(word).casefold() for word in words}
        for uri, words in request.keywords.items()
    }
    for path, words in unwanted.items():
        _require_removable(services, _target(services, path).path, words)
    services.housekeeper.follow_photos()
    with services.binder.change() as (own, touched):
        for path, words in unwanted.items():
            # A RAW's keywords show on its JPEG, so that is where the user takes them off.
            for file in _with_partners(services, path):
                had = store.keywords_at(own, file)
                store.remove_keywords(own, file, [word for word in had if word.casefold() in words])
                touched.add(file)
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


def _target(services: Services, path: bytes) -> _Target:
    """A file that the scan has not reached yet will do, and so will one on a disk that is away."""
    keeper = services.roots.keeper_of(path)
    with services.library.read() as db:
        photo = photos.at(db, path)
    if photo and not photo.online:
        return _Target(path, photo.fingerprint, photo.mtime)
    if keeper and keeper.offline:
        return _Target(path, None, 0)
    try:
        size, mtime, _ = stat_of(os.stat(path))
    except OSError as error:
        raise unreachable(path, error) from error
    if keeper is None or not is_picture(path) or not os.path.isfile(path):
        cause = "a picture" if keeper else "in a watched folder; `huemap add` adds one"
        raise HuemapError("not-found", f"{paths.shown(path)} is not {cause}")
    known = photo.fingerprint if photo and (photo.size, photo.mtime) == (size, mtime) else None
    return _Target(path, known or fingerprint_at(path), mtime)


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
