"""The real digiKam: its "Open With" menu, and the database that it writes."""

import pytest

from harness import PatientClient, eventually, paths
from huemap_protocol import uri_of
from plugins.desktop.real_digikam import sql, start_digikam
from plugins.desktop.user import require

# By the kind of session, since the two versions differ in layout.
AWKWARD_ALBUM = {"x11": (200, 187), "wayland": (200, 208)}
FIRST_THUMBNAIL = (540, 260)


@pytest.mark.wayland("KDE")
def test_digikam_opens_photos_with_huemap_and_gives_up_its_tags(desktop, library):
    require("digikam")
    desktop.start_screen()
    # digiKam cannot read a name that is not UTF-8, and version 8 then skips others as well.
    for file in library.awkward.parent.glob("*/latin*"):
        file.unlink()
    seen = set(map(str, library.awkward.iterdir()))
    database = start_digikam(desktop, library.awkward.parent)
    eventually(lambda: sql(database, "SELECT 1 FROM Settings WHERE keyword = 'Scanned'"))

    def open_menu(*selecting):
        desktop.click_at(*AWKWARD_ALBUM[desktop.environment["XDG_SESSION_TYPE"]])
        desktop.keys(*selecting)
        desktop.click_at(*FIRST_THUMBNAIL, button=3)

    desktop.choose("menu", "Browse by colour", lambda: open_menu("ctrl+shift+a"))
    page = desktop.next_page()
    (photo,) = page.photos_in("at")
    assert page.view == "map" and photo in map(uri_of, seen)
    desktop.expect_gallery("Map", "15 photos")

    desktop.switch_to("digiKam")
    desktop.choose("menu", "Find similar images", lambda: open_menu("ctrl+a"))
    assert desktop.next_page().photos_in("like") == set(map(uri_of, seen))
    desktop.expect_gallery("Similar", "a.jpg", "b.jpg")
    desktop.expect_gallery_tabs(1)

    sql(database, "INSERT INTO Tags(id, pid, name) VALUES (900, 0, 'Places'), (901, 900, 'Rome')")
    sql(
        database,
        "INSERT OR IGNORE INTO ImageTags SELECT Images.id, Tags.id FROM Images, Albums, Tags"
        " WHERE album = Albums.id AND relativePath = ?"
        " AND Tags.name IN ('Rome', 'Unknown', 'Current Version')",
        f"/{library.awkward.name}",
    )
    assert f"took {len(seen)} tags" in desktop.huemap("digikam", "import").stdout
    with PatientClient() as client:
        client.wait()
        assert set(paths(client.search("rome"))) == seen
        assert [each.keyword for each in client.keywords()] == ["Places/Rome"]

        sql(database, "UPDATE Tags SET name = 'Roma' WHERE name = 'Rome'")
        desktop.huemap("digikam", "import")
        assert [each.keyword for each in client.keywords()] == ["Places/Roma"]
