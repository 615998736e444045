"""The library's view, and a tab that stays open while things change under it."""

import http.server
import itertools
import json
import os
import re
import threading

from playwright.sync_api import expect

from gallery_pages import (
    click_node,
    expect_count,
    expect_first,
    in_both_browsers,
    names,
    paint,
    press,
    settle,
    tiles,
)
from harness import ORANGE, TEAL, eventually, save, scene
from huemap_plugins.gallery import launch
from huemap_protocol import Client, requests


@in_both_browsers
def test_it_lists_folders_and_skipped_files(library, page):
    page.goto(f"{library.start()}library")
    expect(page.locator(".progress")).to_have_text("250 photos · up to date")
    expect(page.locator(".folders li")).to_contain_text(str(library.home.photos))
    reason = library.home.json("skipped")["skipped"][0]["reason"]
    expect(page.locator(".skipped li b")).to_have_text("<b>cut.jpg")
    expect(page.locator(".skipped li span")).to_have_text(reason)


@in_both_browsers
def test_from_no_folder_to_photos_that_arrive_and_go_offline(gallery, client, page):
    pictures = gallery.home.folder / "Pictures"
    paint(pictures, TEAL, range(6))
    page.goto(gallery.home.run("browse").stdout)
    press(page, f"Add {pictures}")
    expect(page.locator(".block").first).to_be_visible()
    client.wait()

    page.goto(gallery.address("search", "teal"))
    expect(tiles(page)).to_have_count(6)
    shown = names(page)
    paint(pictures, TEAL, range(6, 9))
    client.wait()
    newer = page.get_by_role("button", name="Show newer results")
    expect(newer).to_be_visible()
    assert names(page) == shown
    newer.click()
    expect(tiles(page)).to_have_count(9)

    pictures.rename(pictures.with_name("unplugged"))
    client.wait()
    expect(page.locator(".marks", has_text="offline")).to_have_count(9)
    tiles(page).first.click()
    expect(page.locator(".stage .loaded")).to_be_visible()
    expect(page.get_by_role("button", name="Open", exact=True)).to_be_disabled()


def test_progress_is_live(gallery, client, page):
    paint(gallery.home.photos, TEAL, range(3))
    client.pause()
    client.add(gallery.home.photos)
    page.goto(f"{gallery.start()}library")
    expect(page.locator(".progress")).to_contain_text("Searchable0 of 3")
    expect(page.locator(".summary")).to_have_text("0 photos · 0% indexed · paused")
    press(page, "Resume")
    expect(page.locator(".progress")).to_have_text("3 photos · up to date")
    expect(page.locator(".summary")).to_have_text("3 photos")


def test_the_header_shows_the_time_left_while_photos_are_indexed(gallery, client, page):
    summary, seeds = page.locator(".summary"), itertools.count()
    client.add(gallery.home.photos)
    page.goto(f"{gallery.start()}search")

    def says_time_left():
        """Photos keep coming, so indexing lasts until it has been timed, on any machine."""
        paint(gallery.home.photos, None, itertools.islice(seeds, 10))
        return re.search(r"\d+% indexed · about \d+ (s|min) left", summary.text_content())

    eventually(says_time_left)


def test_the_list_of_skipped_files_follows_a_rename(gallery, client, page):
    broken = gallery.home.photos / "broken.jpg"
    broken.write_bytes(b"not a picture")
    client.index(gallery.home.photos)
    page.goto(f"{gallery.start()}library")
    expect(page.locator(".skipped li b")).to_have_text("broken.jpg")
    broken.rename(broken.with_stem("renamed"))
    expect(page.locator(".skipped li b")).to_have_text("renamed.jpg")


def test_a_tab_outlives_the_daemon_and_the_gallery(library, page, tmp_path):
    page.goto(library.address("similar", save(scene(9, ORANGE), tmp_path / "outside.jpg")))
    expect_first(page, "^orange")
    banner = page.locator("#banner")
    page.evaluate("window.hasFocus = false; document.hasFocus = () => hasFocus")
    library.home.run("stop")
    page.get_by_role("switch", name="Varied").check()
    expect(page.locator(".message")).to_contain_text("daemon is not running")
    expect(banner).to_contain_text("daemon is not running")
    assert library.home.daemon is None
    page.evaluate("hasFocus = true")
    expect_first(page, "^orange")
    expect(banner).to_be_empty()

    library.end()
    expect(banner).to_contain_text("The gallery has stopped")
    page.get_by_role("radio", name="Colour").check()
    expect(tiles(page)).to_have_count(0)
    library.start()
    expect_first(page, "^orange")
    expect(banner).to_be_empty()


def test_what_was_clicked_while_the_gallery_was_down_is_right_once_it_is_back(library, page):
    with Client() as client:
        node = max(client.ask(requests.MapNodes(level=3)).nodes, key=lambda each: each.count)
    page.goto(library.address("search", "teal"))
    expect_first(page, "^teal")
    library.end()
    press(page, "Map", "link")
    expect(page.locator(".map .message")).to_have_text("The gallery is not running.")
    library.start()
    settle(page)

    library.end()
    click_node(page, node)
    expect(page.locator(".node .message")).to_have_text("The gallery is not running.")
    expect_count(page, "")
    library.start()
    expect_count(page, f"{node.count} photos")
    expect(page.locator(".tile .loaded").first).to_be_visible()


def test_the_banner_stays_true_when_the_gallery_returns_at_a_new_address(gallery, client, page):
    client.index(gallery.home.photos)
    old = gallery.start()
    page.goto(f"{old}library")
    expect(page.locator(".summary")).to_have_text("0 photos")
    gallery.end()
    os.utime(launch.lock_file(gallery.home.places), (0, 0))
    banner = page.locator("#banner")
    expect(banner).to_have_text("The gallery has stopped. Run huemap browse to open it again.")
    new = gallery.home.run("browse").stdout
    assert not new.startswith(old)
    page.goto(new)
    expect(page.locator(".summary")).to_have_text("0 photos")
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
    page.wait_for_load_state("networkidle")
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
