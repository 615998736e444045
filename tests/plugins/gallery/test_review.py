"""Clearing copies through the review screen, in a real browser."""

import shutil

import pytest
from PIL import ImageDraw
from playwright.sync_api import expect

from gallery_pages import expect_count, in_both_browsers, press
from harness import PatientClient, detailed, save, scene

PHOTOS = 30


@pytest.fixture(scope="module")
def tidying(shared_gallery):
    """Photos, a backup that has one file of its own, a messenger's folder, and a retouched copy."""
    top = shared_gallery.home.photos
    for seed in range(PHOTOS):
        save(scene(seed), top / "Photos" / str(seed % 3) / f"{seed}.jpg")
    shutil.copytree(top / "Photos", top / "Backup")
    (top / "Backup" / "notes.txt").write_text("mine")
    for seed in (1, 2):
        save(detailed(seed), top / "Photos" / f"large {seed}.jpg", quality=95)
        save(detailed(seed).reduce(2), top / "Chat" / f"<b>{seed}.jpg")
    retouched = detailed(1)
    ImageDraw.Draw(retouched).ellipse((890, 190, 910, 210), "white", "black", 4)
    save(retouched, top / "Edits" / "fixed.jpg", quality=90)
    with PatientClient() as client:
        client.index(top)
        yield shared_gallery


def expect_ticked(page, text):
    expect(page.locator(".ticked-count")).to_contain_text(text)


def restore(page, gallery, copies):
    press(page, "Restore")
    expect(page.locator(".batch")).to_have_count(0)
    with PatientClient() as client:
        client.wait()
        assert sum(len(group.matches) - 1 for group in client.duplicates()) == copies


@in_both_browsers
def test_a_backups_extras_are_ticked_confirmed_moved_and_restored(tidying, page):
    top = tidying.home.photos
    page.goto(
        tidying.address(
            "duplicates", "--extras", "--in", top / "Backup", "--keep-in", top / "Photos"
        )
    )
    expect_ticked(page, f"{PHOTOS} photos ticked")
    page.locator(".for-trash :checked").first.click()
    page.reload()
    expect_ticked(page, f"{PHOTOS - 1} photos ticked")
    press(page, "Move to the trash…")
    expect(page.locator(".trash h1")).to_contain_text(f"Move {PHOTOS - 1} files (")
    assert len(list(top.glob("Backup/*/*.jpg"))) == PHOTOS
    press(page, "Move to the trash")
    expect(page.locator(".group")).to_have_count(1)
    assert len(list(top.glob("Backup/*/*.jpg"))) == 1
    restore(page, tidying, PHOTOS + 3)
    expect(page.locator(".count")).to_contain_text(f"{PHOTOS} groups")


def test_copies_are_taken_by_kind_and_folder_and_only_extras_are_ticked_unasked(tidying, page):
    page.goto(tidying.address("duplicates"))
    expect(page.locator(".copy b").first).to_have_text("large 1.jpg")
    expect_ticked(page, "Nothing")
    page.get_by_role("link", name="Smaller or recompressed").click()
    page.get_by_role("link", name="In Chat, and also in Photos").click()
    press(page, "Tick all 2 in this list")
    expect(page.locator(".copy:has(:checked)", has_text="<b>")).to_have_count(2)
    expect_ticked(page, "2 photos")
    press(page, "Keep the others", "link")
    expect_count(page, "")


def test_the_keyboard_keeps_its_place_across_pages_and_a_move(tidying, page):
    page.goto(tidying.address("duplicates", "--in", tidying.home.photos / "Backup"))
    expect(page.locator(".group")).to_have_count(20)
    page.keyboard.press("ArrowDown")
    for _ in range(20):
        page.keyboard.press("a")
    expect(page.locator(".pager")).to_contain_text("Groups 21 to 30")
    expect(page.locator(".for-trash :focus")).to_have_count(1)
    for key in ("a", "a", "ArrowDown"):
        page.keyboard.press(key)
    place = page.locator(".copy:focus-within").get_attribute("data-id")
    page.keyboard.press("Delete")
    expect(page.get_by_role("button", name="Move to the trash", exact=True)).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".group")).to_have_count(PHOTOS - 22)
    expect(page.locator(f".copy[data-id='{place}'] input")).to_be_focused()
    expect(page.locator(f".copy[data-id='{place}']")).to_be_in_viewport()
    restore(page, tidying, PHOTOS + 3)


def test_the_comparison_jumps_to_where_the_files_differ(tidying, page):
    page.goto(tidying.address("duplicates", "--in", tidying.home.photos / "Edits"))
    page.locator(".copy", has_text="fixed.jpg").get_by_role("checkbox", name="Tick").focus()
    page.keyboard.press("c")
    expect(page.locator(".compare-bar")).to_contain_text("difference 1 of")
    for pane in page.locator(".pane").all():
        picture, ring = (pane.locator(part).bounding_box() for part in (".preview", ".ring"))
        x, y = (ring[at] + ring["width"] / 2 - picture[at] for at in "xy")
        assert (x / picture["width"], y / picture["height"]) == pytest.approx(
            (3 / 4, 2 / 9), abs=0.02
        )
        expect(pane.locator(".ring")).to_be_in_viewport()
    page.keyboard.press("x")
    page.keyboard.press("Escape")
    expect_ticked(page, "1 photo ticked")


def test_the_page_of_unique_files_says_whether_a_folder_can_go(tidying, page):
    top = tidying.home.photos
    page.goto(tidying.address("unique", top / "Chat"))
    expect(page.locator(".unique h2")).to_have_text(["Lesser here (2)"])
    page.goto(tidying.address("unique", top / "Backup"))
    expect(page.locator(".unique b")).to_have_text(["notes.txt"])
    shutil.copy(top / "Backup" / "notes.txt", top / "Photos")
    press(page, "Check again")
    expect(page.locator(".verdict")).to_contain_text("nothing of its own")
