"""The real GNOME Shell and KRunner, from the typed word to the photos."""

import pytest

from harness import eventually, paths
from huemap_plugins.search_provider import BUS_NAME, OBJECT_PATH
from huemap_protocol import uri_of
from plugins.desktop.user import require

# As each is shown.
TEAL_NAMES = ("line\\nbreak.jpg", "$(touch pwned) `id` $HOME.jpg", "latin-\\xe9\\xff.jpg")
# Of the provider's button, beside the first result.
HUEMAP_BUTTON = (200, 140)


@pytest.mark.wayland("GNOME")
@pytest.mark.parametrize("desktop", ["GNOME"], indirect=True)
def test_gnome_shell_shows_photos_and_opens_one_or_the_gallery(desktop, library):
    desktop.start_overview()

    def search(text, *names):
        """On a starved machine the shell can leave its results hidden; a new search shows them."""

        def typed_and_shown():
            desktop.keys("--delay", "500", "ctrl+a", "BackSpace")
            desktop.type(text)
            any(desktop.sees("gnome-shell", names[0]) for _ in range(10))
            desktop.screenshot(text)
            return all(desktop.sees("gnome-shell", name) for name in names)

        eventually(typed_and_shown)

    search("teal", *TEAL_NAMES, "<b>bold<img src=x onerror=alert(1)>.jpg")
    desktop.click_at(*HUEMAP_BUTTON)
    assert set(paths(desktop.next_page().matches())) == library.teal
    desktop.expect_gallery("teal", "4 photos", "<b>bold")

    def search_again():
        eventually(lambda: not desktop.sees("gnome-shell", "Overview"))
        desktop.keys("super")
        eventually(lambda: desktop.sees("gnome-shell", "Overview"))
        search("orange", "only one.jpg")

    search_again()
    desktop.keys("Return")
    assert {desktop.next_given_to("viewer")} == library.orange
    desktop.expect_in_front("Viewer")

    # The browser is running now, behind the viewer.
    search_again()
    desktop.click_at(*HUEMAP_BUTTON)
    assert set(paths(desktop.next_page().matches())) == library.orange
    desktop.expect_gallery("orange", "only one.jpg")
    desktop.expect_gallery_tabs(1)


@pytest.mark.wayland("KDE")
def test_krunner_shows_photos_and_opens_one_or_its_similar_photos(desktop, library):
    require("krunner", "gdbus")
    desktop.start_screen()
    # KRunner draws its first rows without buttons if the service is slow to start.
    ping = f"gdbus call --session -d {BUS_NAME} -o {OBJECT_PATH} -m {BUS_NAME}.Ping"
    desktop.run(*ping.split())
    desktop.start("krunner")
    desktop.run("gdbus", "wait", "--session", "org.kde.krunner")

    def search(text):
        """In Huemap alone, since KRunner would also offer to run the text as a command."""
        method = "org.kde.krunner.App.querySingleRunner"
        call = f"gdbus call --session -d org.kde.krunner -o /App -m {method} huemap".split()
        eventually(lambda: desktop.run(*call, text, status=None).returncode == 0)

    search("teal")
    for name in (*TEAL_NAMES, "Show all in Huemap"):
        eventually(lambda name=name: desktop.sees("krunner", name))
    desktop.screenshot("teal")
    eventually(lambda: desktop.sees("krunner", "Find similar images") and desktop.active_window())
    desktop.keys("shift+Return")
    page = desktop.next_page()
    (example,) = page.photos_in("like")
    assert {example, *(match.uri for match in page.matches()[:3])} == set(map(uri_of, library.teal))
    assert "Error decoding" not in desktop.log(), "a file's name was read as an <img>"
    desktop.expect_gallery("Similar", "line")

    def search_again():
        eventually(lambda: not desktop.sees("krunner", "KRunner"))
        search("orange")
        eventually(lambda: desktop.sees("krunner", "only one.jpg") and desktop.active_window())

    search_again()
    desktop.keys("Return")
    assert {desktop.next_given_to("viewer")} == library.orange
    desktop.expect_in_front("Viewer")

    # The browser is running now, behind the viewer.
    search_again()
    desktop.keys("Down", "Return")
    assert set(paths(desktop.next_page().matches())) == library.orange
    desktop.expect_gallery("orange", "only one.jpg")
    desktop.expect_gallery_tabs(1)
