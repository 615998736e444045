"""A random walk of clicks, keys, Back and file changes must end as a fresh load would."""

import os
import random
import shutil
import time

import pytest

from gallery_pages import paint
from harness import BLUE, ORANGE, TEAL, save, scene
from huemap_protocol import requests, uri_of

ROUNDS = int(os.environ.get("HUEMAP_WALK_ROUNDS", 3))
STEPS_A_ROUND = 40
COLOURS = {"teal": TEAL, "orange": ORANGE, "blue": BLUE}
TEXTS = ["teal", "60% blue 20% orange", "#e07020", "picked", "picked teal", "zzzz", ""]
KEYS = [
    *("ArrowLeft", "ArrowRight", "ArrowDown", "PageDown", "Home", "End"),
    *("Escape", "Escape", "Control+a", "+", "-", "1"),
]
# Returns a point on each control that a click would reach, by kind. Some would leave the page.
CONTROLS = """() => {
    const leaving = "header form *, .facts .part:last-child *, .message [data-main], [type=color]";
    const kinds = {};
    const controls = "a, button, summary, input, .surface, .wall, .pad";
    for (const control of document.querySelectorAll(controls)) {
        const { left, top, width, height } = control.getBoundingClientRect();
        const point = [left + width / 2, top + height / 2];
        if (control.matches(`${leaving}, [type=date]`)) continue;
        if (!control.contains(document.elementFromPoint(...point))) continue;
        const area = control.closest(".tile, .palette, nav, .fields, .copy, .part, #tray, aside");
        (kinds[`${area?.className || area?.tagName} ${control.tagName}`] ??= []).push(point);
    }
    return Object.values(kinds);
}"""
# Takes whatever newer answer is on offer, and returns what the page says at the top of its list.
CONTENTS = """() => {
    document.querySelectorAll(".newer:not([hidden]) button").forEach((button) => button.click());
    document.querySelector(".scroller")?.scrollTo(0, 0);
    // A wall keeps the shape that it opened with, and its cursors are not in the address.
    // Ticks for the trash belong to their tab.
    const isCompared = (e) =>
        e.checkVisibility() && !e.matches(".wall *, :has(.wall) .position, .for-trash *");
    const all = (selector, read) =>
        [...document.querySelectorAll(selector)].filter(isCompared).map(read);
    const texts = ".count, .message, .notice, .summary, .filters > summary, .words, .shares, " +
        ".selected-count, .gone, .copy:nth-child(-n+12), .pager, .sheet, .facts, .position";
    const tile = (e) => [e.ariaPosInSet, e.textContent, e.children[1].ariaChecked];
    return {
        title: document.title,
        texts: all(texts, (e) => e.textContent),
        tiles: all(".tile", tile).filter(([rank]) => rank <= 8),
        pictures: all(".tile:nth-child(-n+4) .preview, .example .preview", (e) => e.src.length),
        labels: all(".example, .thumbnail", (e) => e.title),
        chosen: all(":checked, [aria-current], .palette [aria-pressed=true]", (e) => e.value),
        busy: all("[aria-busy=true]", (e) => e.className),
    };
}"""


class Walker:
    def __init__(self, page, client, folder, seed):
        self.page, self.client, self.folder = page, client, folder
        self.random = random.Random(seed)

    def step(self):
        moves = {self.click: 12, self.key: 4, self.back: 2, self.change_file: 3}
        moves |= {self.search: 1, self.scroll: 1, self.set_date: 0.3, self.add_keyword: 0.5}
        self.random.choices(list(moves), list(moves.values()))[0]()
        # Steps come both before and after the answers to earlier ones.
        self.page.wait_for_timeout(self.random.choice([0, 20, 120]))

    def click(self):
        x, y = self.random.choice(self.random.choice(self.page.evaluate(CONTROLS)))
        self.page.mouse.click(x, y, click_count=self.random.choice([1, 1, 1, 2]))

    def key(self):
        self.page.keyboard.press(self.random.choice(KEYS))

    def back(self):
        move = self.random.choice(["Back", "Back", "Forward"])
        self.page.evaluate(f"navigation.canGo{move} && history.{move.lower()}()")

    def scroll(self):
        self.page.mouse.move(900, 400)
        self.page.mouse.wheel(0, self.random.choice([-900, 600, 3000]))

    def enter(self, selector, text):
        self.page.evaluate(
            """([selector, text]) => {
                const input = document.querySelector(selector);
                if (!input || document.querySelector("dialog[open]")?.contains(input) === false) {
                    return;
                }
                input.value = text;
                input.form ? input.form.requestSubmit() : input.dispatchEvent(new Event("change"));
            }""",
            [selector, text],
        )

    def search(self):
        self.enter("[type=search]", self.random.choice(TEXTS))

    def set_date(self):
        name = self.random.choice(["after", "before"])
        self.enter(f"[name={name}]", self.random.choice(["2001-01-01", "2999-01-01"]))

    def add_keyword(self):
        self.enter(":is([open], :popover-open) > * [list]", "picked")

    def change_file(self):
        """Those that the page shows most prominently are changed most often."""
        files = sorted(self.folder.rglob("*.jpg"))
        prominent = self.page.evaluate(
            """[...document.querySelectorAll(".facts h1, .example, .thumbnail, .name, .copy b")]
                .map((e) => e.title || e.textContent).slice(0, 6)"""
        )
        file = self.random.choice([each for each in files if each.name in prominent] or files)
        number = self.random.randrange(1000, 10**9)
        picture = scene(number, self.random.choice(list(COLOURS.values())))
        other = self.folder / self.random.choice(list(COLOURS)) / f"{number}.jpg"
        changes = [
            file.unlink,
            lambda: file.rename(other),
            lambda: shutil.copy(file, other),
            lambda: save(picture, file),
            lambda: save(picture, other),
            lambda: other.write_bytes(b"not a picture"),
            lambda: self.client.ask(requests.Tag({uri_of(file): ["picked"]})),
        ]
        self.random.choice(changes)()


def expect_equal_to_a_fresh_load(page):
    fresh, deadline = page.context.new_page(), time.monotonic() + 30
    fresh.goto(page.url)
    page.bring_to_front()
    while (walked := page.evaluate(CONTENTS)) != fresh.evaluate(CONTENTS) or walked["busy"]:
        if time.monotonic() > deadline:
            assert walked == fresh.evaluate(CONTENTS), page.url
            assert not walked["busy"], page.url
        # A step back, or a photo's place on the map, may have changed the address since.
        if fresh.url.partition("position")[0] != page.url.partition("position")[0]:
            fresh.goto(page.url)
        page.wait_for_timeout(100)
    fresh.close()


@pytest.mark.parametrize(("browser_name", "seed"), [("chromium", 1), ("firefox-esr", 3)])
def test_the_page_ends_equal_to_a_fresh_load(gallery, client, page, seed):
    folder = gallery.home.photos
    for number, (name, colour) in enumerate(COLOURS.items()):
        first, *_ = paint(folder / name, colour, range(100 * number, 100 * number + 40))
        shutil.copy(first, first.with_stem(f"twin-{name}"))
    client.index(folder)
    page.goto(gallery.address("similar", first))
    walker = Walker(page, client, folder, seed)
    for _ in range(ROUNDS):
        for _ in range(STEPS_A_ROUND):
            walker.step()
        client.wait()
        expect_equal_to_a_fresh_load(page)
