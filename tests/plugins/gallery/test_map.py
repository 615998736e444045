"""The map, in a real browser."""

import functools
import io
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps
from playwright.sync_api import expect

from gallery_pages import (
    click_node,
    expect_count,
    expect_names,
    field,
    in_both_browsers,
    paint,
    press,
    settle,
    tile,
    tiles,
)
from harness import BLUE, ORANGE, TEAL, eventually
from huemap_protocol import Client, requests


def difference(seen, photo):
    return np.abs(np.asarray(seen, int) - ImageOps.fit(Image.open(photo.path), seen.size)).mean()


def share_of(page, colour):
    """How much of the map on the screen has about this colour."""
    shot = Image.open(io.BytesIO(page.locator(".surface").screenshot(caret="initial"))).convert(
        "RGB"
    )
    return (np.abs(np.asarray(shot, int) - colour).max(axis=2) < 25).mean()


@in_both_browsers
def test_it_shows_the_library_under_a_u_matrix_or_one_folder(library, page):
    page.goto(library.home.run("browse").stdout)
    settle(page)
    assert all(share_of(page, colour) > 0.05 for colour in (TEAL, ORANGE, BLUE))
    page.get_by_role("switch", name="Borders").check()
    eventually(lambda: share_of(page, TEAL) < 0.01, 30)

    page.goto(library.address("map", "--in", library.home.photos / "orange"))
    settle(page)
    assert share_of(page, ORANGE) > 0.05 > share_of(page, TEAL)


@in_both_browsers
def test_a_click_lists_the_node_under_it(library, page):
    with Client() as client:
        whole = client.ask(requests.MapNodes(level=3))
        node = max(whole.nodes, key=lambda each: each.count)
        photos = client.ask(requests.NodePhotos(3, node.row, node.column, limit=5))
    page.goto(library.address("map"))
    settle(page)
    click_node(page, node, click_count=2)
    expect_names(page, [Path(match.path).name for match in photos])
    expect_count(page, f"{node.count} photos")
    page.go_back()
    expect(page.locator(".node")).to_be_hidden()

    page.go_forward()
    for focused in (page.locator(".surface"), tiles(page).first, page.get_by_role("switch")):
        expect(page.locator(".node")).to_be_visible()
        focused.press("Escape")
        expect(page.locator(".node")).to_be_hidden()
        page.go_back()


@in_both_browsers
def test_it_zooms_level_by_level_pans_and_keeps_its_place(library, page):
    page.set_viewport_size({"width": 420, "height": 460})
    page.goto(library.address("map"))
    level = page.locator(".level")
    expect(level).to_have_text("Level 2 of 3")
    press(page, "Zoom out")
    expect(level).to_have_text("Colours")
    expect(page.locator(".block")).to_have_count(0)
    page.mouse.move(210, 300)
    page.mouse.wheel(0, -300)
    expect(level).to_have_text("Level 3 of 3")
    page.mouse.wheel(0, -500)
    expect(level).to_have_text("Every photo")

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


@in_both_browsers
def test_zooming_in_ends_in_every_photo_of_each_node(library, page):
    with Client() as client:
        node = max(client.ask(requests.MapNodes(level=3)).nodes, key=lambda each: each.count)
        photos = client.ask(requests.NodePhotos(3, node.row, node.column, limit=1000))
    middle = f"{(node.column + 0.5) / 8},{(node.row + 0.5) / 8}"
    page.goto(f"{library.address('map')}&position={middle},99")
    settle(page)
    box = page.locator(".backdrop").bounding_box()
    width, height = box["width"] / 8, box["height"] / 8
    left, top = box["x"] + node.column * width, box["y"] + node.row * height
    for photo, corner in ((photos[0], (20, 20)), (photos[-1], (width - 20, height - 20))):
        page.mouse.move(left + corner[0], top + corner[1])
        expect(page.locator(".cursor")).to_be_visible()
        part = page.locator(".cursor").bounding_box()
        assert part["width"] * part["height"] == pytest.approx(width * height / node.count, 0.05)
        seen = Image.open(io.BytesIO(page.screenshot(clip=part, caret="initial"))).convert("RGB")
        assert min(photos, key=functools.partial(difference, seen)) == photo
        page.mouse.click(left + corner[0], top + corner[1])
        eventually(lambda photo=photo: field(page, "photo") == photo.id, 30)
        page.keyboard.press("Escape")
        expect(page.locator(".viewer")).to_be_hidden()


@in_both_browsers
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


def test_a_twin_and_a_photo_outside_the_filter_are_pointed_at(gallery, client, page):
    photos = gallery.home.photos
    first, *_ = paint(photos / "teal", TEAL, range(6))
    (outside,) = paint(photos / "orange", ORANGE, [9])
    twin = shutil.copy(first, first.with_stem("twin"))
    client.index(photos)
    for photo in (first, twin):
        page.goto(gallery.address("map", "--at", photo, "--in", photos / "teal"))
        expect(page.locator(".pointed a")).to_have_attribute("aria-label", photo.name)
        expect(page.locator(".pointed a")).to_be_focused()
        assert field(page, "in")

    page.goto(gallery.address("map", "--at", outside, "--in", photos / "teal"))
    expect(page.locator("#toast")).to_have_text("Cleared the filters, which would hide “9.jpg”.")
    expect(tile(page, "9.jpg")).to_have_class(re.compile("pointed"))
    expect(page.locator(".marker")).to_be_in_viewport()


def test_a_photo_deep_in_its_node_is_pointed_at(library, page):
    with Client() as client:
        node = max(client.ask(requests.MapNodes(level=1)).nodes, key=lambda each: each.count)
        last = client.ask(requests.NodePhotos(1, node.row, node.column, limit=1000))[-1]
    page.goto(library.address("map", "--at", last.path, "--level", "1"))
    expect(page.locator(f".pointed[data-id='{last.id}']")).to_be_in_viewport()
