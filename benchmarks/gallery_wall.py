"""Time the wall and the sketch: in Chromium, through the client, and on the command line.

    python benchmarks/gallery_wall.py DATA FOLDER --photos 2000

FOLDER holds the libraries of `large_library.py`; one that is not there is built.
"""

import os
import shutil
import statistics
import subprocess
import sys
from functools import partial
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import large_library
from gallery import (
    DRAG,
    FLAGS,
    PAN_FRAMES,
    PAN_PIXELS_A_FRAME,
    browser_cpu_seconds,
    drag,
    dropped_percent,
    end_gallery,
)
from huemap_plugins.gallery import launch
from huemap_protocol import Client, Places
from huemap_protocol.requests import Dab
from product import HUEMAP, daemon_in, median_ms, report, scratch_folder

REPEATS = range(5)
TARGET_PHOTOS, TARGET_MS = 2000, 1000
SHARP = ".results[aria-busy=false] .wall[aria-busy=false]"
# Clicks the wall's tab, and resolves with the time to the first frame that shows every photo.
OPEN_WALL = f"""() => new Promise((resolve) => {{
    const started = performance.now();
    document.querySelector('nav a[href^="./wall"]').click();
    const done = () => resolve(performance.now() - started);
    const look = () => requestAnimationFrame(document.querySelector("{SHARP}") ? done : look);
    look();
}})"""


def time_requests(client: Client) -> None:
    sky_and_field = [Dab(0.5, 0.2, 0.2, "#6ca4e0"), Dab(0.5, 0.8, 0.2, "#e6b820")]
    report("Client.sketch, ms", median_ms(lambda _: client.sketch(sky_and_field), REPEATS))
    report("Client.wall, ms", median_ms(lambda _: client.wall(), REPEATS))
    report("the same for `blue`, ms", median_ms(lambda _: client.wall("blue"), REPEATS))
    run = partial(subprocess.run, check=True, capture_output=True)
    with scratch_folder() as folder:
        for options in (["--json"], ["--png", f"{folder}/wall.png"]):
            report(f"`wall {options[0]}`, ms", median_ms(run, [[HUEMAP, "wall", *options]] * 3))


def measure_wall(page: Page, address: str, photos: int) -> None:
    times = []
    for _ in REPEATS:
        page.goto(f"{address}sketch")
        page.wait_for_selector(".pad")
        times.append(page.evaluate(OPEN_WALL))
    target = TARGET_MS if photos <= TARGET_PHOTOS else None
    report("a click to every photo on the screen, ms", statistics.median(times), at_most=target)
    page.mouse.move(720, 250)
    page.mouse.wheel(0, -600)
    page.wait_for_timeout(100)
    page.wait_for_selector(SHARP)
    still = page.evaluate(DRAG, [PAN_FRAMES // 4, 0, 1])
    report("frames dropped with the wall at rest (this machine's noise), %", dropped_percent(still))
    before = browser_cpu_seconds()
    gaps = drag(page, -700, PAN_PIXELS_A_FRAME)
    work = 1000 * (browser_cpu_seconds() - before) / len(gaps)
    report("frames dropped while panning at 4 times the size, %", dropped_percent(gaps), at_most=0)
    report("the browser's CPU time a frame, in all its threads, ms", work)


def main(data: Path, folder: Path, size: int) -> None:
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
    with daemon_in(large_library.build(data, folder, size)) as client, sync_playwright() as driver:
        report("photos", large_library.at_rest(client))
        report("load average before the run", os.getloadavg()[0])
        time_requests(client)
        address = launch.running_gallery(Places.of_user()).address
        browser = driver.chromium.launch(executable_path=chromium, args=FLAGS)
        measure_wall(browser.new_page(viewport={"width": 1440, "height": 900}), address, size)
        end_gallery()


if __name__ == "__main__":
    arguments = large_library.arguments_for(__doc__)
    main(arguments.data.resolve(), arguments.folder, arguments.photos)
