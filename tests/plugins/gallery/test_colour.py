"""Searching by colour, in a real browser."""

from playwright.sync_api import expect

from gallery_pages import expect_first, press, tiles


def shares(page):
    return [int(each.get_attribute("aria-valuenow")) for each in page.get_by_role("slider").all()]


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
    page.get_by_role("searchbox").fill("tael")
    page.keyboard.press("Enter")
    expect(page.locator(".message")).to_contain_text("did you mean teal")
    expect(tiles(page)).to_have_count(0)
