"""What the gallery asks of the desktop: the Pictures folder, a viewer and a file manager."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

import platformdirs

from huemap_plugins.gallery import windows
from huemap_protocol import HuemapError, uri_of
from huemap_protocol.process import detach

_FILE_MANAGER = "org.freedesktop.FileManager1"
# Asked over the bus, these reuse a window, which stays behind. Their options for selecting a file:
_SELECTING = {"nautilus": [], "dolphin": ["--select"]}
# xdg-open fails at once or not at all, but may last as long as the viewer.
_FAILURE_SECONDS = 1


def pictures_folder() -> Path | None:
    """A desktop says that it has no Pictures folder by naming the home folder."""
    folder = platformdirs.user_pictures_path()
    return folder if folder.is_dir() and folder != Path.home() else None


def open_file(path: Path) -> None:
    try:
        opener = detach(["xdg-open", str(path)])
    except OSError as error:
        raise HuemapError("not-found", "cannot open it: xdg-open is not installed") from error
    with suppress(subprocess.TimeoutExpired):
        if opener.wait(_FAILURE_SECONDS):
            raise HuemapError("not-found", "cannot open it: the desktop has no program for it")


def reveal(path: Path) -> None:
    """Select the file in the file manager, or else open its folder."""
    from jeepney import DBusAddress, new_method_call

    from huemap_plugins.bus import BusError, call, session_bus

    if windows.lacks_token() and _select_in_new_window(path):
        return
    manager = DBusAddress("/org/freedesktop/FileManager1", _FILE_MANAGER, _FILE_MANAGER)
    try:
        with session_bus() as bus:
            call(bus, new_method_call(manager, "ShowItems", "ass", ([uri_of(path)], "")))
    except BusError:
        open_file(path.parent)


def _select_in_new_window(path: Path) -> bool:
    command = windows.default_command("inode/directory")
    options = _SELECTING.get(os.path.basename(command[0])) if command else None
    return options is not None and windows.open_new_window([*command, *options], str(path))
