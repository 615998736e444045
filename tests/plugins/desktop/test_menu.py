"""What a click does, started through the installed desktop entries."""

import shutil
import sys

import pytest

from harness import (
    AWKWARD_NAMES,
    BLUE,
    PATIENCE_SECONDS,
    PatientClient,
    eventually,
    paths,
    save,
    scene,
)
from huemap_plugins.menu.names import restored
from huemap_protocol import uri_of
from plugins.desktop.user import require, script

CLICK = (sys.executable, "-m", "huemap_plugins.menu")


def roots():
    with PatientClient() as client:
        return [root.path for root in client.wait().roots]


def test_open_with_passes_every_name_intact(desktop, library):
    require("gio")
    files = [library.awkward / name for name in AWKWARD_NAMES]
    desktop.run(
        "gio", "launch", desktop.data / "applications/org.huemap.Huemap.similar.desktop", *files
    )
    assert desktop.next_page().photos_in("like") == set(map(uri_of, files))
    desktop.run("gio", "launch", desktop.data / "applications/org.huemap.Huemap.desktop")
    assert desktop.next_page().view == "map"


def test_find_copies_shows_the_copy_of_a_file_from_outside(desktop, library, tmp_path):
    require("gio")
    (original,) = library.orange
    entry = desktop.data / "applications/org.huemap.Huemap.copies.desktop"
    desktop.run("gio", "launch", entry, shutil.copy(original, tmp_path))
    assert paths(desktop.next_page().matches()) == [original]


def test_a_folder_is_added_only_if_the_user_agrees(desktop, notifications, tmp_path):
    folder = tmp_path / "<b>new & blue"
    photo = save(scene(7, BLUE), folder / "a.jpg")
    click = desktop.start(*CLICK, "folder", folder)
    offer = notifications.next()
    assert "/&lt;b&gt;new &amp; blue is not watched" in offer.body
    notifications.dismiss()
    assert click.wait(PATIENCE_SECONDS) == 0
    assert str(folder) not in roots()
    assert not desktop.given_to("browser")

    browser = desktop.programs / "browser"
    script(browser, f"echo $XDG_ACTIVATION_TOKEN > {tmp_path}/token\n{browser.read_text()}")
    desktop.start(*CLICK, "folder", folder)
    notifications.press(notifications.next().buttons["Add folder"])
    page = desktop.next_page()
    assert str(folder) in roots()
    assert paths(page.matches()) == [photo]
    assert (tmp_path / "token").read_text() == "a token\n"


def test_a_folder_is_checked_for_what_is_only_there(desktop, library):
    desktop.run(*CLICK, "unique", library.awkward)
    assert desktop.next_page().view == "unique"


def test_a_failure_is_a_notification_that_names_the_cause(desktop, library, notifications):
    for arguments, cause in (
        (["similar", library.awkward / "<gone>\n.jpg"], "/&lt;gone&gt;\\n.jpg: no such file"),
        (["similar", *list(library.orange) * 201], "limit of 200 pictures"),
        (["folder", library.awkward / "gone"], "No such file"),
        (["retired", "x"], "huemap install"),
    ):
        desktop.start(*CLICK, *arguments)
        assert cause in notifications.next().body
    assert not desktop.given_to("browser")


def test_a_photo_whose_disk_is_away_opens_in_the_gallery(desktop, tmp_path):
    photo = save(scene(8, BLUE), tmp_path / "disk/a.jpg")
    with PatientClient() as client:
        client.index(tmp_path / "disk")
        (tmp_path / "disk").rename(tmp_path / "away")
        eventually(lambda: client.wait().offline)
    desktop.run(*CLICK, "open", photo)
    assert desktop.next_page().photos_in("like") == {uri_of(photo)}


def test_a_name_that_qt_mangled_is_restored_only_if_one_file_fits(tmp_path):
    folder = tmp_path / "[caf\udce9]"
    folder.mkdir()
    for name in ("a\udce9.jpg", "aé.jpg", "b\udce9.jpg", "b\udce8.jpg"):
        (folder / name).touch()
    mangled = f"{tmp_path}/[caf\ufffd]"
    assert restored(f"{mangled}/a\ufffd.jpg") == str(folder / "a\udce9.jpg")
    assert restored(f"{mangled}/b\ufffd.jpg") == f"{mangled}/b\ufffd.jpg"


@pytest.mark.parametrize(
    ("token", "refuses", "calls"),
    [
        ("a token", False, ["tab"]),
        ("", False, ["window"]),
        ("not-granted-666", False, ["window"]),
        ("", True, ["window", "tab"]),
    ],
)
def test_on_wayland_a_click_with_no_token_asks_for_a_window(desktop, token, refuses, calls):
    require("gio", "xdg-mime")
    browser = script(
        desktop.folder / "web",
        f"""case "$*" in
        *--new-window\\ http*) {desktop.programs}/browser window; exit {int(refuses)};;
        *) {desktop.programs}/browser tab;; esac""",
    )
    (desktop.data / "applications/web.desktop").write_text(
        f'[Desktop Entry]\nType=Application\nName=Web\nExec=env "A=b c" {browser} run @@u %u @@\n'
    )
    desktop.run("gio", "mime", "x-scheme-handler/http", "web.desktop")
    del desktop.environment["BROWSER"]
    wayland = ("WAYLAND_DISPLAY=none", "XDG_CURRENT_DESKTOP=GNOME", f"XDG_ACTIVATION_TOKEN={token}")
    desktop.run("env", *wayland, *CLICK, "search", "teal")
    assert [desktop.next_given_to("browser") for _ in calls] == calls
