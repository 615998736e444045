"""The map, in a real browser."""

import io
import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from gallery_pages import expect_names, press, tiles
from harness import BLUE, ORANGE, TEAL, eventually
from huemap_protocol import Client, requests


def settle(page):
    expect(page.locator(".blocks[aria-busy=false] .photos").first).to_be_attached()


def field(page, name):
    return parse_qs(urlsplit(page.evaluate("location.href")).query).get(name, [""])[0]


def share_of(page, colour):
    """How much of the map on the screen has about this colour."""
    shot = Image.open(io.BytesIO(page.locator(".surface").screenshot())).convert("RGB")
    return (np.abs(np.asarray(shot, int) - colour).max(axis=2) < 25).mean()


def test_it_shows_the_library_under_a_u_matrix_or_one_folder(library, page):
    page.goto(library.home.run("browse").stdout)
    settle(page)
    assert all(share_of(page, colour) > 0.05 for colour in (TEAL, ORANGE, BLUE))
    page.get_by_role("switch", name="Borders").check()
    eventually(lambda: share_of(page, TEAL) < 0.01, 30)

    page.goto(library.home.run("browse", library.home.photos / "orange").stdout)
    settle(page)
    assert share_of(page, ORANGE) > 0.05 > share_of(page, TEAL)


def test_a_click_lists_the_node_under_it(library, page):
    with Client() as client:
        whole = client.ask(requests.MapNodes(level=3))
        node = max(whole.nodes, key=lambda each: each.count)
        photos = client.ask(requests.NodePhotos(3, node.row, node.column, limit=5))
    page.goto(library.address("map"))
    settle(page)
    box = page.locator(".backdrop").bounding_box()
    across, down = (node.column + 0.5) / 8, (node.row + 0.5) / 8
    page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])
    expect_names(page, [Path(match.path).name for match in photos])
    expect(page.locator(".node h1")).to_have_text(f"{node.count} photos")
    page.go_back()
    expect(page.locator(".node")).to_be_hidden()


def test_it_zooms_level_by_level_pans_and_keeps_its_place(library, page):
    page.set_viewport_size({"width": 420, "height": 460})
    page.goto(library.address("map"))
    level = page.locator(".level")
    expect(level).to_have_text("Level 2 of 3")
    press(page, "Zoom out")
    expect(level).to_have_text("Colours")
    expect(page.locator(".block")).to_have_count(0)
    page.mouse.move(210, 300)
    page.mouse.wheel(0, -1500)
    expect(level).to_have_text("Level 3 of 3")

    before = page.locator(".backdrop").bounding_box()
    page.mouse.down()
    page.mouse.move(110, 250, steps=4)
    page.mouse.up()
    moved = lambda: round(before["x"] - page.locator(".backdrop").bounding_box()["x"]) == 100  # noqa: E731
    eventually(moved, 30)
    expect(page.locator(".node")).to_be_hidden()
    eventually(lambda: float(field(page, "position").split(",")[0] or 0) > 0.53, 30)
    page.reload()
    eventually(moved, 30)

    page.locator(".surface").focus()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".map > [role=status]").first).to_have_text(re.compile(r"Row \d, column"))
    page.keyboard.press("Enter")
    expect(page.locator(".node")).to_be_visible()


def test_a_photo_is_shown_on_the_map(library, page):
    page.goto(library.address("search", "red"))
    name = tiles(page).first.get_attribute("aria-label")
    tiles(page).first.click()
    press(page, "Show on the map", "link")
    expect(page.locator(".node").get_by_label(name, exact=True)).to_be_focused()
    expect(page.locator(".marker")).to_be_in_viewport()
    node = field(page, "node")

    with Client() as client:
        path = client.search("red")[0].path
    page.goto(library.address("map", "--at", path))
    eventually(lambda: field(page, "node") == node, 30)
