"""Words, filters and the histogram of years, in a real browser."""

import pytest
from playwright.sync_api import expect

from core.imaging.picture_files import exif, xmp
from gallery_pages import (
    expect_count,
    expect_first,
    expect_names,
    field,
    in_both_browsers,
    press,
    search,
    tiles,
)
from harness import BLUE, ORANGE, save, scene


def bar_centre(page, year):
    box = page.locator(f".bars [title^='{year}']").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def dates(page):
    return page.locator(".filters > summary span")


@in_both_browsers
def test_dragging_over_the_years_filters_and_back_undoes_it_whole(library, page):
    page.goto(library.address("search"))
    expect_count(page, "250 photos")
    page.mouse.move(*bar_centre(page, 2022))
    page.mouse.down()
    page.mouse.move(*bar_centre(page, 2020), steps=6)
    page.mouse.move(*bar_centre(page, 2021), steps=3)
    page.mouse.up()
    expect(dates(page)).to_have_text("from 2021, before 2023")
    expect_count(page, "160 photos")
    expect(page.locator(".bars .chosen")).to_have_count(2)
    page.go_back()
    expect_count(page, "250 photos")

    page.mouse.click(*bar_centre(page, 2020))
    expect_first(page, "^teal")
    page.keyboard.press("ArrowRight")
    expect_first(page, "^orange")
    page.keyboard.press("Shift+ArrowLeft")
    expect(dates(page)).to_have_text("from 2020, before 2022")


def test_a_commands_filters_reach_the_controls_and_the_map(library, page):
    page.goto(library.address("search", "--shape", "portrait", "--min-size", 300, "--type", "jpg"))
    expect_count(page, "81 photos")
    expect(dates(page)).to_have_text("Portrait, 300 px or more, JPG")
    expect(page.get_by_label("Size")).to_have_value("300")
    expect(page.locator(".bars [title='2020: 27 photos']")).to_be_visible()
    # No photo has a rating or a camera.
    expect(page.get_by_role("combobox")).to_have_count(3)
    page.get_by_label("Shape").select_option("Panorama")
    expect_count(page, "78 photos")
    press(page, "Map", "link")
    page.locator(".filters > summary").click()
    page.get_by_label("Shape").select_option("Square")
    expect(page.locator(".map .message")).to_contain_text("filters")


@pytest.fixture
def described(gallery, client):
    written = xmp(
        "<xmp:Rating>4</xmp:Rating><dc:title>&lt;i>Low tide</dc:title>"
        "<dc:description>At the regatta</dc:description>",
        Iptc4xmpExt_PersonInImage=["Amber"],
    )
    tags = exif({271: "Acme", 272: "<i>One", 34665: {36867: "1965:06:07 12:00:00"}})
    save(scene(1, BLUE), gallery.home.photos / "Cornwall/boats.jpg", xmp=written, exif=tags)
    save(scene(2, ORANGE), gallery.home.photos / "Cornwall/IMG-20180611-WA0003.jpg")
    save(scene(3, ORANGE), gallery.home.photos / "Amber 2018-07-01.png")
    client.index(gallery.home.photos)
    return gallery


def test_the_page_offers_what_this_library_has(described, page):
    page.goto(f"{described.start()}search")
    offers = page.locator(".message .offers a")
    expect(offers).to_have_text(["orange", "Amber", "Cornwall", "2018", "Newest photos"])
    expect(page.get_by_role("searchbox")).to_have_attribute(
        "placeholder", "orange, Amber, Cornwall, 2018…"
    )
    expect(page.locator(".suggestions")).not_to_contain_text("Greens")
    expect(page.locator(".bars > span")).to_have_count(3)

    page.get_by_label("Camera").select_option("Acme <i>One")
    page.get_by_label("Rating").select_option("4 stars or more")
    expect_count(page, "1 photo")
    tiles(page).first.click()
    for text in ("<i>Low tide", "At the regatta", "1965", "from its metadata", "<i>One", "★★★★"):
        expect(page.locator(".facts")).to_contain_text(text)
    press(page, "Amber", "link")
    press(page, "Clear filters")
    expect_names(page, ["Amber 2018-07-01.png", "boats.jpg"])
    tiles(page).first.click()
    expect(page.locator(".facts")).to_contain_text("from its name")
    page.keyboard.press("Escape")

    search(page, "amber")
    press(page, 'Search for the word "amber"', "link")
    expect_names(page, ["Amber 2018-07-01.png", "boats.jpg"])
    search(page, "cornwal 2018")
    expect(page.locator(".message h1")).to_have_text("Nothing found for “cornwal”")
    press(page, "Search for “cornwall 2018”", "link")
    expect_names(page, ["IMG-20180611-WA0003.jpg"])
    assert field(page, "q") == "cornwall 2018"

    search(page, "zebra")
    press(page, "the subject model", "link")
    for text in ("what they show", "813 MB", "huemap subject enable"):
        expect(page.locator(".model")).to_contain_text(text)
