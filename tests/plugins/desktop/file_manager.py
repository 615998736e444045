"""A real file manager's window, and its right-click menu."""

import shutil
from pathlib import Path

import pytest

from harness import eventually
from huemap_plugins.install.packages import has_python_loader
from plugins.desktop.user import require

COMMANDS = {
    "nautilus": ["nautilus", "--new-window"],
    "nemo": ["nemo"],
    "caja": ["caja", "--no-desktop"],
    "dolphin": ["dolphin", "--new-window"],
}
BACKGROUND = (900, 700)


class FileManager:
    def __init__(self, desktop, name, folder, a_file):
        require(name)
        if name != "dolphin" and not has_python_loader(Path(shutil.which(name))):
            pytest.skip(f"{name} cannot load Python extensions")
        self._desktop, self._name, self._title = desktop, name, folder.name
        desktop.start(*COMMANDS[name], folder)
        eventually(lambda: folder.name in desktop.active_window())
        # Nemo's icons have no labels, but its status line counts them.
        loaded = f"{len(list(folder.iterdir()))} items" if name == "nemo" else a_file
        eventually(lambda: desktop.sees(name, loaded))

    def choose(self, label, *selecting):
        def open_menu():
            self._desktop.click_at(*BACKGROUND)
            self._desktop.keys(*selecting, "Menu")

        self._desktop.switch_to(self._title)
        self._desktop.choose("menu" if self._name == "dolphin" else self._name, label, open_menu)
