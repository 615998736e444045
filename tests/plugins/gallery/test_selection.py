"""The lasting selection and its tray, and photos that change while they are picked."""

import zipfile

from playwright.sync_api import expect

from gallery_pages import (
    expect_count,
    expect_first,
    expect_selected,
    in_both_browsers,
    names,
    paint,
    press,
    search,
    select,
    settle,
    tile,
    tiles,
)
from harness import BLUE, ORANGE, TEAL, eventually, save, scene

XMP = b"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:subject><rdf:Bag><rdf:li>harbour</rdf:li></rdf:Bag></dc:subject>
</rdf:Description></rdf:RDF></x:xmpmeta>"""


def add_keyword(page, keyword):
    page.get_by_role("combobox", name="Add a keyword").fill(keyword)
    page.keyboard.press("Enter")


@in_both_browsers
def test_a_selection_lasts_across_searches_views_reloads_and_tabs(library, page):
    page.goto(library.address("search", "teal"))
    expect_first(page, "^teal")
    picked = names(page)[:2]
    select(page, *picked)
    search(page, "orange")
    expect_first(page, "^orange")
    picked.append(names(page)[0])
    select(page, picked[-1])
    press(page, "Map", "link")
    page.reload()
    expect_selected(page, 3)

    other = page.context.new_page()
    other.goto(library.address("search", "blue"))
    expect_first(other, "^blue")
    picked.append(names(other)[0])
    select(other, picked[-1])
    other.close()
    press(page, "4 selected", "link")
    expect(page.locator(".tile .name")).to_have_text(picked)

    press(page, "Clear the selection")
    expect(page.locator("#tray")).to_be_hidden()
    press(page, "Undo")
    press(page, f"View {picked[1]}", "link")
    expect(page.locator(".position")).to_have_text("2 of 4")
    page.keyboard.press("Escape")
    press(page, "Find similar")
    expect(page.locator(".example")).to_have_count(4)
    expect_selected(page, 4)


@in_both_browsers
def test_a_keyword_is_a_board(gallery, client, page):
    photos = paint(gallery.home.photos, TEAL, range(4))
    client.index(gallery.home.photos)
    page.goto(gallery.address("search", "teal"))
    select(page, "0.jpg", "1.jpg", "2.jpg")
    press(page, "Keywords")
    add_keyword(page, "<b>kitchen")
    expect(page.locator("#toast")).to_have_text("Added “<b>kitchen” to 3 photos.")
    assert client.describe(photos[1]).keywords == ["<b>kitchen"]
    press(page, "<b>kitchen", "link")
    expect_count(page, "3 photos")

    select(page, "0.jpg", "1.jpg")
    press(page, "Keywords")
    press(page, "Remove <b>kitchen")
    expect_count(page, "2 photos")
    assert client.describe(photos[2]).keywords == []

    page.keyboard.press("Escape")
    first, second = names(page)
    tiles(page).first.click()
    add_keyword(page, "tiles")
    expect(page.locator(".facts .keyword")).to_have_count(2)
    press(page, "Remove <b>kitchen")
    expect_count(page, "1 photo")
    expect(page.locator(".facts h1")).to_have_text(first)
    press(page, "Next photo")
    expect(page.locator(".facts h1")).to_have_text(second)


def test_a_keyword_that_one_file_holds_comes_off_the_others(gallery, client, page):
    (own,) = paint(gallery.home.photos, TEAL, [1])
    save(scene(2, TEAL), gallery.home.photos / "written.jpg", xmp=XMP)
    client.index(gallery.home.photos)
    gallery.home.run("tag", "add", "harbour", own)
    page.goto(gallery.address("search", "harbour"))
    press(page, "Select all")
    press(page, "Keywords")
    press(page, "Remove harbour")
    expect(page.locator("#toast")).to_contain_text("from 1 photo. 1 photo could not be changed.")
    expect(page.locator("#toast")).to_contain_text("written.jpg")
    expect(page.locator(".tile .name")).to_have_text(["written.jpg"])


def test_selected_photos_are_followed_through_changes_to_their_files(gallery, client, page):
    deleted, renamed, edited, tagged = paint(gallery.home.photos, TEAL, range(4))
    client.index(gallery.home.photos)
    page.goto(gallery.address("search", "teal"))
    press(page, "Select all")
    expect_selected(page, 4)
    thumbnail = page.get_by_role("link", name="View 2.jpg").locator(".loaded")
    before = thumbnail.get_attribute("src")

    deleted.unlink()
    renamed = renamed.rename(renamed.with_stem("renamed"))
    save(scene(9, TEAL), edited)
    gallery.home.run("tag", "add", "harbour", tagged)
    notice = "Taken out of the selection: “0.jpg” is no longer in the library."
    expect(page.locator(".gone p")).to_have_text(notice)
    expect(thumbnail).not_to_have_attribute("src", before)
    eventually(lambda: sorted(names(page)) == ["2.jpg", "3.jpg", "renamed.jpg"])
    page.reload()
    expect(page.locator(".gone p")).to_have_text(notice)
    expect_selected(page, 3)

    press(page, "Copy paths")
    expect(page.locator("#toast")).to_have_text("Copied 3 paths.")
    lines = page.evaluate("navigator.clipboard.readText()").split("\n")
    assert set(lines) == {str(renamed), str(edited), str(tagged)}
    press(page, "Keywords")
    expect(page.locator("#tray .keyword")).to_have_text("harbour1 of 3")
    page.keyboard.press("Escape")

    # The page has not heard of this deletion when the button is pressed.
    page.route("**/api/pulse", lambda _: None)
    tagged.unlink()
    with page.expect_download() as download:
        press(page, "Download")
    expect(page.locator("#toast")).to_contain_text("“3.jpg”")
    with zipfile.ZipFile(download.value.path()) as archive:
        assert sorted(archive.namelist()) == ["2.jpg", "renamed.jpg"]


def test_examples_are_followed_through_changes_to_their_files(gallery, client, page):
    folder = gallery.home.photos
    example, marked, *_ = paint(folder, TEAL, range(4))
    paint(folder, ORANGE, range(10, 13))
    paint(folder, BLUE, range(20, 23))
    client.index(folder)
    page.goto(gallery.address("similar", example, "--by", "colour"))
    tile(page, "1.jpg").get_by_label("Less like this").click()
    expect_count(page, "8 photos")

    marked.unlink()
    notice = "Left out of the search: “1.jpg” is no longer in the library."
    expect(page.locator(".results .notice")).to_have_text(notice)
    expect_count(page, "8 photos")
    press(page, "Remove counter-example 1")

    press(page, "View example 1", "link")
    example = example.rename(example.with_stem("renamed"))
    expect(page.locator(".facts h1")).to_have_text("renamed.jpg")
    gallery.home.run("tag", "add", "harbour", example)
    expect(page.locator(".facts .keyword")).to_have_text("harbour")
    save(scene(9, ORANGE), example)
    expect_first(page, r"^1\d.jpg")
    on_map = page.get_by_role("link", name="Show on the map").evaluate("link => link.href")

    example.unlink()
    gone = "“renamed.jpg” is no longer in the library."
    expect(page.locator(".viewer .stage")).to_have_text(gone)
    press(page, "Close")
    expect(page.locator(".results .message")).to_have_text(gone)
    page.goto(on_map)
    expect(page.locator("main > .notice")).to_have_text(gone)
    settle(page)
