"""Dragging a rectangle on the example and in the large view."""

from playwright.sync_api import expect

from gallery_pages import expect_first, field, in_both_browsers, press
from harness import BLUE, ORANGE, save, scene


def drag(page, locator, left, right):
    box = locator.bounding_box()
    page.mouse.move(box["x"] + left * box["width"], box["y"] + 0.1 * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + right * box["width"], box["y"] + 0.9 * box["height"], steps=3)
    page.mouse.up()


@in_both_browsers
def test_a_rectangle_chooses_the_part_to_search_with(library, page, tmp_path):
    halves = scene(0, BLUE, (800, 400))
    halves.paste(scene(1, ORANGE, (400, 400)))
    page.goto(library.address("similar", save(halves, tmp_path / "halves.png"), "--by", "colour"))
    marquee = page.locator(".example .marquee")
    drag(page, marquee, 0.05, 0.45)
    expect_first(page, "orange")
    expect(page.locator(".example .part-hint")).to_have_text("Use the whole picture")
    drag(page, marquee, 0.55, 0.95)
    expect_first(page, "blue")
    page.reload()
    expect_first(page, "blue")
    press(page, "Use the whole picture")
    expect(page.locator(".example .part-hint")).to_contain_text("Drag on the picture")
    assert "crop" not in field(page, "like")

    marquee.click()
    expect(page.locator(".stage .preview")).to_be_visible()
    page.keyboard.press("c")
    drag(page, page.locator(".stage .marquee"), 0.05, 0.45)
    press(page, "Similar to this part")
    expect(page.locator(".example .rectangle")).to_be_visible()
    expect_first(page, "orange")
