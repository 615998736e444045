"""The text of each installed file, by its path below a data folder such as /usr/share."""

import re
from collections.abc import Sequence
from importlib import resources

from huemap_plugins.install.commands import Commands, for_dbus, for_desktop_entry, for_systemd
from huemap_plugins.menu import ACTIONS, PICTURE_TYPES, Action
from huemap_plugins.nautilus import extension_source
from huemap_plugins.search_provider import BUS_NAME, OBJECT_PATH

Files = dict[str, str]

APP_ID = "org.huemap.Huemap"
LAUNCHER = f"applications/{APP_ID}.desktop"
ICON_THEME = "icons/hicolor"
GNOME_PROVIDER = f"gnome-shell/search-providers/{APP_ID}.ini"
DOLPHIN_MENUS = "kio/servicemenus"
UNIT = "huemap.service"
FILE_MANAGERS = ("nautilus", "nemo", "caja")
COMPLETIONS = {
    "bash": "bash-completion/completions/huemap",
    "fish": "fish/vendor_completions.d/huemap.fish",
    "zsh": "zsh/site-functions/_huemap",
}
# Not the folder's action, which could take the file manager's place.
OPEN_WITH = {f"{APP_ID}.{each.name}.desktop": each for each in ACTIONS if each.on_pictures}


def launcher(commands: Commands) -> Files:
    return {
        LAUNCHER: _filled("launcher.desktop", exec=for_desktop_entry(commands.menu)),
        f"{ICON_THEME}/scalable/apps/{APP_ID}.svg": _filled("icon.svg"),
    }


def open_with(commands: Commands, types: Sequence[str] = PICTURE_TYPES) -> Files:
    return {
        f"applications/{name}": _for_action("open-with.desktop", commands, action, types)
        for name, action in OPEN_WITH.items()
    }


def file_manager(commands: Commands, program: str) -> Files:
    return {f"{program}-python/extensions/huemap_menu.py": extension_source(commands.menu)}


def dolphin(commands: Commands) -> Files:
    return {
        f"{DOLPHIN_MENUS}/{APP_ID}.{action.name}.desktop": _for_action(
            "dolphin-menu.desktop", commands, action, action.types
        )
        for action in ACTIONS
    }


def search_service(commands: Commands) -> Files:
    text = _filled("search-provider.service", exec=for_dbus(commands.search_provider))
    return {f"dbus-1/services/{BUS_NAME}.service": text}


def gnome_search() -> Files:
    return {GNOME_PROVIDER: _filled("gnome-search.ini")}


def krunner() -> Files:
    return {f"krunner/dbusplugins/{APP_ID}.desktop": _filled("krunner.desktop")}


def completions(shells: Sequence[str]) -> Files:
    return {COMPLETIONS[shell]: _filled(f"completions/huemap.{shell}") for shell in shells}


def unit(commands: Commands) -> str:
    return _filled(UNIT, exec=for_systemd(commands.daemon))


def autostart(commands: Commands) -> str:
    return _filled("autostart.desktop", exec=for_desktop_entry(commands.daemon))


def for_every_host(commands: Commands) -> Files:
    every = launcher(commands) | open_with(commands) | dolphin(commands) | search_service(commands)
    for program in FILE_MANAGERS:
        every |= file_manager(commands, program)
    return every | gnome_search() | krunner() | completions(list(COMPLETIONS))


def _for_action(template: str, commands: Commands, action: Action, types: Sequence[str]) -> str:
    return _filled(
        template,
        # Dolphin sorts by it.
        name=f"{ACTIONS.index(action)}-{action.name}",
        label=action.label,
        exec=for_desktop_entry([*commands.menu, action.name]),
        types="".join(f"{each};" for each in types),
        condition="" if action.several else "X-KDE-RequiredNumberOfUrls=1",
    )


def _filled(template: str, **fields: str) -> str:
    fields |= {"bus_name": BUS_NAME, "object_path": OBJECT_PATH}
    text = resources.files("huemap_packaging").joinpath(template).read_text(encoding="utf-8")
    return re.sub(r"@([A-Z_]+)@", lambda field: fields[field[1].lower()], text)
