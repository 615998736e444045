"""Time each kind of request through the client, the command line, the gallery and D-Bus.

    python benchmarks/interfaces.py DATA FOLDER [--photos 100000]

The library is the crops of `indexing.py`, through every stage. It is made if FOLDER lacks it.
"""

import shutil
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import Page, sync_playwright

import libraries
from desktop import GNOME, ask, private_bus
from gallery import FLAGS, end_gallery, open_by_command
from huemap_protocol import Client, requests
from large_library import arguments_for
from pages import page_with
from product import HUEMAP, daemon_in, median_ms, run, scratch_folder, seconds_of

REPEATS = range(3)
# Nothing is loading, and there is something to see.
SHOWN = """() => !document.querySelector("main [aria-busy=true]")
    && document.querySelector("main [aria-busy=false], main .verdict")
    && [...document.images].every((each) => each.complete || each.loading === "lazy")"""


class Feature(NamedTuple):
    """This is one request, as a call and as a command. Desktop search takes only a text."""

    name: str
    call: Callable[[], object]
    command: list[str | Path]
    text: str = ""


def features(client: Client, photo: Path, scratch: Path) -> Iterator[Feature]:
    page, sketch, folder = scratch / "page.png", scratch / "sketch.png", photo.parent
    page_with(Image.open(photo), 0.1, np.random.default_rng(0))[0].save(page)
    dabs = Image.new("RGBA", (200, 200))
    ImageDraw.Draw(dabs).ellipse((60, 0, 140, 80), "#6ca4e0")
    dabs.save(sketch)
    for name, text in (
        ("A word", photo.name),
        ("Two colours", "blue and green"),
        ("`or`", "teal or red"),
    ):
        yield Feature(name, partial(client.search, text), ["search", text], text)
    yield Feature(
        "A filter",
        partial(client.search, "blue", shape="portrait"),
        ["search", "blue", "--shape", "portrait"],
    )
    yield Feature("Similar", partial(client.similar, photo), ["similar", photo])
    for by, example in ("objects", photo), ("sketch", sketch):
        similar = partial(client.similar, example, by=by)
        yield Feature(f"`--by {by}`", similar, ["similar", example, "--by", by])
    half = partial(client.similar, photo, crop=(0, 0, 0.5, 1))
    yield Feature("`--crop`", half, ["similar", photo, "--crop", "0,0,0.5,1"])
    yield Feature("Copies", partial(client.copies, photo), ["copies", photo])
    yield Feature("Photos in a page", partial(client.copies, page), ["copies", page])
    yield Feature("A folder's wall", partial(client.wall, within=folder), ["wall", "--in", folder])
    yield Feature("The whole wall", client.wall, ["wall"])
    yield Feature("Duplicates", partial(client.ask, requests.Review()), ["duplicates", "-n", "20"])
    yield Feature("Extras", client.extras, ["duplicates", "--extras"])
    yield Feature("`unique` of a folder", partial(client.unique, folder), ["unique", folder])


def show_in_gallery(page: Page, command: list[str | Path]) -> None:
    open_by_command(page, *command)
    page.wait_for_function(f"({SHOWN})", polling="raf", timeout=120_000)


def main(data: Path, folder: Path, photos: int) -> None:
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
    library = folder / f"crops-{photos}"
    files = libraries.made(data, library, libraries.five_crops, photos // 5)
    with (
        scratch_folder() as scratch,
        sync_playwright() as playwright,
        daemon_in(folder / f"home-{photos}") as client,
        private_bus(scratch) as bus,
    ):
        client.add(library)
        client.wait()
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        page = browser.new_page(viewport={"width": 1440, "height": 900}, bypass_csp=True)
        print("| ms | `Client`, the first time | `Client` | Command | Gallery | D-Bus |")
        for name, call, command, text in features(client, files[len(files) // 3], scratch):
            ways = [call, partial(run, HUEMAP, *command), partial(show_in_gallery, page, command)]
            if text:
                ways.append(partial(ask, bus, GNOME, "GetInitialResultSet", "as", text.split()))
                assert ways[-1](), f"desktop search finds nothing for {text}"
            first = 1000 * seconds_of(call)
            times = [median_ms(lambda _, way=way: way(), REPEATS) for way in ways]
            print(f"| {name} |", *(f"{each:,.0f} |" for each in (first, *times)), flush=True)
        end_gallery()


if __name__ == "__main__":
    arguments = arguments_for(__doc__)
    main(arguments.data.resolve(), arguments.folder.resolve(), arguments.photos)
