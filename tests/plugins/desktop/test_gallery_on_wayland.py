"""From the gallery in Firefox to the viewer and the file manager, and back."""

import shutil
import sys
from pathlib import Path

import pytest

from harness import eventually
from plugins.desktop.file_manager import FileManager

HOSTS = [
    pytest.param("nautilus", "org.gnome.Nautilus.desktop", marks=pytest.mark.wayland("GNOME")),
    pytest.param("dolphin", "org.kde.dolphin.desktop", marks=pytest.mark.wayland("KDE")),
]


def view_large(desktop, name):
    """A nested compositor can lose the session's first click."""
    tile = desktop.place_of("firefox", name)

    def opened():
        desktop.click_at(*tile)
        return any(desktop.sees("firefox", "Show in folder") for _ in range(5))

    eventually(opened)


@pytest.mark.parametrize(("name", "entry"), HOSTS)
def test_photos_go_to_the_desktop_and_come_from_it(desktop, library, tmp_path, name, entry):
    (photo,) = map(Path, library.orange)
    outside = tmp_path / "outside"
    outside.mkdir()
    shutil.copy(min(library.lookalikes), outside / "żółć #1.jpg")
    desktop.run("gio", "mime", "inode/directory", entry)
    desktop.start_screen()
    FileManager(desktop, name, outside, "żółć")
    desktop.start(sys.executable, "-m", "huemap_plugins.menu", "search", "orange")
    desktop.expect_gallery("orange", photo.name)

    view_large(desktop, photo.name)
    desktop.clicks("firefox", "Open")
    assert desktop.next_given_to("viewer") == str(photo)
    desktop.expect_in_front("Viewer")

    # The second time, a window of that folder is open already, behind the browser.
    for _ in range(2):
        desktop.switch_to("Huemap")
        desktop.clicks("firefox", "Show in folder")
        eventually(lambda: "Huemap" not in desktop.active_window())
        desktop.expect_in_front(photo.parent.name)
        eventually(lambda: desktop.sees(name, photo.name))
    desktop.screenshot("folder")

    # Only a file that is selected can be copied.
    desktop.keys("ctrl+c")
    desktop.switch_to("Huemap")
    desktop.escape()
    eventually(lambda: not desktop.sees("firefox", "Show in folder"))
    desktop.keys("ctrl+v")
    desktop.expect_gallery("Similar", "a.jpg")

    desktop.keys("alt+Left")
    desktop.expect_gallery("orange", photo.name)
    desktop.switch_to(outside.name)
    desktop.drag(desktop.place_of(name, "żółć"), "Huemap")
    desktop.expect_gallery("Similar", "b.jpg")
