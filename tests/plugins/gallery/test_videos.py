"""Videos and drawings in the gallery."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from clips import RATE, drawing, film, pan
from gallery_pages import in_both_browsers, press
from harness import PatientClient, detailed, eventually, save, scene

SCRIPTED = drawing('<script>alert(1)</script><circle cx="9" cy="9" r="8" fill="teal"/>')


@pytest.fixture(scope="module")
def ids(shared_home):
    top = shared_home.photos
    film(pan(detailed(1), 7 * RATE), top / "plays.webm", "libvpx-vp9")
    film([scene(2)] * 2 * RATE, top / "old.avi", "mjpeg")
    save(scene(3), top / "still.jpg")
    (top / "logo.svg").write_text(SCRIPTED)
    (top / "paper.pdf").touch()
    with PatientClient() as client:
        client.index(top)
        return {Path(path).name: match.id for path, match in client.everything().items()}


@in_both_browsers
def test_a_video_plays_here_or_else_in_the_users_player(shared_gallery, ids, page):
    page.goto(shared_gallery.start() + "search?q=plays")
    expect(page.locator(".tile .length")).to_have_text("0:07")
    press(page, "plays.webm, video, 0:07", "link")
    for _ in range(2):
        press(page, "Play (K)")
        eventually(lambda: page.locator("video").evaluate("video => video.currentTime"), 30)
        page.keyboard.press("k")
        assert page.locator("video").evaluate("video => video.paused")
        page.keyboard.press("Escape")
        expect(page.locator("video")).to_have_count(0)
        press(page, "plays.webm, video, 0:07", "link")

    shared_gallery.opened.write_text("")
    page.goto(shared_gallery.start() + f"search?q=old&photo={ids['old.avi']}")
    press(page, "Play (K)")
    eventually(lambda: shared_gallery.opened.read_text().endswith("old.avi\0"), 30)
    expect(page.get_by_role("button", name="Play (K)")).to_be_visible()


def test_ranges_of_videos_alone_pass_the_guards(shared_gallery, ids):
    address, request = f"api/video/{ids['plays.webm']}", shared_gallery.request
    part = request(address, range="bytes=100-199")
    whole = (shared_gallery.home.photos / "plays.webm").read_bytes()
    assert (part.status, part.body) == (206, whole[100:200])
    assert part.headers["cache-control"] == "no-store"
    assert request(address, range="bytes=0-", sec_fetch_site="cross-site").status == 403
    assert request(f"/{address}").status == 403
    for name in ("still.jpg", "logo.svg"):
        assert request(f"api/video/{ids[name]}").status == 404


def test_a_drawing_reaches_the_browser_only_as_pixels_or_an_attachment(shared_gallery, ids, page):
    page.goto(shared_gallery.start() + f"search?q=teal&photo={ids['logo.svg']}")
    image = page.locator(".holder img")
    eventually(lambda: image.evaluate("image => image.naturalWidth") > 800, 30)
    sent = shared_gallery.request(f"api/download?id={ids['logo.svg']}").headers
    assert sent["content-type"] == "application/octet-stream"
    assert sent["content-disposition"].startswith("attachment")
    assert sent["x-content-type-options"] == "nosniff"
    page.goto(shared_gallery.start() + "library")
    expect(page.get_by_text("Also 1 PDF, which Huemap does not index.")).to_be_visible()
