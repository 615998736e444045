"""The right-click menu of the real file managers, from the click to the photos."""

import pytest

from harness import paths
from huemap_protocol import uri_of
from plugins.desktop.file_manager import FileManager
from plugins.desktop.user import script

HOSTS = [
    pytest.param("nautilus", marks=pytest.mark.wayland("GNOME")),
    "nemo",
    "caja",
    pytest.param("dolphin", marks=pytest.mark.wayland("KDE")),
]


@pytest.mark.parametrize("name", HOSTS)
def test_the_menu_finds_similar_photos_and_browses_a_folder(desktop, library, name):
    desktop.start_screen()
    manager = FileManager(desktop, name, library.awkward, "-rf.jpg")
    awkward = set(map(str, library.awkward.iterdir()))

    manager.choose("Browse by colour")
    assert set(paths(desktop.next_page().matches())) == awkward
    desktop.expect_gallery("Wall", "10 photos")

    # The browser is running now, behind the file manager.
    manager.choose("Find similar images", "ctrl+a")
    page = desktop.next_page()
    assert page.photos_in("like") == set(map(uri_of, awkward))
    assert set(paths(page.matches()[:2])) == library.lookalikes
    desktop.expect_gallery("Similar", "a.jpg", "b.jpg")
    desktop.expect_gallery_tabs(1)
    if name == "nautilus":
        assert "--new-window http" not in desktop.log(), "with a token, no new window is asked for"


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
    desktop.start_screen()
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
