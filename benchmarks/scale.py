"""Every kind of query, a start, a rescan and the memory, as a library grows to a million photos.

    python benchmarks/scale.py DATA FOLDER

The libraries are built once, in FOLDER, by `large_library.py`; a million photos take 30 GB.
"""

import argparse
import random
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from huemap_daemon.storage.catalog import connection, pictures
from huemap_daemon.storage.catalog import photos as catalog
from huemap_protocol import Client, Places, requests, uri_of
from large_library import at_rest, build
from product import HUEMAP, daemon_in, median_ms, own_megabytes, report, seconds_of, seconds_until
from scale_peers import QUERIES, beside_faiss

MILLION = 1_000_000
NAMES = ["teal", "red", "blue", "green", "orange", "pink", "yellow", "brown"]
SHADES = ["navy", "beige", "dark green", "light blue", "maroon", "gold", "olive", "lavender"]
MEMORY_TARGETS = {100_000: 200, MILLION: 500}

Queries = dict[str, Callable[[int], Any]]
"""Each takes a number, by which it varies."""


def rankings(client: Client, photos: list[Path], root: Path) -> Queries:
    """Those that are held to a quarter of FAISS."""

    def name(at: int) -> str:
        return NAMES[at % len(NAMES)]

    def shade(at: int) -> str:
        return f"#{random.Random(at).randbytes(3).hex()}"

    palettes = [client.describe(photo).palette for photo in photos]
    return {
        "similar": lambda at: client.similar(photos[at]),
        "similar --by colour": lambda at: client.similar(photos[at], by="colour"),
        "search NAME": lambda at: client.search(name(at)),
        "search HEX": lambda at: client.search(shade(at)),
        "search SHADE": lambda at: client.search(SHADES[at % len(SHADES)]),
        "search HEX (from a photo)": lambda at: client.search(palettes[at][-1].colour),
        "search PALETTE": lambda at: client.search(
            " ".join(f"{each.percent}% {each.colour}" for each in palettes[at])
        ),
        "search 60% NAME 20% NAME": lambda at: client.search(f"60% {name(at)} 20% {name(at + 3)}"),
        "search 60% HEX 20% HEX": lambda at: client.search(f"60% {shade(at)} 20% {shade(-at - 1)}"),
        "search NAME KEYWORD": lambda at: client.search(f"{name(at)} car"),
        "similar A B --unlike C": lambda at: client.similar(
            photos[at : at + 2], unlike=photos[at - 1]
        ),
        "similar --in DIR": lambda at: client.similar(photos[at], within=root / "2007"),
        "similar --after (a new date each time)": lambda at: client.similar(
            photos[at], after=f"{2005 + at % 20}-{1 + at // 20}"
        ),
        "similar --varied": lambda at: client.similar(photos[at], varied=True),
    }


def other_queries(client: Client, photos: list[Path]) -> Queries:
    def command(*words: str | Path) -> None:
        subprocess.run([HUEMAP, *words], check=True, stdout=subprocess.DEVNULL)

    window = requests.Window(0, 0, 24, 40)
    bottom = client.ask(requests.MapNodes(window=window)).levels
    return {
        "similar --by layout": lambda at: client.similar(photos[at], by="layout"),
        "similar --by objects --strict": lambda at: client.similar(
            photos[at], by="objects", strict=True
        ),
        "copies": lambda at: client.copies(photos[at]),
        "palette": lambda at: client.describe(photos[at]),
        "search KEYWORD": lambda at: client.search("garden"),
        "tag list": lambda at: client.keywords(),
        "map: a window of the bottom level": lambda at: client.ask(
            requests.MapNodes(level=bottom, window=window)
        ),
        "map --at": lambda at: client.ask(requests.MapAt(uri_of(photos[at]))),
        "status": lambda at: client.status(),
        "the whole `huemap similar` process": lambda at: command("similar", photos[at]),
        "the whole `huemap search` process": lambda at: command("search", NAMES[at % len(NAMES)]),
    }


