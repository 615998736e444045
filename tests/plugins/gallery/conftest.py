"""One library, gallery and browser for the tests that only look; `gallery` for the others."""

import functools
import http.client
import os
import re
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from gallery_pages import launch_browser
from harness import (
    AWKWARD_NAMES,
    BLUE,
    ORANGE,
    RED,
    TEAL,
    Home,
    PatientClient,
    save,
    scene,
)
from huemap_plugins.gallery import launch

BROKEN_POLICY = re.compile("Security.Policy")
# Playwright adds the style "body {}" for a screenshot, and Firefox reports it by this hash.
SCREENSHOT_STYLE = "YjaKGiklmzC6wjXA513HAMmzus8VE61XCOT+SmwNZWA="
OWN_ADDRESS = re.compile(r"(blob:)?http://127\.0\.0\.1:|data:")
PAGE_PATIENCE_MS = 30_000
SHAPES = [(320, 240), (240, 320), (400, 200)]
COLOURS = {"teal": TEAL, "orange": ORANGE, "blue": BLUE}
PHOTOS_A_COLOUR = 80


class Gallery:
    """A home's gallery, on a desktop whose `xdg-open` only notes what it is given."""

    def __init__(self, home):
        self.home = home
        self.opened = home.folder / "opened"
        tools = home.folder / "bin"
        tools.mkdir()
        (tools / "xdg-open").write_text(f"#!/bin/sh\nprintf '%s\\0' \"$@\" >> '{self.opened}'\n")
        (tools / "xdg-open").chmod(0o755)
        self.environment = {
            **home.environment,
            "PATH": f"{tools}:{os.environ['PATH']}",
            "HOME": str(home.folder),
            "XDG_CONFIG_HOME": str(home.folder / ".config"),
            "XDG_DATA_HOME": str(home.folder / ".local/share"),
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={home.folder}/no-bus",
        }

    @contextmanager
    def in_use(self):
        with pytest.MonkeyPatch.context() as patch:
            for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER", "XDG_PICTURES_DIR"):
                patch.delenv(name, raising=False)
            for name, value in self.environment.items():
                patch.setenv(name, value)
            yield self

    @property
    def record(self):
        return launch.read_record(self.home.places)

    @property
    def is_running(self):
        with suppress(psutil.NoSuchProcess):
            return self.record.pid > 0 and psutil.Process(self.record.pid).status() != "zombie"
        return False

    def start(self):
        return launch.running_gallery(self.home.places).address

    def end(self):
        if self.is_running:
            launch.kill(self.record.pid)

    def address(self, *command):
        return self.home.run(*command, "--open").stdout.strip()

    def request(self, path, body=None, **headers):
        """The reply, with its `body` read. A path that starts with "/" leaves the secret out."""
        address = urlsplit(self.start())
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        with closing(http.client.HTTPConnection(address.netloc, timeout=60)) as connection:
            target = path if path.startswith("/") else address.path + path
            connection.request("GET" if body is None else "POST", target, body, headers)
            reply = connection.getresponse()
            reply.body = reply.read()
        return reply

    def close(self):
        self.end()
        log = self.home.places.state / "gallery.log"
        assert not log.exists() or "Traceback" not in log.read_text(), log.read_text()


@pytest.fixture(scope="session")
def _library(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("gallery").resolve())
    for number, (name, colour) in enumerate(COLOURS.items()):
        taken = datetime(2020 + number, 6, 1).timestamp()
        for seed in range(PHOTOS_A_COLOUR):
            picture = scene(1000 * number + seed, colour, SHAPES[seed % len(SHAPES)])
            os.utime(save(picture, home.photos / name / f"{name}-{seed}.jpg"), (taken, taken))
    for seed, name in enumerate(AWKWARD_NAMES):
        save(scene(5000 + seed, RED), home.photos / "<i>red & #1" / name, format="JPEG")
    (home.photos / "<b>cut.jpg").write_bytes(b"not a picture")
    gallery = Gallery(home)
    with gallery.in_use(), PatientClient() as client:
        client.index(home.photos)
    yield gallery
    home.close()
    gallery.close()


@pytest.fixture
def library(_library):
    """Folders of teal (2020), orange (2021) and blue (2022) photos, and red ones with odd names."""
    with _library.in_use():
        yield _library


@pytest.fixture
def gallery(home):
    gallery = Gallery(home)
    with gallery.in_use():
        yield gallery
    gallery.close()


@pytest.fixture(scope="module")
def shared_gallery(shared_home):
    gallery = Gallery(shared_home)
    with gallery.in_use():
        yield gallery
    gallery.close()


@pytest.fixture(scope="session")
def playwright():
    expect.set_options(timeout=PAGE_PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browsers(playwright):
    """Starts each browser when a test first asks for it."""
    return functools.cache(functools.partial(launch_browser, playwright))


@pytest.fixture
def browser_name():
    """The mark `in_both_browsers` replaces this."""
    return "chromium"


@pytest.fixture
def page(browsers, browser_name):
    """No tab may throw, break the content policy or reach another server."""
    faults = []

    def watch(page):
        page.on("pageerror", lambda error: faults.append(f"{error} {error.stack}"))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        page.on(
            "console", lambda line: BROKEN_POLICY.search(line.text) and faults.append(line.text)
        )
        page.on("request", lambda sent: OWN_ADDRESS.match(sent.url) or faults.append(sent.url))

    # Firefox has no such permissions, and lets a page write to the clipboard after a click.
    clipboard = ["clipboard-read", "clipboard-write"] if browser_name == "chromium" else None
    with browsers(browser_name).new_context(
        viewport={"width": 1280, "height": 800}, locale="en-GB", permissions=clipboard
    ) as context:
        context.set_default_timeout(PAGE_PATIENCE_MS)
        context.on("page", watch)
        yield context.new_page()
    assert not [fault for fault in faults if SCREENSHOT_STYLE not in fault]
