"""The library's view, and a tab that stays open while things change under it."""

import http.server
import json
import threading

from playwright.sync_api import expect

from gallery_pages import expect_first, names, press, tiles
from harness import ORANGE, TEAL, save, scene
from huemap_plugins.gallery import launch


def fill(folder, colour, seeds):
    return [save(scene(seed, colour), folder / f"{seed}.jpg") for seed in seeds]


def test_it_lists_folders_and_skipped_files(library, page):
    page.goto(f"{library.start()}library")
    expect(page.locator(".progress")).to_have_text("250 photos · up to date")
    expect(page.locator(".folders li")).to_contain_text(str(library.home.photos))
    reason = library.home.json("skipped")["skipped"][0]["reason"]
    expect(page.locator(".skipped li b")).to_have_text("<b>cut.jpg")
    expect(page.locator(".skipped li span")).to_have_text(reason)


def test_from_no_folder_to_photos_that_arrive_and_go_offline(gallery, client, page):
    pictures = gallery.home.folder / "Pictures"
    fill(pictures, TEAL, range(6))
    page.goto(gallery.home.run("browse").stdout)
    press(page, f"Add {pictures}")
    expect(page.locator(".block").first).to_be_visible()
    client.wait()

    page.goto(gallery.address("search", "teal"))
    expect(tiles(page)).to_have_count(6)
    shown = names(page)
    fill(pictures, TEAL, range(6, 9))
    client.wait()
    newer = page.get_by_role("button", name="Show newer results")
    expect(newer).to_be_visible()
    assert names(page) == shown
    newer.click()
    expect(tiles(page)).to_have_count(9)

    pictures.rename(pictures.with_name("unplugged"))
    client.wait()
    newer.click()
    expect(page.locator(".marks", has_text="offline")).to_have_count(9)
    tiles(page).first.click()
    expect(page.locator(".stage .loaded")).to_be_visible()
    expect(page.get_by_role("button", name="Open", exact=True)).to_be_disabled()


def test_progress_is_live(gallery, client, page):
    fill(gallery.home.photos, TEAL, range(3))
    client.pause()
    client.add(gallery.home.photos)
    page.goto(f"{gallery.start()}library")
    expect(page.locator(".progress")).to_contain_text("Searchable0 of 3")
    press(page, "Resume")
    expect(page.locator(".progress")).to_have_text("3 photos · up to date")


def test_a_tab_outlives_the_daemon_and_the_gallery(library, page, tmp_path):
    page.goto(library.address("similar", save(scene(9, ORANGE), tmp_path / "outside.jpg")))
    expect_first(page, "^orange")
    banner = page.locator("#banner")
    library.home.daemon.kill()
    expect(banner).to_contain_text("daemon is not running")
    expect(banner).to_be_empty()

    library.end()
    expect(banner).to_contain_text("The gallery has stopped")
    page.get_by_role("radio", name="Colour").check()
    expect(tiles(page)).to_have_count(0)
    library.start()
    expect_first(page, "^orange")
    expect(banner).to_be_empty()


def test_a_tab_tells_nothing_to_whoever_takes_the_port(library, page, tmp_path):
    heard = []

    class Successor(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(self.path.rpartition("/")[2])
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"identity": library.record.secret}).encode())

        do_POST = do_GET  # noqa: N815

    page.goto(library.address("search", "teal"))
    expect(page.locator(".summary")).to_contain_text("photos")
    expect(page.locator(".tile .loaded").first).to_be_visible()
    library.end()
    with http.server.ThreadingHTTPServer((launch.HOST, library.record.port), Successor) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            with page.expect_file_chooser() as chooser:
                press(page, "Search with a picture")
            chooser.value.set_files(save(scene(9), tmp_path / "private.jpg"))
            expect(page.locator("#toast")).to_have_text("The gallery is not running.")
        finally:
            server.shutdown()
    assert set(heard) == {"pulse"}
