"""A list's count, its place and its filters, in a real browser."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from gallery_pages import (
    expect_count,
    expect_first,
    expect_selected,
    first_on_screen,
    in_both_browsers,
    names,
    paint,
    press,
    scroll_to,
    search,
    tiles,
    transfer,
)
from harness import ORANGE, TEAL, eventually, save, scene
from huemap_protocol import Client

ALL_BUT_THE_EXAMPLE = 249


@pytest.fixture
def similar_page(library, page):
    page.goto(library.address("similar", library.home.photos / "teal" / "teal-0.jpg"))
    expect_first(page, "^teal")
    return page


def at_rank(page, rank):
    return page.locator(f".tile[aria-posinset='{rank}']")


@in_both_browsers
def test_a_new_list_opens_at_its_top_and_back_returns_to_the_old_place(similar_page, tmp_path):
    page = similar_page
    scroll_to(page, 120)
    at_rank(page, 125).get_by_role("link").click()
    # A click through WebDriver BiDi first scrolls its element to the middle.
    place = first_on_screen(page)
    assert place > 100
    press(page, "Find similar")
    eventually(lambda: first_on_screen(page) == 1, 30)

    page.go_back()
    page.go_back()
    expect(page.get_by_role("dialog")).to_be_hidden()
    eventually(lambda: first_on_screen(page) == place, 30)
    page.reload()
    expect(tiles(page).first).to_be_attached()
    eventually(lambda: first_on_screen(page) == place, 30)

    picture = Path(save(scene(77, ORANGE), tmp_path / "outside.png")).read_bytes()
    for _ in range(2):
        scroll_to(page, 60)
        at_rank(page, first_on_screen(page) + 8).get_by_role("link").focus()
        transfer(page, "paste", {"outside.png": picture})
        eventually(lambda: first_on_screen(page) == 1, 30)
        expect_first(page, "^orange")


@in_both_browsers
def test_the_large_view_keeps_its_place_past_the_first_page(similar_page):
    page = similar_page
    position, heading = page.locator(".position"), page.locator(".facts h1")
    scroll_to(page, 90)
    at_rank(page, 95).get_by_role("link").click()
    for rank in range(96, 106):
        page.keyboard.press("ArrowRight")
        expect(position).to_have_text(f"{rank} of {ALL_BUT_THE_EXAMPLE}")
    with Client() as client:
        example = next(m.path for m in client.search("teal", limit=99) if "teal-0." in m.path)
        name = Path(client.similar(example, limit=105)[-1].path).name
    expect(heading).to_have_text(name)
    press(page, "Find similar")
    expect(page.get_by_role("dialog")).to_be_hidden()
    page.go_back()

    expect(heading).to_have_text(name)
    other = page.context.new_page()
    other.goto(page.url)
    for tab in (other, page):
        tab.bring_to_front()
        expect(tab.locator(".position")).to_have_text(f"105 of {ALL_BUT_THE_EXAMPLE}")
        expect(tab.get_by_role("button", name="Previous photo")).to_be_visible()
        expect(tab.get_by_role("button", name="Next photo")).to_be_visible()
    press(page, "Close")
    expect(at_rank(page, 105)).to_be_in_viewport()


def test_a_double_click_is_one_action(similar_page):
    page = similar_page
    shown, dialog = names(page), page.get_by_role("dialog")
    tiles(page).first.dblclick(delay=40)
    expect(page.locator(".facts h1")).to_have_text(shown[0])
    fitted = page.locator(".percent").text_content()
    assert fitted != "100%"
    page.get_by_role("button", name="Next photo").dblclick()
    expect(page.locator(".facts h1")).to_have_text(shown[2])

    page.get_by_role("button", name="Close").dblclick(delay=100)
    expect(dialog).to_be_hidden()
    page.locator(".tile").nth(1).get_by_label("Less like this").dblclick(delay=100)
    page.locator(".tile").nth(3).get_by_role("checkbox").dblclick()
    expect_selected(page, 1)
    expect_count(page, f"{ALL_BUT_THE_EXAMPLE - 1} photos")
    expect(page.locator(".example")).to_have_count(2)


def test_two_quick_escapes_close_only_the_large_view(similar_page):
    page = similar_page
    address = page.url
    tiles(page).first.click()
    expect(page.locator(".facts h1")).to_be_visible()
    page.evaluate("""() => [1, 2].forEach(() => document.activeElement.dispatchEvent(
        new KeyboardEvent("keydown", { key: "Escape", bubbles: true, cancelable: true })))""")
    expect(page.get_by_role("dialog")).to_be_hidden()
    page.go_forward()
    expect(page.locator(".facts h1")).to_be_visible()
    assert page.url.startswith(address)


def test_the_count_is_true_and_select_all_takes_every_match(similar_page):
    page = similar_page
    expect_count(page, f"{ALL_BUT_THE_EXAMPLE} photos")
    page.get_by_label("From", exact=True).fill("2021-01-01")
    page.get_by_label("Before", exact=True).fill("2023-01-01")
    expect_count(page, "160 photos")
    tiles(page).first.press("Control+a")
    expect_selected(page, 160)
    press(page, "Clear filters")
    expect_count(page, f"{ALL_BUT_THE_EXAMPLE} photos")
    page.keyboard.press("Control+a")
    expect_selected(page, ALL_BUT_THE_EXAMPLE)


@pytest.mark.parametrize("view", ["search?q=teal&", "map?", "duplicates?"])
def test_dates_that_admit_nothing_are_explained(library, page, view):
    page.goto(f"{library.start()}{view}after=2022-06-01&before=2021")
    message = page.locator(".message:visible")
    expect(message).to_contain_text("Make “From” earlier than “Before”.")
    message.get_by_role("button", name="Clear filters").click()
    expect(page.get_by_text("earlier than")).to_have_count(0)


def test_the_folder_filter_is_the_whole_tree_with_counts(gallery, client, page):
    photos = gallery.home.photos
    paint(photos / "sea", TEAL, range(3))
    paint(photos / "trips" / "2019" / "dunes", ORANGE, range(3, 5))
    paint(photos / "trips" / "2020", ORANGE, [5])
    client.index(photos)
    page.goto(gallery.address("search", "teal", "--in", photos / "sea"))
    page.locator(".folder-filter summary").click()
    rows = page.locator(".folder [aria-pressed]")
    expect(rows).to_have_text(["All folders6", "photos6", "sea3", "trips3"])
    press(page, "Folders in trips")
    expect(rows).to_have_text(["All folders6", "photos6", "sea3", "trips3", "20192", "20201"])
    press(page, "2019 2")
    search(page, "orange")
    expect_count(page, "2 photos")

    paint(photos / "trips" / "2021", ORANGE, [6])
    expect(rows.last).to_have_text("20211")


def test_the_same_search_again_gets_a_new_answer(gallery, client, page):
    paint(gallery.home.photos, TEAL, range(6))
    client.index(gallery.home.photos)
    page.goto(gallery.address("search", "teal"))
    expect_count(page, "6 photos")
    # With the polls held up, only the search itself can bring the new photos.
    page.route(re.compile("api/pulse"), lambda _: None)
    paint(gallery.home.photos, TEAL, range(6, 9))
    client.wait()
    entries = page.evaluate("history.length")
    search(page, "teal")
    expect_count(page, "9 photos")
    assert page.evaluate("history.length") == entries