@contextmanager
def exact_scans(client: Client) -> Iterator[None]:
    file = Places.of_user().config_file
    usual = file.read_text()
    file.write_text(f"exact_up_to = {2 * MILLION}\n{usual}")
    try:
        at_rest(client)
        yield
    finally:
        file.write_text(usual)
    at_rest(client)


def against_exact_scans(client: Client, queries: Queries) -> None:
    def answers(ask: Callable[[int], Any]) -> list[set[str]]:
        return [{match.id for match in ask(at)} for at in range(QUERIES)]

    sifted = {kind: answers(ask) for kind, ask in queries.items()}
    with exact_scans(client):
        for kind, ask in queries.items():
            pairs = zip(sifted[kind], answers(ask), strict=True)
            share = np.mean([len(found & exact) / len(exact) for found, exact in pairs if exact])
            report(f"{kind}: share of the exact best 20", float(share), at_least=0.99)
            report("    the exact scan, ms", median_ms(ask, range(QUERIES)))


def warm_the_catalog(home: Path) -> None:
    """Bring all but its previews and features into the page cache, as FAISS has its vectors."""
    with closing(connection.open_reader(Places.under(home).cache)) as db:
        for ids in np.array_split(pictures.all_ids(db), 100):
            catalog.showing(db, ids.tolist())


def through_the_daemon(home: Path, size: int, flat_ms: Callable[[], float]) -> dict[str, float]:
    """Returns the times that may grow with the size, but no faster."""
    root, large, times = home.with_name("photos"), size == MILLION, {}
    dice = random.Random(size)
    photos = [
        dice.choice(sorted(album.iterdir()))
        for album in dice.choices(sorted(root.glob("*/*")), k=QUERIES + 1)
    ]
    with daemon_in(home) as client:
        first = seconds_of(lambda: client.similar(photos[0]))
        report("first answer after a start, s", first, at_most=2 if large else None)
        at_rest(client)
        warm_the_catalog(home)
        daemon, ranked = psutil.Process(client.status().pid), rankings(client, photos, root)
        for kind, ask in (ranked | other_queries(client, photos)).items():
            times[kind] = median_ms(ask, range(QUERIES))
            report(f"{kind}, ms", times[kind])
            if large and kind in ranked:
                # Timed again each time, as other work on the machine slows both alike.
                report("    / FAISS flat", times[kind] / flat_ms(), at_most=0.25)

        listing = ["find", root, "-type", "f", "-printf", "%s %T@\n"]
        find = min(
            seconds_of(lambda: subprocess.run(listing, stdout=subprocess.DEVNULL)) for _ in range(3)
        )
        rescan = min(seconds_of(client.wait) for _ in range(3))
        report("a rescan with no changes, s", rescan)
        report("    / find", rescan / find, at_most=2 if large else None)

        def add_one(at: int) -> None:
            copy = Path(shutil.copy(photos[at], root / f"arrival {at}.jpg"))
            seconds_until(lambda: client.status().photos > size + at, 0.005)
            arrivals.append(copy)

        arrivals: list[Path] = []
        times["a new photo"] = median_ms(add_one, range(9))
        report("a new photo is searchable, ms", times["a new photo"])
        for arrival in arrivals:
            arrival.unlink()
        at_rest(client)
        megabytes = own_megabytes(daemon)
        report("the idle daemon's own memory, MB", megabytes, at_most=MEMORY_TARGETS.get(size))
        if large:
            against_exact_scans(client, ranked)
    return times


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 100_000, MILLION])
    parser.add_argument("--hnsw", action="store_true", help="also build and time FAISS HNSW")
    arguments = parser.parse_args()
    times = {}
    for size in arguments.sizes:
        print(f"\n{size:,} photos")
        home = build(arguments.data, arguments.folder, size)
        with daemon_in(home) as client:
            at_rest(client)
        times[size] = through_the_daemon(home, size, beside_faiss(home, arguments.hnsw))
    if {100_000, MILLION} <= times.keys():
        growth, kind = max((ms / times[100_000][kind], kind) for kind, ms in times[MILLION].items())
        report(f"the steepest growth from 100,000 to a million ({kind})", growth, at_most=10)
