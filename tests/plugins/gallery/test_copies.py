"""Copies of one picture, and the library's duplicates, in a real browser."""

import os
import shutil

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from gallery_pages import press
from harness import save, scene

GROUPS_A_PAGE = 20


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
    whole = best.locator("img").bounding_box()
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
    expect(page.locator(".dismissed")).to_have_count(1)
    assert not client.copies(original)
    press(page, "Undo")
    expect(page.locator(".dismissed")).to_have_count(0)
    assert len(client.copies(original)) == 1

    page.goto(gallery.address("copies", save(scene(999), gallery.home.folder / "lone.jpg")))
    expect(page.locator(".groups > p")).to_have_text("No copies.")
