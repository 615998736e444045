"""Every kind of query, a start, a rescan and the memory, as a library grows to a million photos.

    python benchmarks/scale.py DATA FOLDER

The libraries are built once, in FOLDER, by `large_library.py`; a million photos take 25 GB.
"""

import argparse
import os
import random
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import faiss
import numpy as np
import psutil
from numpy.typing import NDArray

from huemap_core.retrieval import Candidates
from huemap_core.retrieval.candidates import cheapest
from huemap_core.retrieval.scans import scan_nearest
from huemap_core.som import PhotoMap
from huemap_daemon.index import Snapshot
from huemap_daemon.library import Library
from huemap_protocol import Client, Places, requests, uri_of
from large_library import build
from product import HUEMAP, daemon_in, median_ms, report, seconds_of, seconds_until

MILLION = 1_000_000
BEST = 20
QUERIES = 40
NAMES = ["teal", "red", "blue", "green", "orange", "pink", "yellow", "brown"]
MEMORY_TARGETS = {100_000: 200, MILLION: 500}


def queries(client: Client, photos: list[Path], root: Path) -> dict[str, Callable[[int], object]]:
    """Each takes a number, by which it varies."""

    def name(at: int) -> str:
        return NAMES[at % len(NAMES)]

    def shade(at: int) -> str:
        return f"#{random.Random(at).randbytes(3).hex()}"

    def command(*words: str | Path) -> None:
        subprocess.run([HUEMAP, *words], check=True, stdout=subprocess.DEVNULL)

    window = requests.Window(0, 0, 24, 40)
    bottom = client.ask(requests.MapNodes(window=window)).levels
    return {
        "similar": lambda at: client.similar(photos[at]),
        "similar --by colour": lambda at: client.similar(photos[at], by="colour"),
        "search NAME": lambda at: client.search(name(at)),
        "search HEX": lambda at: client.search(shade(at)),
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
        "map: a window of the bottom level": lambda at: client.ask(
            requests.MapNodes(level=bottom, window=window)
        ),
        "map --at": lambda at: client.ask(requests.MapAt(uri_of(photos[at]))),
        "status": lambda at: client.status(),
        "the whole `huemap similar` process": lambda at: command("similar", photos[at]),
    }


def own_megabytes(process: psutil.Process) -> float:
    """Resident, and not backed by a file."""
    memory = process.memory_info()
    return float(memory.rss - memory.shared) / 1e6


def through_the_daemon(folder: Path, size: int, flat_ms: float) -> None:
    root, large = folder / "photos", size == MILLION
    dice = random.Random(size)
    photos = [
        dice.choice(sorted(album.iterdir()))
        for album in dice.choices(sorted(root.glob("*/*")), k=QUERIES + 1)
    ]
    with daemon_in(folder / "home") as client:
        client.wait()
        client.stop()
        first = seconds_of(lambda: client.similar(photos[0]))
        report("first answer after a start, s", first, at_most=2 if large else None)
        daemon = psutil.Process(client.wait().pid)
        for kind, ask in queries(client, photos, root).items():
            ms = median_ms(ask, range(QUERIES))
            report(f"{kind}, ms", ms)
            if large and kind.startswith(("similar", "search")):
                report("    / FAISS flat", ms / flat_ms, at_most=0.25)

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
        report("a new photo is searchable, ms", median_ms(add_one, range(9)))
        for arrival in arrivals:
            arrival.unlink()
        client.wait()
        seconds_until(lambda: not daemon.children(), 0.5)
        time.sleep(5)
        report(
            "the idle daemon's own memory, MB",
            own_megabytes(daemon),
            at_most=MEMORY_TARGETS.get(size),
        )


def recall(found: list[NDArray[np.int64]], exact: NDArray[np.int64]) -> float:
    return float(
        np.mean([np.isin(best, rows).mean() for rows, best in zip(found, exact, strict=True)])
    )


def nearest(snapshot: Snapshot, row: int, allowed: NDArray[np.bool_]) -> NDArray[np.int64]:
    columns = snapshot.serving().columns
    inputs = columns["look"], columns["look"][row].astype(np.int16)
    return cheapest(scan_nearest, inputs, Candidates(columns, allowed, snapshot.ties), BEST)[0]


def beside_faiss(home: Path, with_hnsw: bool) -> float:
    """Returns the flat search's time. Each search has one thread, as in the daemon."""
    snapshot = Library(Places.under(home).cache, on_damage=lambda: None).snapshot
    looks = snapshot.serving().columns["look"].astype(np.float32)
    rows = random.Random(1).sample(np.flatnonzero(snapshot.live).tolist(), QUERIES)
    flat = faiss.IndexFlatL2(looks.shape[1])
    flat.add(looks)
    faiss.omp_set_num_threads(1)
    flat_ms = median_ms(lambda row: flat.search(looks[row : row + 1], BEST), rows)
    report("FAISS flat, ms", flat_ms)
    exact = flat.search(looks[rows], BEST)[1]
    scanned = [nearest(snapshot, row, snapshot.live) for row in rows]
    report("the scan's share of the exact best 20", recall(scanned, exact), at_least=0.99)
    if (saved := home / "cache" / "maps" / "look.npz").exists():
        tree_as_picker(saved, looks, rows, exact)
    if with_hnsw:
        faiss.omp_set_num_threads(os.cpu_count())
        hnsw = faiss.IndexHNSWFlat(looks.shape[1], 16)
        report("FAISS HNSW (M = 16): build on all cores, s", seconds_of(lambda: hnsw.add(looks)))
        report("    memory, MB", len(faiss.serialize_index(hnsw)) / 1e6)
        faiss.omp_set_num_threads(1)
        hnsw.hnsw.efSearch = 128
        report(
            "    query, ms", median_ms(lambda row: hnsw.search(looks[row : row + 1], BEST), rows)
        )
        report(
            "    share of the exact best 20", recall(list(hnsw.search(looks[rows], BEST)[1]), exact)
        )
    return flat_ms


def tree_as_picker(
    saved: Path, looks: NDArray[np.float32], rows: list[int], exact: NDArray[np.int64]
) -> None:
    """How much of the library the nodes nearest to a query hold, once they hold 99% of its best."""
    photo_map = PhotoMap.from_arrays(np.load(saved))
    nodes = photo_map.placement.nodes
    weights = photo_map.tree.grid(photo_map.depth).reshape(-1, looks.shape[1])
    shares = []
    for row, best in zip(rows, exact, strict=True):
        distances = np.square(weights - looks[row] / np.linalg.norm(looks[row])).sum(axis=1)[nodes]
        shares += [np.mean(distances <= distances[each]) for each in best]
    report(
        "the TS-SOM as a picker: share of rows to visit for 99%", float(np.quantile(shares, 0.99))
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 100_000, MILLION])
    parser.add_argument("--hnsw", action="store_true", help="also build and time FAISS HNSW")
    arguments = parser.parse_args()
    for size in arguments.sizes:
        print(f"\n{size:,} photos")
        folder = (arguments.folder / str(size)).resolve()
        home = build(arguments.data, folder, size)
        with daemon_in(home) as client:
            client.wait()
        through_the_daemon(folder, size, beside_faiss(home, arguments.hnsw))
