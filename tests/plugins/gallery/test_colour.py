"""Searching by colour, in a real browser."""

import pytest
from playwright.sync_api import expect

from gallery_pages import expect_first, field, in_both_browsers, paint, press, search, tiles
from harness import ORANGE, TEAL


def shares(page):
    return [int(each.get_attribute("aria-valuenow")) for each in page.get_by_role("slider").all()]


@in_both_browsers
def test_results_follow_the_drag_and_back_undoes_it_whole(library, page):
    page.goto(f"{library.start()}search")
    press(page, "teal")
    expect_first(page, "^teal")
    press(page, "orange")
    expect(page.get_by_role("slider")).to_have_count(2)
    before = shares(page)

    bar = page.locator(".share-bar").bounding_box()
    page.get_by_role("slider", name="Share of teal").hover()
    page.mouse.down()
    page.mouse.move(bar["x"], bar["y"], steps=8)
    expect_first(page, "^orange")
    page.mouse.up()
    assert shares(page) == [5, sum(before) - 5]
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("searchbox")).to_have_value(f"10% #18888c {sum(before) - 10}% #e07020")

    page.go_back()
    expect(page.get_by_role("slider").first).to_have_attribute("aria-valuenow", str(before[0]))


def test_five_colours_are_the_most(library, page):
    page.goto(f"{library.start()}search")
    for count, name in enumerate(["red", "blue", "green", "white", "black"], 1):
        press(page, name)
        expect(page.get_by_role("slider")).to_have_count(count)
    press(page, "pink")
    expect(page.locator("#toast")).to_contain_text("up to 5 colours")
    assert sum(shares(page)) <= 100
    press(page, "Remove green")
    expect(page.get_by_role("slider")).to_have_count(4)


def test_colours_can_be_taken_from_a_photo(library, page):
    page.goto(library.address("search", "blue"))
    tiles(page).first.click()
    press(page, "Search with these colours", "link")
    expect(page.get_by_role("slider").first).to_be_visible()
    expect_first(page, "^blue")


def test_the_box_takes_what_the_command_takes(library, page):
    page.goto(f"{library.start()}map")
    for text, first in [("90 % Orange", "^orange"), ("008787", "^teal")]:
        page.get_by_role("searchbox").fill(text)
        page.keyboard.press("Enter")
        expect_first(page, first)
    page.get_by_role("searchbox").fill("40% 008787 20% #e07020")
    page.keyboard.press("Enter")
    expect(page.get_by_role("slider")).to_have_count(2)


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("#e07020", "50% #e07020 33% #18888c"),
        ("orange", "orange 50% #18888c"),
        ("60% orange", "60% orange 33% #18888c"),
        ("90% dark orange", "90% dark orange, #18888c"),
        ("orange 60%", "orange 60%, #18888c"),
    ],
)
def test_a_swatch_is_added_to_what_was_typed(library, page, typed, wanted):
    page.goto(f"{library.start()}search")
    page.get_by_role("searchbox").fill(typed)
    press(page, "teal")
    expect(page.get_by_role("searchbox")).to_have_value(wanted)
    expect(page.locator(".count")).to_contain_text("photo")
    press(page, "teal")
    expect_first(page, "^orange")
    assert "#18888c" not in page.get_by_role("searchbox").input_value()


def test_a_swatch_and_its_share_keep_the_keyword(gallery, client, page):
    orange, teal = paint(gallery.home.photos, ORANGE, [1]), paint(gallery.home.photos, TEAL, [2, 3])
    client.index(gallery.home.photos)
    for photo in (*orange, teal[0]):
        gallery.home.run("tag", "add", "kitchen", photo)
    page.goto(gallery.address("search", "kitchen"))
    press(page, "teal")
    page.get_by_role("slider").press("ArrowRight")
    page.wait_for_url("**55*")
    assert field(page, "q") == "kitchen 55% #18888c"
    expect_first(page, "^2.jpg")
    expect(page.get_by_role("link", name="3.jpg")).to_have_count(0)


def test_a_word_that_finds_nothing_gets_plain_words_and_something_to_try(library, page):
    page.goto(f"{library.start()}search")
    message = page.locator(".message")
    search(page, "beach")
    expect(message).to_contain_text("Nothing found for “beach”")
    expect(message).to_contain_text("pick a colour")
    assert not any(mark in message.text_content() for mark in ("`", "peach", "unknown"))
    search(page, "70% teal 70% blue")
    expect(message).to_have_text("The shares add up to 140%, which is more than 100%.")
