"""Requests about the user's own keywords and marks."""

from huemap_daemon.query.references import path_of_reference
from huemap_daemon.query.results import match_of
from huemap_daemon.scanning.roots import Roots
from huemap_daemon.storage.library import Library
from huemap_daemon.tagging import imports, keywords, marks
from huemap_daemon.tagging.editor import UserDataEditor
from huemap_protocol import limits, replies, requests
from huemap_protocol.replies import Done


def tag(library: Library, editor: UserDataEditor, request: requests.Tag) -> Done:
    keywords.add(editor, _by_path(library, request.keywords))
    return Done()


def untag(library: Library, editor: UserDataEditor, request: requests.Untag) -> Done:
    keywords.remove(editor, _by_path(library, request.keywords))
    return Done()


def import_tags(
    library: Library, editor: UserDataEditor, request: requests.ImportTags
) -> replies.Imported:
    given = {path_of_reference(library, photo): words for photo, words in request.keywords.items()}
    return imports.import_keywords(editor, request.source, given, add_only=request.add_only)


def list_keywords(
    library: Library, roots: Roots, editor: UserDataEditor, request: requests.ListKeywords
) -> replies.Keywords:
    complete = not roots.scanning and not library.snapshot.reading
    found = keywords.counts(editor, [path_of_reference(library, each) for each in request.photos])
    return replies.Keywords([replies.Keyword(*count) for count in found], complete)


def dismiss(library: Library, editor: UserDataEditor, request: requests.Dismiss) -> Done:
    pair = requests.DismissGroup([request.original, request.copy], request.undo)
    return dismiss_group(library, editor, pair)


def dismiss_group(library: Library, editor: UserDataEditor, request: requests.DismissGroup) -> Done:
    limits.check(len(request.photos), limits.EXAMPLES, "photos")
    files = [path_of_reference(library, reference) for reference in request.photos]
    marks.set_not_copies(editor, files, not request.undo)
    return Done()


def dismissals(
    library: Library, editor: UserDataEditor, _: requests.Dismissals
) -> replies.Dismissals:
    editor.catch_up()
    pairs = [[match_of(library, photo) for photo in pair] for pair in editor.binder.dismissed()]
    return replies.Dismissals([replies.Dismissal(*pair) for pair in pairs])


def _by_path(library: Library, given: dict[str, list[str]]) -> dict[bytes, list[str]]:
    return {path_of_reference(library, photo): words for photo, words in given.items() if words}
