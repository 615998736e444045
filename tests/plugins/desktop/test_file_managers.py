"""The right-click menu of the real file managers, from the click to the photos."""

import shutil
from pathlib import Path

import pytest

from harness import eventually, paths
from huemap_plugins.install.packages import has_python_loader
from huemap_protocol import uri_of
from plugins.desktop.user import require, script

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
        self._desktop, self._name = desktop, name
        desktop.start_screen()
        desktop.start(*COMMANDS[name], folder)
        eventually(lambda: folder.name in desktop.active_window())
        # Nemo's icons have no labels, but its status line counts them.
        loaded = f"{len(list(folder.iterdir()))} items" if name == "nemo" else a_file
        eventually(lambda: desktop.sees(name, loaded))

    def choose(self, label, *selecting):
        def open_menu():
            self._desktop.click_at(*BACKGROUND)
            self._desktop.keys(*selecting, "Menu")

        in_qt = self._name == "dolphin"
        self._desktop.choose("menu" if in_qt else self._name, label, open_menu)
        if in_qt:
            self._desktop.escape()


@pytest.mark.parametrize("name", COMMANDS)
def test_the_menu_finds_similar_photos_and_browses_a_folder(desktop, library, name):
    manager = FileManager(desktop, name, library.awkward, "-rf.jpg")
    awkward = set(map(str, library.awkward.iterdir()))

    manager.choose("Browse by colour")
    assert set(paths(desktop.next_page().matches())) == awkward

    manager.choose("Find similar images", "ctrl+a")
    page = desktop.next_page()
    assert page.photos_in("like") == set(map(uri_of, awkward))
    assert set(paths(page.matches()[:2])) == library.lookalikes


def test_nautilus_leaves_out_other_files_and_tells_each_failure_once(
    desktop, notifications, tmp_path
):
    folder = tmp_path / "damaged"
    folder.mkdir()
    (folder / "a.txt").write_text("not a picture")
    (folder / "b.jpg").write_bytes(b"\xff\xd8\xff\xe0 cut off")
    # A Python that can be taken away, as a removed environment's is.
    extension = desktop.data / "nautilus-python/extensions/huemap_menu.py"
    starter = script(tmp_path / "starter", 'exec "$@"')
    extension.write_text(extension.read_text().replace("'command': [", f"'command': ['{starter}',"))
    manager = FileManager(desktop, "nautilus", folder, "b.jpg")

    manager.choose("Find similar images", "ctrl+a")
    assert f"cannot read {folder}/b.jpg" in notifications.next().body

    script(starter, "echo 'No module named <huemap>' >&2; exit 1")
    manager.choose("Find similar images", "ctrl+a")
    assert notifications.next().body == "No module named &lt;huemap&gt;"

    starter.unlink()
    manager.choose("Find similar images", "ctrl+a")
    assert str(starter) in notifications.next().body
    assert not desktop.given_to("browser")
