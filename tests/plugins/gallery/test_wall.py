"""The wall, in a real browser."""

import io
import os
import re
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from playwright.sync_api import expect

from gallery_pages import (
    expect_count,
    expect_selected,
    field,
    in_both_browsers,
    paint,
    press,
    tiles,
)
from harness import BLUE, ORANGE, TEAL, eventually, save
from huemap_protocol import Client

BOX = Image.Resampling.BOX


def settle(page):
    expect(page.locator(".results[aria-busy=false] .wall[aria-busy=false]")).to_be_attached()


def pixels(page):
    shot = Image.open(io.BytesIO(page.locator(".wall").screenshot(caret="initial"))).convert("RGB")
    return np.asarray(shot, int)


def share_of(page, colour):
    return (np.abs(pixels(page) - colour).max(axis=2) < 25).mean()


def wall_on(page, **query):
    """The wall that the page should show, the middle of each cell, and a cell's size."""
    box, cell = (page.locator(part).bounding_box() for part in (".wall", ".keyboard .outline"))
    with Client() as client:
        wall = client.wall(aspect=round(box["width"] / box["height"], 1) / 1.15, **query)
    size = np.array([cell["width"], cell["height"]])
    first = np.array([cell["x"], cell["y"]]) + size / 2
    return wall, [first + size * (each.column, each.row) for each in wall.cells], size


def name_of(cell):
    return Path(cell.path).name


def focused(page):
    return page.locator(".wall a:focus")


@in_both_browsers
def test_a_folder_fills_the_window_and_each_cell_shows_its_own_photo(library, page):
    folder = library.home.photos / "orange"
    page.goto(library.home.run("browse", folder).stdout)
    settle(page)
    expect_count(page, "80 photos")
    wall, middles, size = wall_on(page, within=folder)
    box, shot = page.locator(".wall").bounding_box(), Image.fromarray(pixels(page).astype(np.uint8))
    assert wall.rows * wall.columns * size.prod() > 0.9 * box["width"] * box["height"]
    for cell, middle in list(zip(wall.cells, middles, strict=True))[::9]:
        wanted = ImageOps.fit(Image.open(cell.path), tuple(size.astype(int))).resize((4, 4), BOX)
        corner = middle - (box["x"], box["y"]) - size / 2
        seen = shot.resize((4, 4), BOX, (*corner.clip(0), *(corner + size - 0.5)))
        assert np.abs(np.asarray(seen, int) - wanted).max() < 16

    page.mouse.click(*middles[17])
    expect(page.locator(".viewer")).to_contain_text(name_of(wall.cells[17]))
    page.keyboard.press("ArrowRight")
    expect(page.locator(".viewer")).to_contain_text(name_of(wall.cells[18]))
    page.keyboard.press("Escape")
    expect(focused(page)).to_have_attribute("aria-label", name_of(wall.cells[18]))


