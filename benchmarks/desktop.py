"""Time desktop search over D-Bus, and a click to its result, on a large library.

    python benchmarks/desktop.py DATA FOLDER [--photos 100000]

FOLDER holds the libraries of `large_library.py`; one that is not there is built.
Huemap is laid out under a scratch prefix, on a session bus of its own.
"""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jeepney import DBusAddress, new_method_call
from jeepney.io.blocking import DBusConnection
from playwright.sync_api import Page, sync_playwright

import large_library
from gallery import FLAGS, SCREEN_FULL, TEXTS, end_gallery
from huemap_plugins.bus import call, session_bus
from huemap_plugins.search_provider import BUS_NAME, OBJECT_PATH
from product import HUEMAP, daemon_in, median_ms, report, scratch_folder, seconds_of, seconds_until

GNOME = DBusAddress(OBJECT_PATH, BUS_NAME, "org.gnome.Shell.SearchProvider2")
KRUNNER = DBusAddress(OBJECT_PATH, BUS_NAME, "org.kde.krunner1")
OTHER_TEXTS = ["firefox", "terminal", "sett", "libreoffice writer", "calc"]
SHOWN = 5
ROUNDS = 9
CLICKS = 7


@contextmanager
def private_bus(scratch: Path) -> Iterator[DBusConnection]:
    """Lay Huemap out under the scratch folder, for a session bus that finds it there."""
    subprocess.run([HUEMAP, "install", "--prefix", scratch], check=True, capture_output=True)
    os.environ["XDG_DATA_HOME"] = str(scratch / "share")
    command = ["dbus-daemon", "--session", "--print-address"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as daemon:
        assert daemon.stdout is not None
        os.environ["DBUS_SESSION_BUS_ADDRESS"] = daemon.stdout.readline().decode().strip()
        try:
            with session_bus() as bus:
                yield bus
        finally:
            daemon.terminate()


def ask(bus: DBusConnection, host: DBusAddress, method: str, kind: str, value: object) -> Any:
    return call(bus, new_method_call(host, method, kind, (value,)), seconds=60)[0]


def time_searches(bus: DBusConnection, texts: list[str]) -> None:
    def in_gnome(text: str) -> None:
        keys = ask(bus, GNOME, "GetInitialResultSet", "as", text.split())[:SHOWN]
        assert (
            sum("icon" in meta for meta in ask(bus, GNOME, "GetResultMetas", "as", keys)) == SHOWN
        )

    def in_krunner(text: str) -> None:
        assert len(ask(bus, KRUNNER, "Match", "s", text)) > SHOWN
        call(bus, new_method_call(KRUNNER, "Teardown"))

    def unanswered(text: str) -> None:
        assert not ask(bus, GNOME, "GetInitialResultSet", "as", text.split())

    def slowest(search: Callable[[str], None], texts: list[str]) -> float:
        return max(median_ms(search, [text] * ROUNDS) for text in texts)

    report(
        "the first search, which starts the service, ms",
        1000 * seconds_of(lambda: in_gnome("teal")),
    )
    for host, search in (("GNOME", in_gnome), ("KRunner", in_krunner)):
        what = f"{host}: a search with five results' details"
        report(f"{what}, ms", median_ms(search, texts * ROUNDS), at_most=30)
        report(f"{what}, slowest text, ms", slowest(search, texts), at_most=30)
    report("text that is not for Huemap, slowest, ms", slowest(unanswered, OTHER_TEXTS), at_most=30)


def time_clicks(page: Page, scratch: Path, photos: list[str], outside: list[Path]) -> None:
    """From launching the "Open With" entry to a screen of thumbnails in a running browser."""
    entry, noted = scratch / "share/applications/org.huemap.Huemap.similar.desktop", scratch / "url"
    browser = scratch / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > {noted}.new && mv {noted}.new {noted}\n')
    browser.chmod(0o755)

    def click_ms(photo: str | Path, cold: bool) -> tuple[float, float]:
        """Until the browser is called, and until it shows the photos."""
        page.goto("about:blank")
        noted.unlink(missing_ok=True)
        if cold:
            end_gallery()
        started = time.perf_counter()
        launch = ["gio", "launch", str(entry), str(photo)]
        subprocess.run(launch, env=os.environ | {"BROWSER": str(browser)}, check=True)
        seconds_until(noted.exists, glance=0.002)
        called = time.perf_counter()
        page.goto(noted.read_text().strip(), wait_until="commit")
        page.evaluate(SCREEN_FULL)
        return 1000 * (called - started), 1000 * (time.perf_counter() - started)

    click_ms(photos[0], cold=False)
    for what, files, cold in (
        ("gallery running", photos, False),
        ("gallery not running", photos, True),
        ("a camera file from outside the library", outside, False),
    ):
        calls, times = zip(*(click_ms(file, cold) for file in files[-CLICKS:]), strict=True)
        report(f"click to result, {what}, ms", statistics.median(times), at_most=1000)
        report("    of that, until the browser is called, ms", statistics.median(calls))
    end_gallery()


def main(data: Path, folder: Path, size: int) -> None:
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
    home = large_library.build(data, folder, size)
    with (
        scratch_folder() as scratch,
        sync_playwright() as playwright,
        daemon_in(home) as client,
        private_bus(scratch) as bus,
    ):
        report("photos", large_library.at_rest(client))
        photos = [match.path for match in client.search("orange")]
        report("load average before the run", os.getloadavg()[0])
        time_searches(bus, TEXTS)
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        time_clicks(page, scratch, photos, sorted((data / "camera").glob("*.[jJ]*")))


if __name__ == "__main__":
    arguments = large_library.arguments_for(__doc__)
    main(arguments.data.resolve(), arguments.folder, arguments.photos)
