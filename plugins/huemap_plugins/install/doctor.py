"""Whether each part works, and if not, what mends it."""

import os
import shlex
import shutil
import webbrowser
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from huemap_plugins.cli.status import summary
from huemap_plugins.gallery.opening import has_browser
from huemap_plugins.install import files, packages, parts, session, viewers
from huemap_plugins.install.commands import Commands
from huemap_plugins.install.findings import Finding
from huemap_plugins.install.ledger import holds
from huemap_plugins.programs import programs_for
from huemap_protocol import Client, HuemapError, Places, Status, replies

_REINSTALL = "huemap install"
_WATCH_SETTING = "fs.inotify.max_user_watches"
_DECODERS = {"pillow_heif": "HEIC", "pillow_jxl": "JPEG XL", "rawpy": "RAW"}


def examine() -> Iterator[Finding]:
    yield from _library()
    yield _decoders()
    yield _browser()
    yield from _desktop()
    yield from _displaced_viewers()


def _library() -> Iterator[Finding]:
    places = Places.of_user()
    try:
        with Client() as client:
            status = client.status()
    except HuemapError as error:
        if error.code == "config":
            yield Finding(
                "Config", error.message, f"$EDITOR {shlex.quote(str(places.config_file))}"
            )
        else:
            yield Finding("Daemon", error.message, "huemap stop && huemap daemon")
        return
    yield _daemon(status, places)
    for warning in status.warnings:
        yield Finding("Daemon", warning, f"tail {shlex.quote(str(places.log))}")
    yield Finding("Config", str(places.config_file))
    if not status.roots:
        yield Finding("Folders", "none is watched yet", "huemap add ~/Pictures")
    yield from map(_root, status.roots)
    yield _watch_limit(status)


def _daemon(status: Status, places: Places) -> Finding:
    if status.problem:
        return Finding("Daemon", status.problem, f"df -h {shlex.quote(str(places.cache))}")
    if status.paused:
        return Finding("Daemon", "indexing is paused", "huemap resume")
    running = f"runs as process {status.pid}"
    return Finding("Daemon", f"{running}: {summary(status)}" if status.roots else running)


def _root(root: replies.Root) -> Finding:
    folder = shlex.quote(root.path)
    if root.offline:
        mend = f"connect its disk, or `huemap remove {folder}`"
        return Finding("Folder", f"{root.path} is offline, since {root.problem}", mend)
    if root.problem:
        return Finding("Folder", f"{root.path}: {root.problem}", "mend that, then `huemap wait`")
    how = f"is polled, since {root.polled}" if root.polled else "is watched"
    return Finding("Folder", f"{root.path} {how}")


def _watch_limit(status: Status) -> Finding:
    limit = int(Path("/proc/sys", *_WATCH_SETTING.split(".")).read_text())
    if not any(_WATCH_SETTING in (root.polled or "") for root in status.roots):
        return Finding("Watch limit", f"{limit:,} folders, and not reached")
    setting = f"echo {_WATCH_SETTING}={max(4 * limit, 1 << 19)}"
    mend = f"{setting} | sudo tee /etc/sysctl.d/60-huemap.conf && sudo sysctl --system"
    return Finding("Watch limit", f"{limit:,} folders is too few", f"{mend} && huemap stop")


def _decoders() -> Finding:
    if missing := [name for module, name in _DECODERS.items() if find_spec(module) is None]:
        mend = "`uv tool upgrade --reinstall huemap`, or `pipx reinstall huemap`"
        return Finding("Decoders", f"none for {', '.join(missing)}", mend)
    return Finding("Decoders", f"present for {', '.join(_DECODERS.values())}")


def _browser() -> Finding:
    if not has_browser():
        return Finding("Browser", "there is no display, so the gallery's address is printed")
    if named := os.environ.get("BROWSER"):
        programs = [word for each in named.split(":") for word in (each, *each.split()[:1])]
        if any(map(shutil.which, programs)):
            return Finding("Browser", named)
        return Finding("Browser", f"BROWSER is {named}, which is not a program", "unset BROWSER")
    if entries := programs_for("x-scheme-handler/http"):
        return Finding("Browser", entries[0])
    try:
        return Finding("Browser", webbrowser.get().name)
    except webbrowser.Error:
        return Finding("Browser", "none was found", packages.install_command("firefox"))


def _desktop() -> Iterator[Finding]:
    commands, systemd = Commands.of_user(), session.has_systemd()
    types = viewers.offered_types(viewers.present_viewers())
    service = {parts.data_folder() / path for path in files.search_service(commands)}
    wanted = list(parts.parts_of_desktop(commands, types, systemd))
    if not any(parts.is_installed(file) for part in wanted for file in part.files):
        yield Finding("Desktop", "not set up", _REINSTALL)
        return
    for part in wanted:
        if not all(map(parts.is_installed, part.files)):
            yield Finding(part.name, "not set up", _REINSTALL)
        elif any(file.exists() and not holds(file, text) for file, text in part.files.items()):
            yield Finding(part.name, "its files are out of date", _REINSTALL)
        elif parts.unit_file() in part.files and not _unit_is_enabled():
            mend = f"systemctl --user enable --now {files.UNIT}"
            yield Finding(part.name, f"{files.UNIT} is not enabled", mend)
        elif service <= part.files.keys() and (fault := session.search_service_fault()):
            yield Finding(part.name, f"the search service does not start: {fault}", _REINSTALL)
        else:
            yield part.finding


def _displaced_viewers() -> Iterator[Finding]:
    for mime_type, viewer in viewers.present_viewers().items():
        if programs_for(mime_type)[0] != viewer:
            mend = shlex.join(["xdg-mime", "default", viewer, mime_type])
            yield Finding("Viewer", f"Huemap has become the default for {mime_type}", mend)


def _unit_is_enabled() -> bool:
    return session.systemctl("is-enabled", files.UNIT).returncode == 0
