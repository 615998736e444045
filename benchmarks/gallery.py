"""Time the gallery in Chromium on a large library.

    python benchmarks/gallery.py DATA FOLDER [--photos 100000]

FOLDER holds the libraries of `large_library.py`; one that is not there is built.
"""

import os
import shutil
import signal
import statistics
import subprocess
import sys
import time
from pathlib import Path

import psutil
from playwright.sync_api import Page, sync_playwright

import large_library
from huemap_plugins.gallery import launch
from huemap_protocol import Client, Places
from product import HUEMAP, daemon_in, report, seconds_until

FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
TEXTS = ["teal", "60% blue 20% orange", "e07020", "dark green", "beach", "red", "grey"]
FRAME_MS = 1000 / 60
PAN_FRAMES = 400
PAN_PIXELS_A_FRAME = 15

# Resolves with the page's clock at the first frame whose screen is full of new thumbnails.
SCREEN_FULL = """(before) => new Promise((resolve, reject) => {
    setTimeout(reject, 30_000, new Error("the results never filled the screen"));
    const look = () => {
        const tiles = [...document.querySelectorAll(".tile")];
        const seen = tiles.filter((tile) => tile.offsetTop < innerHeight - 60);
        const isNew = tiles.map((tile) => tile.dataset.id).join() !== before;
        const full = seen.length < tiles.length && seen.every((t) => t.querySelector(".loaded"));
        requestAnimationFrame(isNew && full ? () => resolve(performance.now()) : look);
    };
    look();
})"""
TYPE_QUERY = f"""async (text) => {{
    const before = [...document.querySelectorAll(".tile")].map((tile) => tile.dataset.id).join();
    const started = performance.now();
    document.querySelector("header input").value = text;
    document.querySelector("header form").requestSubmit();
    return (await ({SCREEN_FULL})(before)) - started;
}}"""
# Drags the pressed mouse round a wide circle, a step a frame. Returns the times between frames.
DRAG = """async ([frames, step, radius]) => {
    const surface = document.querySelector(".surface, .wall");
    const times = [];
    for (let frame = 0; frame <= frames; frame++) {
        times.push(await new Promise(requestAnimationFrame));
        const turn = (frame * step) / radius;
        const clientX = 720 + radius * Math.sin(turn);
        const clientY = 450 + radius * (1 - Math.cos(turn));
        surface.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, clientX, clientY }));
    }
    return times.slice(1).map((time, at) => time - times[at]);
}"""


def time_queries(page: Page, client: Client, address: str) -> None:
    page.goto(f"{address}search?q=green")
    page.evaluate(SCREEN_FULL)
    typed = [page.evaluate(TYPE_QUERY, text) for text in TEXTS]
    report_times("a typed query to a full screen of thumbnails", typed, 300)
    loads = []
    for match in client.search("orange", limit=len(TEXTS)):
        page.goto(f"{address}similar?like={match.id}", wait_until="commit")
        loads.append(page.evaluate(SCREEN_FULL))
    report_times("a new page of similar photos to the same", loads, 300)


def open_by_command(page: Page, *command: str | Path) -> None:
    """With no display, `--open` prints the address."""
    unseen = ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")
    environment = {name: value for name, value in os.environ.items() if name not in unseen}
    address = subprocess.check_output([HUEMAP, *command, "--open"], env=environment, text=True)
    page.goto(address.strip(), wait_until="commit")


def time_cold_command(page: Page) -> None:
    times = []
    for text in TEXTS:
        page.goto("about:blank")
        end_gallery()
        started = time.perf_counter()
        open_by_command(page, "search", text)
        page.evaluate(SCREEN_FULL)
        times.append(1000 * (time.perf_counter() - started))
    report_times("`search --open`, gallery not running, to the same", times, 1000)


def drag(page: Page, radius: int, step: int) -> list[float]:
    page.mouse.move(720, 450)
    page.mouse.down()
    gaps: list[float] = page.evaluate(DRAG, [PAN_FRAMES, step, radius])
    page.mouse.up()
    return gaps


def dropped_percent(gaps: list[float]) -> float:
    dropped = sum(max(round(gap / FRAME_MS) - 1, 0) for gap in gaps)
    return 100 * dropped / (dropped + len(gaps))


def measure_map(page: Page, address: str) -> None:
    page.goto(f"{address}map", wait_until="commit")
    page.wait_for_selector(".blocks[aria-busy=false]", state="attached")
    report("the whole map to all its photos, ms", page.evaluate("performance.now()"))
    page.goto(f"{address}map?position=0.5,0.75,12")
    page.wait_for_selector(".blocks[aria-busy=false]", state="attached")
    still = page.evaluate(DRAG, [PAN_FRAMES // 4, 0, 1])
    report("frames dropped with the map at rest (this machine's noise), %", dropped_percent(still))
    before = browser_cpu_seconds()
    gaps = drag(page, 1500, PAN_PIXELS_A_FRAME)
    work = 1000 * (browser_cpu_seconds() - before) / len(gaps)
    report("frames dropped while panning over new photos, %", dropped_percent(gaps), at_most=0)
    report("the longest frame of that, ms", max(gaps))
    report("the browser's CPU time a frame, in all its threads, ms", work)
    sizes = []
    for radius in (2000, 2400, 2800, 3200, 2200, 2600):
        drag(page, radius, 2 * PAN_PIXELS_A_FRAME)
        sizes.append(browser_megabytes())
    report("the browser's memory after two rounds of the map, MB", max(sizes[:2]))
    report("after six rounds, as a ratio of that", max(sizes[-2:]) / max(sizes[:2]), at_most=1.2)


def browser_processes() -> list[psutil.Process]:
    return [each for each in psutil.Process().children(recursive=True) if "chrom" in each.name()]


def browser_cpu_seconds() -> float:
    return sum(sum(each.cpu_times()[:2]) for each in browser_processes())


def browser_megabytes() -> float:
    """Proportional set size, so that what its processes share counts once."""
    return sum(each.memory_full_info().pss for each in browser_processes()) / 1e6


def report_times(what: str, times: list[float], at_most: float) -> None:
    report(f"{what}, median ms", statistics.median(times), at_most=at_most)
    report("  the best, which other work on the machine disturbs least", min(times))


def end_gallery() -> None:
    pid = launch.read_record(Places.of_user()).pid
    os.kill(pid, signal.SIGKILL)
    seconds_until(lambda: not psutil.pid_exists(pid) or psutil.Process(pid).status() == "zombie")


def main(data: Path, folder: Path, size: int) -> None:
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
    home = large_library.build(data, folder, size)
    with daemon_in(home) as client, sync_playwright() as playwright:
        report("photos", large_library.at_rest(client))
        report("load average before the run", os.getloadavg()[0])
        address = launch.running_gallery(Places.of_user()).address
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        time_queries(page, client, address)
        time_cold_command(page)
        measure_map(page, address)
        end_gallery()


if __name__ == "__main__":
    arguments = large_library.arguments_for(__doc__)
    main(arguments.data.resolve(), arguments.folder, arguments.photos)
