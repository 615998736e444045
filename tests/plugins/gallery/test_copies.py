"""Copies of one picture, and the library's duplicates, in a real browser."""

import os
import shutil

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from gallery_pages import expect_count, in_both_browsers, paint, press
from harness import TEAL, save, scene

GROUPS_A_PAGE = 20


@in_both_browsers
def test_groups_are_paged_outlined_and_can_be_told_apart(gallery, client, page):
    folder = gallery.home.photos
    picture = Image.new("RGB", (1200, 900))
    for tile in range(9):
        picture.paste(scene(tile, size=(400, 300)), (tile % 3 * 400, tile // 3 * 300))
    original = save(picture, folder / "a" / "original.jpg", quality=95)
    save(picture.crop((200, 100, 1000, 750)), folder / "a" / "<b>crop.jpg")
    for seed in range(GROUPS_A_PAGE):
        shutil.copy(save(scene(100 + seed), folder / f"b{seed}.jpg"), folder / f"c{seed}.jpg")
    client.index(folder)

    page.goto(gallery.address("duplicates"))
    expect(page.locator(".group")).to_have_count(GROUPS_A_PAGE)
    press(page, "Next", "link")
    expect(page.locator(".group")).to_have_count(1)

    page.goto(gallery.address("duplicates", "--in", folder / "a"))
    expect(page.locator(".copy b")).to_have_text(["original.jpg", "<b>crop.jpg"])
    expect(page.locator(".kind")).to_have_text(["best", "edited"])
    best, crop = page.locator(".copy").all()
    whole = best.locator(".preview").bounding_box()
    left, top = best.locator("polygon").evaluate("p => [p.getBBox().x, p.getBBox().y]")
    assert np.allclose(
        [left, top, whole["width"] / whole["height"]], [1 / 6, 1 / 9, 4 / 3], atol=0.03
    )
    with page.expect_response("**/api/reveal/*"):
        crop.get_by_role("button", name="Show in folder").click()
    assert gallery.opened.read_bytes() == os.fsencode(folder / "a") + b"\0"

    best.get_by_role("link").click()
    press(page, "Find copies", "link")
    expect(page.locator(".kind")).to_have_text(["this picture", "edited"])
    expect(page.locator(".remark")).to_contain_text("ropped")
    press(page, "Not a copy")
    expect_count(page, "No copies")
    assert not client.copies(original)
    press(page, "Undo")
    expect_count(page, "1 copy")
    assert len(client.copies(original)) == 1

    page.goto(gallery.address("copies", save(scene(999), gallery.home.folder / "lone.jpg")))
    expect_count(page, "No copies")


def test_twins_are_counted_and_marks_are_listed_and_undone_later(gallery, client, page):
    (first,) = paint(gallery.home.photos, TEAL, [1])
    for name in "abc":
        shutil.copy(first, first.with_stem(name))
    client.index(gallery.home.photos)
    page.goto(gallery.address("copies", first))
    expect_count(page, "3 copies")
    expect(page.locator(".copy b")).to_have_text(["1.jpg", "a.jpg", "b.jpg", "c.jpg"])

    page.get_by_role("button", name="Not a copy").first.dblclick()
    expect_count(page, "2 copies")
    press(page, "Undo")
    expect_count(page, "3 copies")

    press(page, "Duplicates", "link")
    press(page, "None of these are copies")
    expect(page.locator(".message")).to_have_text("No duplicates.")
    assert not client.duplicates()

    page.reload()
    press(page, "Marked “not a copy”", "link")
    expect(page.locator(".copy")).to_have_count(4)
    page.locator(".copy", has_text="c.jpg").get_by_role("button", name="Remove its marks").click()
    expect(page.locator(".copy")).to_have_count(3)
    assert client.copies(first)[0].path.endswith("c.jpg")
    press(page, "Count as copies again")
    expect(page.locator(".message")).to_have_text("No photo is marked “not a copy”.")
    page.go_back()
    expect(page.locator(".copy")).to_have_count(4)


def test_the_large_view_steps_through_a_group_past_its_first_cards(gallery, client, page):
    (first,) = paint(gallery.home.photos, TEAL, [1])
    for number in range(14):
        shutil.copy(first, first.with_stem(f"twin-{number:02}"))
    client.index(gallery.home.photos)
    page.goto(gallery.address("duplicates"))
    page.locator(".copy a").last.click()
    for rank in (13, 14):
        press(page, "Next photo")
        expect(page.locator(".position")).to_have_text(f"{rank} of 15")
    page.keyboard.press("Escape")
    expect(page.locator(".copy a").nth(13)).to_be_focused()
