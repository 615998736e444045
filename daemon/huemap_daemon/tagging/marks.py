"""The marks by which the user says that photos are not copies of each other."""

from itertools import combinations

from huemap_daemon.storage.userdata import store
from huemap_daemon.tagging.editor import UserDataEditor
from huemap_protocol import HuemapError


def set_not_copies(editor: UserDataEditor, files: list[bytes], marked: bool) -> None:
    """Mark, or unmark, every pair of the files."""
    files = list(dict.fromkeys(files))
    if len(files) < 2 or not all(map(editor.photo_at, files)):
        raise HuemapError("bad-request", "only two photos of the library can be told apart")
    identities = [editor.identify(path) for path in files if marked]
    editor.catch_up()
    with editor.binder.change(files) as change:
        own = list(map(change.bind, identities))
        for one, other in combinations(map(change.bindings_at, files), 2):
            store.undo_dismissals(change.own, one, other)
        for original, copy in combinations(own, 2):
            store.dismiss(change.own, original, copy)
