"""The user's own keywords. Letter case does not make two of them different."""

import unicodedata
from collections import defaultdict
from collections.abc import Mapping

from huemap_daemon.storage import paths
from huemap_daemon.storage.catalog import keywords, photos
from huemap_daemon.storage.userdata import store
from huemap_daemon.tagging.editor import UserDataEditor
from huemap_protocol import HuemapError, limits


def add(editor: UserDataEditor, given: Mapping[bytes, list[str]]) -> None:
    wanted = {editor.identify(path): list(map(cleaned, words)) for path, words in given.items()}
    editor.catch_up()
    with editor.binder.change(given) as change:
        for identity, words in wanted.items():
            store.add_keywords(change.own, change.bind(identity), words)


def remove(editor: UserDataEditor, given: Mapping[bytes, list[str]]) -> None:
    editor.catch_up(after_scan=True)
    unwanted: dict[bytes, set[str]] = defaultdict(set)
    for path, typed in given.items():
        photo = editor.photo_at(editor.identify(path).path)
        words = {cleaned(word).casefold() for word in typed}
        with editor.library.read() as db:
            fixed = keywords.only_in_files(db, photo.id) if photo else []
            partners = photos.partners_of(db, [photo]) if photo else []
        for keyword in (keyword for keyword in fixed if keyword.casefold() in words):
            where = f"{paths.shown(path)} or its sidecar, which Huemap only reads"
            raise HuemapError("bad-request", f"{keyword!r} is written in {where}")
        # A RAW's keywords show on its JPEG, so that is where the user takes them off.
        for file in (path, *(partner.path for partner in partners)):
            unwanted[file] |= words
    with editor.binder.change(unwanted) as change:
        for path, words in unwanted.items():
            bound = change.bindings_at(path)
            had = store.keywords_of(change.own, bound)
            store.remove_keywords(change.own, bound, [w for w in had if w.casefold() in words])


def counts(editor: UserDataEditor, files: list[bytes]) -> list[tuple[str, int]]:
    """Count every keyword, the files' own too, on these files or else in the whole library."""
    identities = list(map(editor.identify, files))
    editor.catch_up()
    ids = [photo.id for identity in identities if (photo := editor.photo_at(identity.path))]
    with editor.library.read() as db:
        return keywords.counts(db, ids if files else None)


def cleaned(keyword: str) -> str:
    limits.check(len(keyword), limits.TEXT_CHARACTERS, "characters in a keyword")
    levels = (" ".join(level.split()) for level in unicodedata.normalize("NFC", keyword).split("/"))
    tidy = "/".join(filter(None, levels))
    if not tidy.strip(" ,/|_-"):
        raise HuemapError("bad-request", f"a keyword needs a word in it, and {keyword!r} has none")
    return tidy
