"""Clear the copies of a generated library through the gallery's screens, and time each step.

    python benchmarks/copies_review.py FOLDER [--files 20000]

The library has photos, three overlapping backups and a messenger's folder. It, its index and
the trash are all kept in FOLDER. The moves are undone at the end, so the next run can reuse them.
"""

import argparse
import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, expect, sync_playwright

from edits import jpeg, shapes
from huemap_plugins.gallery import launch
from huemap_protocol import Places
from product import HUEMAP, daemon_in, report, seconds_of

# These are shares of all files: the photos, and the part of them that each other folder holds.
PHOTOS = 0.4
PARTS = {"Backup 2021": (0, 0.2), "Old laptop": (0.1, 0.275), "USB": (0.25, 0.375)}
SENT_EVERY = 4
PATIENCE_MS = 1_800_000


def build(top: Path, files: int) -> None:
    for number in range(round(PHOTOS * files)):
        picture = shapes(np.random.default_rng(number), (400, 300))
        name = Path(str(2015 + number // 1000), f"Album {number // 100}", f"IMG_{number:04}.jpg")
        holders = [part for part, (a, b) in PARTS.items() if a * files <= number < b * files]
        contents = dict.fromkeys((Path(each, name) for each in ("Photos", *holders)), jpeg(picture))
        if number % SENT_EVERY == 0:
            contents[Path("Messenger", f"IMG-WA{number:04}.jpg")] = jpeg(picture.reduce(2), 75)
        for path, content in contents.items():
            (top / path).parent.mkdir(parents=True, exist_ok=True)
            (top / path).write_bytes(content)
            os.utime(top / path, (0, 1.5e9 if path.parts[0] == "Photos" else 1.6e9))


def count(folder: Path) -> int:
    return sum(1 for _ in folder.rglob("*.jpg"))


@contextmanager
def timed(what: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    report(f"{what}, s", time.perf_counter() - started)


def trash_ticked(page: Page) -> None:
    with timed("    check the ticked files"):
        page.get_by_role("button", name="Move to the trash…").click()
        page.get_by_role("button", name="Move to the trash", exact=True).wait_for()
    with timed("    move them"):
        page.keyboard.press("Enter")
        page.locator("#toast", has_text="Moved").wait_for()


def clear(page: Page, address: str) -> None:
    with timed("open the review"):
        page.goto(address)
        page.locator(".group").first.wait_for()
    with timed("prove and tick the extras"):
        page.get_by_role("button", name="Tick the proved extras").click()
        page.locator("#toast", has_text="Ticked").wait_for()
    trash_ticked(page)
    with timed("choose and tick the messenger's smaller copies"):
        page.get_by_role("link", name="Identical 0 copies").wait_for()
        page.get_by_role("link", name="Smaller or recompressed").click()
        page.get_by_role("link", name="In Messenger, and also in Photos").click()
        page.get_by_role("button", name=re.compile("Tick all")).click()
        page.locator("#toast", has_text="Ticked").wait_for()
    trash_ticked(page)
    with timed("see the list empty"):
        page.locator(".message", has_text="No duplicates").wait_for()


def main(folder: Path, files: int) -> None:
    top = folder / "library"
    if not top.exists():
        build(top, files)
    os.environ["XDG_DATA_HOME"] = str(folder / "data")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"):
        os.environ.pop(name, None)
    with daemon_in(folder / "home") as client, sync_playwright() as playwright:
        client.add(top)
        client.wait()
        before = {each.name: count(each) for each in top.iterdir()}
        report(
            "`unique` of the largest backup, s",
            seconds_of(lambda: client.unique(top / "Backup 2021")),
        )
        address = subprocess.check_output([HUEMAP, "duplicates", "--open"], text=True).strip()
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(PATIENCE_MS)
        try:
            report("clear all the copies, s", seconds_of(lambda: clear(page, address)), at_most=300)
            for name, had in sorted(before.items()):
                report(f"files left of {had:,} in {name}", count(top / name))
            with timed("restore them all"):
                for left in (1, 0):
                    page.get_by_role("button", name="Restore").first.click()
                    expect(page.locator(".batch")).to_have_count(left, timeout=PATIENCE_MS)
            report("files missing after that", sum(before.values()) - count(top), at_most=0)
        finally:
            launch.kill(launch.read_record(Places.of_user()).pid)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=int, default=20_000)
    arguments = parser.parse_args()
    main(arguments.folder.resolve(), arguments.files)
