"""Keywords that another program keeps. Each import replaces what its source gave before."""

from collections.abc import Mapping

from huemap_daemon.storage.userdata import store
from huemap_daemon.storage.userdata.store import Identity
from huemap_daemon.tagging.editor import UserDataEditor
from huemap_daemon.tagging.keywords import cleaned
from huemap_protocol import HuemapError
from huemap_protocol.replies import Imported


def import_keywords(
    editor: UserDataEditor, source: str, given: Mapping[bytes, list[str]], *, add_only: bool
) -> Imported:
    """A file or a keyword that is refused does not hold up the others."""
    editor.catch_up(after_scan=not add_only)
    wanted: dict[Identity, list[str]] = {}
    refused: list[str] = []
    for path, words in given.items():
        try:
            if words:
                identity = editor.identify(path)
                wanted[identity] = _usable(words, refused)
        except HuemapError as error:
            refused += [error.message] * len(words)
    untagged = [path for path, words in given.items() if not words]
    touched = [identity.path for identity in wanted] + editor.binder.tagged_by(source, untagged)
    with editor.binder.change(touched) as change:
        if not add_only:
            for path in touched:
                store.remove_source(change.own, change.bindings_at(path), source)
        for identity, words in wanted.items():
            if words:
                store.add_keywords(change.own, change.bind(identity), words, source)
        store.drop_unused(change.own, [each for at in touched for each in change.bindings_at(at)])
    counts = [len(words) for words in wanted.values() if words]
    return Imported(sum(counts), len(counts), refused)


def _usable(words: list[str], refused: list[str]) -> list[str]:
    usable = []
    for word in words:
        try:
            usable.append(cleaned(word))
        except HuemapError as error:
            refused.append(error.message)
    return usable
