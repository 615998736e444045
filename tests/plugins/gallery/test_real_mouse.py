"""What only a real mouse can do, on a private screen: drag out of the window into another program,
and double-click in Firefox, where WebDriver BiDi gives two single clicks."""

import base64
import json
import os
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from gallery_pages import (
    expect_first,
    expect_selected,
    field,
    in_both_browsers,
    launch_browser,
    names,
    tiles,
)
from harness import eventually
from huemap_protocol import uri_of

SYSTEM_PYTHON = "/usr/bin/python3"
ON_THE_TARGET = (1100, 300)
PAGE_CORNER = """[window.mozInnerScreenX ?? screenX,
    window.mozInnerScreenY ?? screenY + outerHeight - innerHeight]"""
NOTE_DRAGS = """addEventListener("dragstart", (e) => (window.dragged = !e.defaultPrevented));
    addEventListener("pointerdown", () => (window.dragged = null))"""


class Screen:
    def __init__(self, display, drops):
        self.environment = {**os.environ, "DISPLAY": display, "GDK_BACKEND": "x11"}
        self.drops = drops
        self.turn = 0

    def mouse(self, *commands):
        subprocess.run(["xdotool", *map(str, commands)], env=self.environment, check=True)

    def wiggle(self, x, y):
        self.turn += 1
        self.mouse("mousemove", x + self.turn % 2 * 6, y)

    def point_at(self, page, element):
        box, (left, top) = element.bounding_box(), page.evaluate(PAGE_CORNER)
        x, y = int(left + box["x"] + box["width"] / 2), int(top + box["y"] + box["height"] / 2)
        eventually(lambda: self.wiggle(x, y) or element.evaluate("e => e.matches(':hover')"), 30)
        return x, y

    def double_click(self, page, element):
        self.point_at(page, element)
        self.mouse("click", "--repeat", 2, "--delay", 80, 1)

    def drag(self, page, element, when_pressed):
        """What the other program received, by type; nothing if the page refused the drag."""
        self.drops.write_text("")
        x, y = self.point_at(page, element)
        self.mouse("mousedown", 1)
        when_pressed()
        eventually(lambda: self.wiggle(x + 20, y) or page.evaluate("window.dragged != null"), 30)
        if not page.evaluate("dragged"):
            self.mouse("mousemove", *ON_THE_TARGET, "mouseup", 1)
            return {}
        eventually(
            lambda: self.wiggle(*ON_THE_TARGET) or self.drops.read_text().count("over") > 1, 30
        )
        self.mouse("mouseup", 1)
        eventually(lambda: self.drops.read_text().endswith("}\n"), 30)
        received = json.loads(self.drops.read_text().splitlines()[-1])
        return {kind: base64.b64decode(data) for kind, data in received.items()}


@pytest.fixture
def screen(tmp_path):
    if missing := [tool for tool in ("Xvfb", "openbox", "xdotool") if not shutil.which(tool)]:
        pytest.skip(f"{missing[0]} is not on PATH")
    has_gtk = [SYSTEM_PYTHON, "-c", "import gi; gi.require_version('Gtk', '3.0')"]
    if not os.path.exists(SYSTEM_PYTHON) or subprocess.run(has_gtk).returncode:
        pytest.skip("the system's Python has no GTK 3")
    with ExitStack() as running:

        def start(*command, **options):
            process = running.enter_context(subprocess.Popen(command, **options))
            running.callback(process.terminate)
            return process

        server = start(
            "Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", stdout=subprocess.PIPE
        )
        screen = Screen(f":{int(server.stdout.readline())}", tmp_path / "drops")
        start("openbox", "--startup", f"touch {tmp_path}/managed", env=screen.environment)
        eventually((tmp_path / "managed").exists)
        target, drops = Path(__file__).with_name("drop_target.py"), screen.drops.open("a")
        start(SYSTEM_PYTHON, target, env=screen.environment, stdout=running.enter_context(drops))
        yield screen


@pytest.fixture
def window(library, playwright, screen, browser_name):
    options = {"headless": False, "env": screen.environment}
    with launch_browser(playwright, browser_name, ["--window-position=0,0"], **options) as browser:
        page = browser.new_page(viewport={"width": 900, "height": 600})
        page.goto(library.address("search", "blue"))
        expect_first(page, "^blue")
        yield page


@in_both_browsers
def test_a_drag_gives_the_original_and_never_the_address(library, screen, window, browser_name):
    window.evaluate(NOTE_DRAGS)
    original = library.home.photos / "blue" / names(window)[0]

    def expect_original(element):
        received = screen.drag(window, element, expect(window.locator(".original")).to_be_attached)
        assert received["text/plain"] == os.fsencode(original)
        if browser_name == "chromium":
            assert received["application/octet-stream"] == original.read_bytes()
        else:
            assert received["_NETSCAPE_URL"].startswith(uri_of(original).encode())
        everything = b"".join(received.values()).replace(b"\0", b"")
        assert library.record.secret.encode() not in everything

    expect_original(tiles(window).first)
    assert screen.drag(window, window.locator("nav a").first, lambda: None) == {}
    tiles(window).first.click()
    expect_original(window.locator(".holder"))


@pytest.mark.parametrize("browser_name", ["firefox-esr"])
def test_a_double_click_is_one_action(screen, window):
    percent = window.locator(".percent")
    screen.double_click(window, tiles(window).first)
    expect(window.locator(".facts h1")).to_have_text(names(window)[0])
    expect(percent).not_to_have_text("100%")
    screen.double_click(window, window.locator(".holder"))
    expect(percent).to_have_text("100%")
    screen.double_click(window, window.get_by_role("button", name="Close"))
    expect(window.get_by_role("dialog")).to_be_hidden()
    screen.double_click(window, window.get_by_role("checkbox").first)
    expect_selected(window, 1)
    assert field(window, "q") == "blue"
