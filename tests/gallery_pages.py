"""Starting browsers, and reading and working the gallery's page in tests."""

import os
import re
import shutil
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from harness import eventually, save, scene

CONTROL_PICTURES = {code: 0x2400 + code for code in range(0x20)}
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
TRANSFER = """([kind, files]) => {
    const data = new DataTransfer();
    for (const [name, bytes] of files) data.items.add(new File([new Uint8Array(bytes)], name));
    const event = new Event(kind, { bubbles: true, cancelable: true });
    document.body.dispatchEvent(Object.assign(event, { dataTransfer: data, clipboardData: data }));
}"""
SCROLL_TO = """async (scroller, rank) => {
    const find = () => scroller.querySelector(`[aria-posinset="${rank}"]`);
    scroller.scrollTop = 0;
    for (let frames = 0; !find() && frames < 2000; frames++) {
        scroller.scrollBy(0, 600);
        await new Promise(requestAnimationFrame);
    }
    scroller.scrollTop = find().offsetTop + 20;
    await new Promise(requestAnimationFrame);
}"""
FIRST_ON_SCREEN = """() => {
    const { top } = document.querySelector(".scroller").getBoundingClientRect();
    const tiles = [...document.querySelectorAll(".tile")];
    return Number(tiles.find((tile) => tile.getBoundingClientRect().bottom > top)?.ariaPosInSet);
}"""

in_both_browsers = pytest.mark.parametrize("browser_name", ["chromium", "firefox-esr"])


def launch_browser(playwright, name, arguments=(), **options):
    """Firefox is the distribution's own build, driven through WebDriver BiDi."""
    if (path := shutil.which(name)) is None:
        pytest.skip(f"{name} is not on PATH")
    if name == "chromium":
        flags = [*CHROMIUM_FLAGS, *arguments]
        return playwright.chromium.launch(executable_path=path, args=flags, **options)
    return playwright.firefox.launch(channel="moz-firefox", executable_path=path, **options)


def paint(folder, colour, seeds):
    return [Path(save(scene(seed, colour), folder / f"{seed}.jpg")) for seed in seeds]


def tiles(page):
    return page.locator(".tile > a")


def tile(page, name):
    return page.locator(".tile").filter(has=page.get_by_role("link", name=name, exact=True))


def names(page):
    return page.locator(".tile .name").all_text_contents()


def first_on_screen(page):
    """The rank, from 1, of the first photo that the grid shows."""
    return page.evaluate(FIRST_ON_SCREEN)


def scroll_to(page, rank):
    page.locator(".scroller").evaluate(SCROLL_TO, rank)


def field(page, name):
    return parse_qs(urlsplit(page.evaluate("location.href")).query).get(name, [""])[0]


def expect_first(page, pattern):
    expect(page.locator(".tile .name").first).to_have_text(re.compile(pattern))


def expect_names(page, wanted):
    """The grid starts with these, their odd bytes shown as marks."""
    shown = [os.fsencode(n).decode(errors="replace").translate(CONTROL_PICTURES) for n in wanted]
    eventually(lambda: names(page)[: len(shown)] == shown, 30)


def expect_count(page, text):
    expect(page.locator(".count")).to_have_text(text)


def expect_selected(page, count):
    expect(page.locator(".selected-count")).to_have_text(f"{count} selected")


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def search(page, text):
    page.get_by_role("searchbox").fill(text)
    page.keyboard.press("Enter")


def select(page, *file_names):
    for name in file_names:
        tile(page, name).get_by_role("checkbox").click()


def transfer(page, kind, files):
    """Drop or paste files, given as {name: bytes}."""
    page.evaluate(TRANSFER, [kind, [[name, list(data)] for name, data in files.items()]])


def settle(page):
    """Wait until the map is painted."""
    expect(page.locator(".blocks[aria-busy=false] .photos").first).to_be_attached()


def click_node(page, node, **options):
    """Click a node of level 3."""
    box = page.locator(".backdrop").bounding_box()
    across, down = (node.column + 0.5) / 8, (node.row + 0.5) / 8
    page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"], **options)
