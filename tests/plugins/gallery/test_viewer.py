"""Zooming in the large view, and pictures that would be hard to see."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from gallery_pages import in_both_browsers, paint, tile
from harness import ORANGE, eventually, save, scene

SIZE = (2400, 1600)
DOUBLE_CLICK = """(image, [clientX, clientY]) =>
    image.dispatchEvent(new MouseEvent("dblclick", { clientX, clientY, bubbles: true }))"""


def grey_levels(locator):
    return np.asarray(Image.open(io.BytesIO(locator.screenshot())).convert("L"), int)


@in_both_browsers
def test_it_zooms_to_every_pixel_and_pans(gallery, client, page, browser_name):
    def double_click(x, y):
        """Firefox gets real double clicks in `test_real_mouse.py`."""
        if browser_name == "chromium":
            page.mouse.dblclick(x, y)
        else:
            picture.evaluate(DOUBLE_CLICK, [x, y])

    save(scene(1, ORANGE, SIZE), gallery.home.photos / "large.jpg")
    paint(gallery.home.photos, ORANGE, [2])
    client.index(gallery.home.photos)
    page.goto(gallery.address("search", "orange"))
    tile(page, "large.jpg").get_by_role("link").click()
    picture, percent = page.locator(".stage .preview"), page.locator(".percent")
    expect(percent).to_have_text("39%")
    fitted = picture.bounding_box()

    double_click(400, 300)
    expect(percent).to_have_text("100%")
    eventually(lambda: picture.evaluate("image => image.naturalWidth") == SIZE[0], 30)
    box = picture.bounding_box()
    assert (box["width"], box["height"]) == SIZE
    under_pointer = [(400 - each["x"]) / each["width"] for each in (fitted, box)]
    assert under_pointer[0] == pytest.approx(under_pointer[1], abs=0.005)

    page.mouse.move(500, 400)
    page.mouse.down()
    page.mouse.move(400, 350, steps=4)
    page.mouse.up()
    page.keyboard.press("ArrowRight")
    moved = picture.bounding_box()
    assert (box["x"] - moved["x"], box["y"] - moved["y"]) == (220, 50)
    expect(page.locator(".facts h1")).to_have_text("large.jpg")

    for key, wanted in [("+", "150%"), ("0", "39%"), ("1", "100%"), ("-", "67%")]:
        page.keyboard.press(key)
        expect(percent).to_have_text(wanted)
    page.mouse.wheel(0, -300)
    expect(percent).to_have_text("100%")
    double_click(600, 500)
    expect(percent).to_have_text("39%")
    assert picture.bounding_box() == fitted


def test_pale_and_transparent_pictures_show_in_both_schemes(gallery, client, page):
    for ink in ("white", "black"):
        drawing = Image.new("RGBA", (300, 300))
        ImageDraw.Draw(drawing).ellipse((50, 50, 250, 250), ink)
        save(drawing, gallery.home.photos / f"{ink}.png")
    save(Image.new("RGB", (300, 300), (250, 250, 250)), gallery.home.photos / "pale.png")
    client.index(gallery.home.photos)
    page.goto(gallery.address("similar", save(scene(1), gallery.home.folder / "any.jpg")))
    expect(page.locator(".tile .loaded")).to_have_count(3)

    def expect_drawing(locator):
        levels = grey_levels(locator)
        assert abs(levels[len(levels) // 2, len(levels[0]) // 2] - levels[8, 8]) > 60

    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        for name in ("white.png", "black.png"):
            expect_drawing(tile(page, name))
    row = grey_levels(tile(page, "pale.png"))[80]
    assert row[80] - row[:2].min() > 20

    tile(page, "black.png").get_by_role("link").click()
    expect_drawing(page.locator(".stage .loaded"))
