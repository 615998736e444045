"""Carry out one click, and show a failure as a notification."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

from huemap_plugins.gallery import open_map, open_search, open_similar
from huemap_plugins.gallery.browser import is_desktop_click
from huemap_plugins.gallery.desktop import open_file
from huemap_plugins.menu.actions import ACTIONS
from huemap_plugins.menu.names import restored
from huemap_plugins.nautilus import NOTIFIED_STATUS
from huemap_protocol import Client, HuemapError


def _open_photo(client: Client, files: list[str]) -> None:
    if os.path.exists(files[0]):
        open_file(Path(files[0]))
    else:
        # Its disk is away, but the gallery has its preview.
        open_similar(client, files)


# The menu's, then those of the launcher and of desktop search.
_CLICKS: dict[str, Callable[[Client, list[str]], object]] = {
    **{action.name: action.run for action in ACTIONS},
    "gallery": lambda client, _: open_map(client),
    "search": lambda client, words: open_search(client, " ".join(words)),
    "open": _open_photo,
}


def main(name: str = "gallery", *given: str) -> int:
    is_desktop_click.set(True)
    try:
        if name not in _CLICKS:
            raise HuemapError("bad-request", f"no action {name!r}; `huemap install` mends the menu")
        with Client() as client:
            _CLICKS[name if given else "gallery"](client, list(map(restored, given)))
    except (HuemapError, OSError) as error:
        from huemap_plugins.cli.terminal import warn
        from huemap_plugins.menu.notifications import notify

        warn(f"huemap: {error}")
        notify("Huemap cannot show this", str(error))
        return NOTIFIED_STATUS
    return 0


sys.exit(main(*sys.argv[1:]))