@in_both_browsers
def test_keys_and_clicks_move_and_select_as_in_the_grid(library, page):
    page.goto(library.address("wall", "--in", library.home.photos / "teal"))
    settle(page)
    wall, middles, _ = wall_on(page, within=library.home.photos / "teal")
    page.locator(".wall").focus()
    for key, index in (("End", 79), ("Home", 0), ("ArrowDown", wall.columns), ("ArrowUp", 0)):
        page.keyboard.press(key)
        expect(focused(page)).to_have_attribute("aria-label", name_of(wall.cells[index]))
    for key in ("Space", "ArrowRight", "ArrowRight", "Shift+Space"):
        page.keyboard.press(key)
    expect_selected(page, 3)
    eventually(lambda: share_of(page, (0x1A, 0x66, 0xD2)) > 0.003, 30)
    page.keyboard.press("Enter")
    expect(page.locator(".viewer")).to_contain_text(name_of(wall.cells[2]))
    page.keyboard.press("Escape")
    expect(page.locator(".viewer")).to_be_hidden()

    # The tray has taken some of the height, and the wall still fills the width.
    box, cell = (page.locator(part).bounding_box() for part in (".wall", ".keyboard .outline"))
    assert abs(wall.columns * cell["width"] - box["width"]) < 2

    page.keyboard.down("Control")
    page.mouse.click(*middles[len(middles) // 2 + wall.columns // 2])
    page.keyboard.up("Control")
    expect_selected(page, 4)
    page.goto(library.start() + "selection?as=wall")
    settle(page)
    expect_count(page, "4 photos in the selection")
    assert share_of(page, TEAL) > 0.05


@in_both_browsers
def test_it_zooms_to_the_detail_of_the_photo_itself_and_keeps_its_place(gallery, client, page):
    lines = np.repeat(np.arange(1200) // 4 % 2 * 255, 1200).reshape(1200, 1200).astype(np.uint8)
    for shade in range(12):
        save(Image.fromarray(lines | shade), gallery.home.photos / f"{shade}.png")
    client.index(gallery.home.photos)
    page.goto(gallery.address("wall"))
    settle(page)
    page.mouse.move(500, 400)
    page.mouse.wheel(0, -3000)
    # A preview is too small to hold these lines at anything like their contrast.
    eventually(lambda: np.abs(np.diff(pixels(page)[:, 600, 0])).mean() > 55, 30)
    outline = page.locator(".keyboard .outline")
    before = outline.bounding_box()
    page.mouse.down()
    page.mouse.move(440, 370, steps=3)
    page.mouse.up()
    eventually(lambda: round(before["x"] - outline.bounding_box()["x"]) == 60, 30)
    assert not field(page, "photo")
    eventually(lambda: page.evaluate("history.state.place.zoom") > 2, 30)
    page.reload()
    eventually(lambda: round(before["x"] - outline.bounding_box()["x"]) == 60, 30)
    press(page, "Show the whole wall")
    eventually(lambda: outline.bounding_box()["width"] < 400, 30)


def test_one_switch_turns_any_list_into_a_wall_and_back(library, page):
    with Client() as client:
        found = client.search("orange")
    page.goto(library.address("search", "orange"))
    expect(tiles(page).first).to_be_visible()
    page.get_by_role("radio", name="Wall").click()
    settle(page)
    expect_count(page, f"{found.total} photos")
    assert share_of(page, ORANGE) > 0.1 > share_of(page, BLUE)
    by_colour = pixels(page)
    page.get_by_role("radio", name="Look").click()
    eventually(lambda: np.abs(pixels(page) - by_colour).mean() > 5, 30)
    page.get_by_role("radio", name="Grid").click()
    expect(page.locator(".grid .name").first).to_have_text(name_of(found[0]))

    page.goto(library.address("similar", found[0].path) + "&as=wall")
    settle(page)
    page.locator(".wall").press("End")
    page.keyboard.press("-")
    eventually(lambda: field(page, "unlike"), 30)
    page.goto(library.address("map") + "&node=1,0,0&as=wall")
    settle(page)
    expect_count(page, re.compile(r"\d+ photos"))


def test_it_fills_in_until_it_is_used_and_follows_a_deletion(gallery, client, page):
    photos = gallery.home.photos
    photos.mkdir(exist_ok=True)
    client.index(photos)
    page.goto(gallery.address("wall"))
    expect(page.locator(".message")).to_contain_text("No photo")
    (first,) = paint(photos, TEAL, [0])
    expect_count(page, "1 photo")
    eventually(lambda: share_of(page, TEAL) > 0.01, 30)
    page.locator(".wall").press("Home")
    paint(photos, ORANGE, range(1, 12))
    client.wait()
    expect(page.get_by_role("button", name="Show newer results")).to_be_visible()
    press(page, "Show newer results")
    expect_count(page, "12 photos")
    os.remove(first)
    expect_count(page, "11 photos")
    eventually(lambda: share_of(page, TEAL) < 0.002, 30)
