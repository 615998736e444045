"""Huemap in the right-click menu of Nautilus, Nemo and Caja.

This runs inside the file manager, in the system's Python: it may import only the standard library
and `gi`, and it must never wait.
"""

from __future__ import annotations

import html
import importlib
from pathlib import Path
from typing import Any

import gi
from gi.repository import Gio, GLib, GObject

# Filled in by `huemap install`.
SETTINGS: dict[str, Any] = {}

_ICON = "org.huemap.Huemap"
_NOTIFICATIONS = "org.freedesktop.Notifications"
# From the folder: nautilus-python/extensions, and so on. The host has chosen the version.
_HOST_NAME = Path(__file__).parents[1].name.split("-")[0].capitalize()
_host = importlib.import_module(f"gi.repository.{_HOST_NAME}")


class HuemapMenu(GObject.GObject, _host.MenuProvider):  # type: ignore[misc, name-defined]
    """This adds the menu entries. Nemo, Caja and old Nautilus pass a window before the files."""

    def get_file_items(self, *arguments: Any) -> list[Any]:
        return _items("selection", arguments[-1])

    def get_background_items(self, *arguments: Any) -> list[Any]:
        return _items("background", [arguments[-1]])


def _items(place: str, files: list[Any]) -> list[Any]:
    # One file stands for all of its type, since a selection can be a whole library.
    of_type = {file.get_mime_type(): file for file in files}
    items = []
    for name, label, types, several in SETTINGS["actions"]:
        fitting = {kind for kind, file in of_type.items() if _fits(file, types)}
        if fitting and (several or len(files) == 1):
            item = _host.MenuItem(name=f"Huemap::{place}_{name}", label=label, icon=_ICON)
            item.connect("activate", _start, name, files, fitting)
            items.append(item)
    return items


def _fits(file: Any, types: list[str]) -> bool:
    virtual_folder = file.is_directory() and file.get_uri_scheme() != "file"
    return not virtual_folder and any(map(file.is_mime_type, types))


def _start(_item: Any, name: str, files: list[Any], fitting: set[str]) -> None:
    # In "Recent" and in search results, the activation URI is the real file's.
    uris = [file.get_activation_uri() for file in files if file.get_mime_type() in fitting]
    paths = [Gio.File.new_for_uri(uri).get_path() for uri in uris]
    if None in paths:
        _notify(f"{uris[paths.index(None)]} is not a file on this computer or on a mounted share")
        return
    launcher = Gio.SubprocessLauncher.new(Gio.SubprocessFlags.STDERR_PIPE)
    if token := _activation_token():
        launcher.setenv("XDG_ACTIVATION_TOKEN", token, True)
        launcher.setenv("DESKTOP_STARTUP_ID", token, True)
    try:
        child = launcher.spawnv([*SETTINGS["command"], name, *paths])
    except GLib.Error as error:
        _notify(error.message)
    else:
        child.communicate_async(None, None, _finished)


def _activation_token() -> str | None:
    """Return the token with which the browser may take the focus from the file manager."""
    try:
        # It must be the host's own, since two versions in one process would crash it.
        gi.require_version("Gdk", "4.0" if _host._version.startswith("4") else "3.0")
    except ValueError:
        return None
    from gi.repository import Gdk

    context = Gdk.Display.get_default().get_app_launch_context()
    program = Gio.AppInfo.create_from_commandline("huemap", "Huemap", Gio.AppInfoCreateFlags.NONE)
    token: str | None = context.get_startup_notify_id(program, [])
    return token


def _finished(child: Any, result: Any) -> None:
    """A broken installation cannot report itself."""
    errors = child.communicate_finish(result)[-1].get_data().decode(errors="replace")
    told = child.get_if_exited() and child.get_exit_status() == SETTINGS["notified_status"]
    if not child.get_successful() and not told:
        _notify(errors.strip().rpartition("\n")[2] or "it ended early; try `huemap doctor`")


def _notify(cause: str) -> None:
    body = html.escape(cause, quote=False)
    fields: tuple[Any, ...] = ("Huemap", 0, _ICON, "Huemap cannot show this", body, [], {}, -1)
    Gio.bus_get_sync(Gio.BusType.SESSION).call(
        _NOTIFICATIONS,
        "/org/freedesktop/Notifications",
        _NOTIFICATIONS,
        "Notify",
        GLib.Variant("(susssasa{sv}i)", fields),
        None,
        Gio.DBusCallFlags.NONE,
        -1,
    )
