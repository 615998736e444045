"""The grid and the large view, in a real browser."""

import os
import re
import zipfile
from pathlib import Path

import pillow_heif
import pytest
from playwright.sync_api import expect

from gallery_pages import (
    expect_first,
    expect_names,
    in_both_browsers,
    names,
    press,
    tiles,
    transfer,
)
from harness import AWKWARD_NAMES, ORANGE, eventually, save, scene
from huemap_protocol import Client, uri_of

CLIPBOARD_PICTURE = """async () => {
    const [item] = await navigator.clipboard.read();
    const { width, height } = await createImageBitmap(await item.getType("image/png"));
    return [width, height];
}"""


@pytest.fixture
def example(library):
    return library.home.photos / "teal" / "teal-0.jpg"


def similar(like, **options):
    with Client() as client:
        return [Path(match.path).name for match in client.similar(like, **options)]


@in_both_browsers
def test_the_grid_is_the_ranking_in_justified_rows_and_loads_to_its_end(library, example, page):
    ranking = similar(example, limit=1000)
    page.goto(library.address("similar", example))
    expect_names(page, ranking[:15])
    expect(page.locator(".example .loaded")).to_have_count(1)
    expect(page.locator(".tile img:not(.loaded)")).to_have_count(0)
    boxes = [tile.bounding_box() for tile in tiles(page).all()]
    row_ends = {box["y"]: box["x"] + box["width"] for box in boxes}
    assert len(row_ends) > 3
    assert len(set(row_ends.values())) == 1

    page.mouse.move(700, 400)
    eventually(lambda: page.mouse.wheel(0, 3000) or names(page)[-1] == ranking[-1])
    assert tiles(page).count() < len(ranking) / 2

    eventually(lambda: page.evaluate("history.state?.place.depth > 200"))
    press(page, "Library", "link")
    page.go_back()
    eventually(lambda: ranking[-20] in names(page))


@in_both_browsers
def test_the_switch_and_feedback_change_the_query_and_back_undoes_them(library, example, page):
    page.goto(library.address("similar", example))
    page.get_by_role("radio", name="Colour").check()
    first, second, *_ = by_colour = similar(example, by="colour", limit=10)
    expect_names(page, by_colour)

    page.locator(".tile").nth(1).get_by_label("Less like this").click()
    liked, disliked = (example.with_name(name) for name in (first, second))
    expect_names(page, similar(example, unlike=disliked, by="colour", limit=10))
    page.locator(".tile", has_text=first).get_by_label("More like this").click()
    expect_names(page, similar([example, liked], unlike=disliked, by="colour", limit=10))
    expect(page.locator(".example")).to_have_count(3)

    page.go_back()
    page.go_back()
    expect_names(page, by_colour)


def test_objects_are_outlined_and_results_can_be_varied(library, example, page):
    page.goto(library.address("similar", example))
    page.get_by_role("switch", name="Varied").check()
    page.get_by_role("radio", name="Layout").check()
    expect_names(page, similar(example, by="layout", varied=True, limit=10))
    overlay = page.locator(".example canvas")
    eventually(lambda: overlay.evaluate("c => Math.abs(c.width / c.height - 4 / 3) < 0.01"))


@in_both_browsers
def test_filters_apply_and_survive_a_reload(library, example, page):
    page.goto(library.address("similar", example, "--after", "2021", "--before", "2022"))
    expect_first(page, "^orange")
    expect(page.get_by_label("From", exact=True)).to_have_value("2021-01-01")
    page.get_by_label("Before", exact=True).fill("2023-01-01")
    page.get_by_label("From", exact=True).fill("2022-01-01")
    expect_first(page, "^blue")
    press(page, "Clear filters")
    expect_first(page, "^teal")
    page.locator(".folder-filter summary").click()
    press(page, "blue 80")
    page.reload()
    expect_first(page, "^blue")


