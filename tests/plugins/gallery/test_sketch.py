"""Search by sketch, in a real browser."""

from playwright.sync_api import expect

from gallery_pages import expect_first, field, in_both_browsers, press, tiles
from harness import eventually, save
from painted import stripes

BLUE, YELLOW = "#2c62b8", "#e6b820"


def stroke(page, colour, across):
    """Paints an upright line, and leaves the button pressed."""
    press(page, colour)
    box = page.locator(".pad").bounding_box()
    x = box["x"] + across * box["width"]
    page.mouse.move(x, box["y"] + 30)
    page.mouse.down()
    page.mouse.move(x, box["y"] + box["height"] - 30, steps=4)


@in_both_browsers
def test_the_results_follow_each_stroke(gallery, client, page):
    colours = {"blue": BLUE, "yellow": YELLOW, "grey": "#808080"}
    for left, right in (("blue", "grey"), ("blue", "yellow"), ("yellow", "grey"), ("grey", "blue")):
        picture = stripes((colours[left], 50), (colours[right], 50))
        save(picture, gallery.home.photos / f"{left}-{right}.png")
    client.index(gallery.home.photos)
    page.goto(gallery.start() + "sketch")
    expect(page.locator(".message")).to_contain_text("Paint where the colours should be")
    stroke(page, "yellow", 0.2)
    expect_first(page, "yellow-grey")
    page.mouse.up()
    for colour, across in (("blue", 0.2), ("yellow", 0.8)):
        stroke(page, colour, across)
        page.mouse.up()
    expect_first(page, "blue-yellow")

    page.go_back()
    expect_first(page, "blue-")
    press(page, "Undo")
    expect_first(page, "yellow-grey")
    page.reload()
    expect_first(page, "yellow-grey")
    for colour, across in (("blue", 0.8), ("Eraser", 0.2)):
        stroke(page, colour, across)
        page.mouse.up()
    expect_first(page, "grey-blue")
    press(page, "Clear")
    expect(tiles(page)).to_have_count(0)


def test_it_can_be_painted_with_keys_and_survives_a_damaged_address(library, page):
    page.goto(library.start() + "sketch?strokes=zz.e07020.%3Cb%3E")
    expect(page.get_by_role("button", name="Clear", exact=True)).to_be_disabled()
    press(page, "orange")
    page.locator(".pad").focus()
    for key in ("Space", "ArrowUp", "ArrowUp", "Shift+ArrowLeft"):
        page.keyboard.press(key)
    expect_first(page, "orange-")
    page.keyboard.press("Control+z")
    page.keyboard.press("Control+z")
    expect(tiles(page)).to_have_count(0)
    eventually(lambda: not field(page, "strokes"), 30)
