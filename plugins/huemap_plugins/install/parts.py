"""What belongs on this user's desktop, for the hosts that are present."""

import os
import shlex
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import platformdirs

from huemap_plugins.digikam import FLATPAK_HOME
from huemap_plugins.install import files, packages
from huemap_plugins.install.commands import Commands
from huemap_plugins.install.findings import Finding

_SYSTEM_FOLDERS = ("/usr", "/var", "/opt", "/etc", "/nix", "/run", "/snap")
_SHARED_PROVIDER = Path("/usr/local/share", files.GNOME_PROVIDER)


class Part(NamedTuple):
    """A part is one piece of the desktop integration, with the files that it installs."""

    name: str
    # What it gives the user.
    gives: str
    files: dict[Path, str]
    # What the user must do before a running host notices new files.
    then: str | None = None
    # What keeps it from working and is not Huemap's to change, and the command for that.
    obstacle: tuple[str, str] | None = None

    @property
    def finding(self) -> Finding:
        return Finding(self.name, *(self.obstacle or (self.gives, None)))


def data_folder() -> Path:
    return platformdirs.user_data_path()


def unit_file() -> Path:
    return platformdirs.user_config_path() / "systemd/user" / files.UNIT


def autostart_file() -> Path:
    return platformdirs.user_config_path() / "autostart" / f"{files.APP_ID}.desktop"


def is_installed(file: Path) -> bool:
    """For this user, or for all by a distribution's package."""
    shared = [folder.parent / "lib/systemd/user" / files.UNIT for folder in _data_dirs()]
    if file != unit_file():
        below = file.is_relative_to(data_folder()) and file.relative_to(data_folder())
        shared = [folder / below for folder in _data_dirs() if below]
    return any(map(os.path.exists, [file, *shared]))


def parts_of_desktop(commands: Commands, types: Sequence[str], systemd: bool) -> Iterator[Part]:
    """`types` are the MIME types for "Open With"."""
    yield _login(commands, systemd)
    yield Part("Launcher", "Huemap is among the applications", _own(files.launcher(commands)))
    labels = ", ".join(f'"{action.label}"' for action in files.OPEN_WITH.values())
    open_with = _own(files.open_with(commands, types))
    yield Part("Open With", f"{labels}; the default viewer stays as it is", open_with)
    for name in files.FILE_MANAGERS:
        if program := shutil.which(name):
            yield _file_manager(commands, Path(program))
    if shutil.which("dolphin"):
        yield Part("Dolphin", "in the right-click menu", _own(files.dolphin(commands)))
    service = _own(files.search_service(commands))
    if shutil.which("gnome-shell"):
        yield _gnome_search(service)
    if shutil.which("krunner"):
        runner, restart = service | _own(files.krunner()), "log out and in, or `pkill -x krunner`"
        yield Part("KRunner", "type a colour or a keyword", runner, restart)
    if shutil.which("digikam"):
        yield Part(
            "digiKam", 'under "Open With"; `huemap digikam import` takes its tags', open_with
        )
    elif (Path.home() / FLATPAK_HOME).is_dir():
        yield Part("digiKam", "a Flatpak cannot start Huemap; `huemap digikam import` works", {})
    if shells := [shell for shell in files.COMPLETIONS if shutil.which(shell)]:
        yield _completions(shells)


def system_copies_of_provider() -> list[Path]:
    """Of the file that tells GNOME Shell about the search, which it reads only in XDG_DATA_DIRS."""
    return [
        file for folder in _data_dirs() if os.path.exists(file := folder / files.GNOME_PROVIDER)
    ]


def _login(commands: Commands, systemd: bool) -> Part:
    if systemd:
        unit = {unit_file(): files.unit(commands)}
        return Part("Login", f"the systemd user unit {files.UNIT} keeps the index current", unit)
    gives = "an autostart entry keeps the index current from each login on"
    return Part("Login", gives, {autostart_file(): files.autostart(commands)})


def _file_manager(commands: Commands, program: Path) -> Part:
    name = program.name
    extension = _own(files.file_manager(commands, name))
    part = Part(name.title(), "in the right-click menu", extension, f"restart it: `{name} -q`")
    if packages.has_python_loader(program):
        return part
    return part._replace(obstacle=("it cannot load extensions yet", packages.loader_command(name)))


def _gnome_search(service: dict[Path, str]) -> Part:
    folder = next(filter(_is_the_users, _data_dirs()), None)
    provider = (folder or data_folder()) / files.GNOME_PROVIDER
    ours = service | {provider: files.gnome_search()[files.GNOME_PROVIDER]}
    part = Part("GNOME Shell", "type a colour or a keyword in the overview", ours)
    if folder or system_copies_of_provider():
        return part
    copy = shlex.join(["sudo", "install", "-Dm644", str(provider), str(_SHARED_PROVIDER)])
    # A running shell looks for providers when an application's entry changes.
    touch = shlex.join(["touch", str(data_folder() / files.LAUNCHER)])
    cause = "it reads search providers only from system folders"
    return part._replace(obstacle=(cause, f"{copy} && {touch}"))


def _completions(shells: list[str]) -> Part:
    functions = (data_folder() / files.COMPLETIONS["zsh"]).parent
    for_zsh = f"for zsh, put `fpath+=({shlex.quote(str(functions))})` before compinit in ~/.zshrc"
    then = for_zsh if "zsh" in shells else None
    return Part("Completions", f"for {', '.join(shells)}", _own(files.completions(shells)), then)


def _own(relative: files.Files) -> dict[Path, str]:
    return {data_folder() / path: text for path, text in relative.items()}


def _data_dirs() -> list[Path]:
    listed = os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share"
    return [Path(folder) for folder in listed.split(":") if os.path.isabs(folder)]


def _is_the_users(folder: Path) -> bool:
    """Even root's install is for one user. Flatpak lists a folder that it may not have made."""
    at_home = folder.is_relative_to(Path.home())
    if not at_home and any(map(folder.is_relative_to, _SYSTEM_FOLDERS)):
        return False
    existing = next(each for each in (folder, *folder.parents) if os.path.exists(each))
    return os.access(existing if at_home else folder, os.W_OK)