def test_awkward_names_stay_text_and_reach_the_desktop_intact(library, page):
    folder = library.home.photos / "<i>red & #1"
    paths = sorted(os.fsencode(folder / name) for name in AWKWARD_NAMES)
    page.goto(library.address("search", "red", "--in", folder))
    expect(tiles(page)).to_have_count(len(AWKWARD_NAMES))
    assert {*AWKWARD_NAMES[3:7], "line␊break.jpg", "latin-��.jpg"} < set(names(page))

    shown = names(page)
    tiles(page).first.click()
    for name in shown:
        expect(page.locator(".facts h1")).to_have_text(name)
        with page.expect_response(re.compile("api/open")):
            press(page, "Open")
        page.keyboard.press("ArrowRight")
    with page.expect_response(re.compile("api/reveal")):
        press(page, "Show in folder")
    *opened, revealed, _ = library.opened.read_bytes().split(b"\0")
    assert (sorted(opened), revealed) == (paths, os.fsencode(folder))
    expect(page.locator("main b:visible, dialog b, footer b, i, img[src=x]")).to_have_count(0)

    page.keyboard.press("Escape")
    expect(tiles(page).last).to_be_focused()
    page.keyboard.press("Control+a")
    press(page, "Copy paths")
    expect(page.locator("#toast")).to_have_text("Copied 10 paths.")
    lines = page.evaluate("navigator.clipboard.readText()").split("\n")
    assert len(lines) == len(paths)
    assert {str(folder / "żółć 写真.jpg"), uri_of(folder / AWKWARD_NAMES[-1])} < set(lines)

    with page.expect_download() as download:
        press(page, "Download")
    with zipfile.ZipFile(download.value.path()) as archive:
        contents = {archive.read(name) for name in archive.namelist()}
    assert contents == {(folder / name).read_bytes() for name in AWKWARD_NAMES}


@in_both_browsers
def test_the_keyboard_moves_selects_and_opens(library, example, page):
    page.goto(library.address("similar", example))
    tiles(page).first.focus()
    for key in ["Space", "ArrowRight", "ArrowRight", "Shift+Space", "ArrowDown"]:
        page.keyboard.press(key)
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(3)
    assert page.locator(":focus").bounding_box()["y"] > tiles(page).first.bounding_box()["y"] + 99
    name = page.locator(":focus").get_attribute("aria-label")
    page.keyboard.press("Escape")
    page.keyboard.press("Enter")
    expect(page.locator(".facts h1")).to_have_text(name)
    page.go_back()
    expect(page.get_by_role("dialog")).to_be_hidden()
    page.keyboard.press("/")
    page.keyboard.type("orange\n")
    expect_first(page, "^orange")


@in_both_browsers
def test_the_large_view_tells_of_a_photo_and_leads_on(library, page):
    page.goto(library.address("search", "blue"))
    tiles(page).first.click()
    name = page.locator(".facts h1").text_content()
    original = library.home.photos / "blue" / name
    expect(page.locator(".facts")).to_contain_text(re.compile(r"1 June 2022.*\d+ × \d+ · \d+ kB"))
    with page.expect_download() as download:
        press(page, "Download")
    assert download.value.suggested_filename == name
    assert Path(download.value.path()).read_bytes() == original.read_bytes()
    press(page, "Find similar")
    expect_names(page, similar(original, limit=10))


@pytest.mark.parametrize("kind", ["drop", "paste"])
@in_both_browsers
def test_a_picture_from_outside_is_a_query(library, page, tmp_path, kind):
    picture = Path(save(scene(77, ORANGE), tmp_path / "outside.png"))
    page.goto(f"{library.start()}similar")
    expect(page.get_by_role("button", name="Choose a picture")).to_be_visible()
    transfer(page, kind, {"a.png": b"not a picture"})
    expect(page.locator("#toast")).to_contain_text("“a.png”: cannot read the picture")
    transfer(page, kind, {"a.png": picture.read_bytes()})
    expect_names(page, similar(picture, limit=10))
    expect(page.locator(".example .loaded")).to_have_count(1)


def test_a_heic_is_shown_large_and_copied_at_full_size(gallery, client, page):
    pillow_heif.from_pillow(scene(1, ORANGE, (1500, 1000))).save(gallery.home.photos / "a.heic")
    client.index(gallery.home.photos)
    page.goto(gallery.address("search", "orange"))
    tiles(page).first.click()
    eventually(
        lambda: page.locator(".stage .preview").evaluate("image => image.naturalWidth") > 900
    )
    press(page, "Copy picture")
    expect(page.locator("#toast")).to_have_text("Copied the picture.")
    assert page.evaluate(CLIPBOARD_PICTURE) == [1500, 1000]


def test_a_bad_file_among_dropped_ones_is_named_and_the_others_are_used(library, page, tmp_path):
    good = [Path(save(scene(seed, ORANGE), tmp_path / f"{seed}.png")) for seed in (77, 78)]
    files = {"77.png": good[0].read_bytes(), "notes.txt": b"words", "empty.jpg": b""}
    page.goto(f"{library.start()}map")
    expect(page.locator(".surface")).to_be_visible()
    transfer(page, "drop", files | {"78.png": good[1].read_bytes()})
    expect(page.locator("#toast")).to_contain_text(re.compile("“notes.txt”.*“empty.jpg”", re.S))
    expect_names(page, similar(good, limit=10))
    expect(page.locator(".example")).to_have_count(2)
