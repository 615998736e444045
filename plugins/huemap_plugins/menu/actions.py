"""The table of menu actions."""

import os
from collections.abc import Callable
from typing import NamedTuple

from huemap_plugins.gallery import open_copies, open_map, open_similar, open_unique, open_wall
from huemap_plugins.roots import root_of
from huemap_protocol import Client, limits, scope_of

_IMAGE_TYPES = tuple(
    f"image/{name}"
    for name in (
        *("jpeg", "png", "gif", "webp", "bmp", "tiff", "heif", "avif", "jxl"),
        *("vnd.adobe.photoshop", "x-dcraw", "svg+xml", "svg+xml-compressed"),
        # Viewers list RAW formats one by one, and these four do not count as TIFF.
        *("x-canon-cr3", "x-fuji-raf", "x-olympus-orf", "x-panasonic-rw2"),
    )
)
_VIDEO_TYPES = tuple(
    f"video/{name}"
    for name in (
        *("mp4", "quicktime", "3gpp", "3gpp2", "webm", "mp2t"),
        # Newer desktops know Matroska and AVI by the second name of each.
        *("x-matroska", "matroska", "x-msvideo", "vnd.avi"),
    )
)
PICTURE_TYPES = _IMAGE_TYPES + _VIDEO_TYPES
FOLDER_TYPES = ("inode/directory",)


class Action(NamedTuple):
    """An action is what a menu entry or a search result does when it is clicked."""

    name: str
    label: str
    # For a host that shows a button without its label.
    icon: str
    # The MIME types that it is offered for.
    types: tuple[str, ...]
    # Whether it takes more than one file.
    several: bool
    run: Callable[[Client, list[str]], object]

    @property
    def on_pictures(self) -> bool:
        return self.types == PICTURE_TYPES


def _find_similar(client: Client, files: list[str]) -> None:
    limits.check(len(files), limits.EXAMPLES, "pictures")
    open_similar(client, files)


def _find_copies(client: Client, files: list[str]) -> None:
    open_copies(client, files[0])


def _browse_from(client: Client, files: list[str]) -> None:
    open_map(client, at=files[0])


def _browse_folder(client: Client, folders: list[str]) -> None:
    if folder := _watched(client, folders[0]):
        open_wall(client, scope=scope_of(folder))


def _find_unique(client: Client, folders: list[str]) -> None:
    if folder := _watched(client, folders[0]):
        open_unique(client, folder)


def _watched(client: Client, given: str) -> str | None:
    """Return the folder's true path, unless it is not watched and the user does not want that."""
    folder = os.path.realpath(given, strict=True)
    if root_of(folder, client.status().roots) is None:
        from huemap_plugins.menu.notifications import agrees

        offer = f"{folder} is not watched yet. Add it to index its photos; they are never changed."
        if not agrees("Add this folder to Huemap?", offer, "Add folder"):
            return None
        client.add(folder)
    return folder


ACTIONS = (
    Action("similar", "Find similar images", "edit-find", PICTURE_TYPES, True, _find_similar),
    Action("copies", "Find copies", "edit-copy", PICTURE_TYPES, False, _find_copies),
    Action("map", "Browse by colour", "color-picker", PICTURE_TYPES, False, _browse_from),
    Action("folder", "Browse by colour", "color-picker", FOLDER_TYPES, False, _browse_folder),
    Action("unique", "Find what is only here", "edit-find", FOLDER_TYPES, False, _find_unique),
)
