"""A library that grows from 10,000 to 100,000 files through every stage of a real daemon.

    python benchmarks/growth.py DATA FOLDER

The pictures are overlapping random shapes with 5% planted copies, and the real photos of `wang`.
They are generated once, into FOLDER. The second step is a burst of 50,000 files in one folder.
"""

import argparse
import functools
import multiprocessing
import os
import random
import subprocess
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil

from edits import write_library
from huemap_core.imaging import read_pixels
from huemap_daemon.storage.catalog import connection
from huemap_protocol import Client
from product import HUEMAP, daemon_in, median_ms, own_megabytes, report, scratch_folder, seconds_of

FIRST, BURST, LAST = range(9000), range(9000, 59_000), range(59_000, 99_000)
QUERIES = 40


def generate(folder: Path) -> None:
    parts = [range(start, start + 500) for start in range(0, LAST.stop, 500)]
    missing = [part for part in parts if not file_of(folder, part[-1]).exists()]
    with multiprocessing.get_context("fork").Pool() as pool:
        pool.map(functools.partial(write_library, folder), missing, chunksize=1)


def file_of(folder: Path, number: int) -> Path:
    return folder / str(number // 500) / f"{number}.jpg"


def arrive(source: Path, numbers: range, target: Path) -> None:
    target.mkdir()
    for number in numbers:
        os.link(file_of(source, number), target / f"{number}.jpg")


def stage_seconds(client: Client, photos: int, meanwhile: Callable[[], object]) -> dict[str, float]:
    """How long after the stage before it each stage ends. No rescan is asked for."""
    ends, started = dict[str, float](), time.perf_counter()
    while True:
        status = client.status()
        if status.photos == photos:
            for stage in (stage for stage, left in status.stages.items() if not left):
                ends.setdefault(stage, time.perf_counter() - started)
            if status.complete:
                return dict(zip(ends, np.diff([0, *ends.values()]).tolist(), strict=True))
        meanwhile()


def report_duplicates(stages: dict[str, float], arrived: int, photos: int) -> float:
    """Returns the milliseconds a photo."""
    background = 1000 * (stages["keypoints"] + stages["copies"]) / arrived
    command = seconds_of(lambda: subprocess.run([HUEMAP, "duplicates"], stdout=subprocess.DEVNULL))
    report(f"up to {photos:,}: keypoints and copies, ms a photo on all cores", background)
    report(f"at {photos:,}: `huemap duplicates`, s", command)
    return background + 1000 * command / photos


def preview_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return read_pixels(file).preview


def main(data: Path, source: Path, scratch: Path) -> None:
    real, dice = sorted((data / "wang").iterdir()), random.Random(1)
    (root := scratch / "photos").mkdir()
    arrive(source, FIRST, root / "first")
    with daemon_in(scratch / "home") as client:
        client.add([root, data / "wang"])
        first = stage_seconds(client, FIRST.stop + len(real), lambda: time.sleep(0.2))
        small = report_duplicates(first, FIRST.stop + len(real), FIRST.stop + len(real))

        def query_ms() -> float:
            time.sleep(0.05)
            similar = functools.partial(client.similar, dice.choice(real))
            return 1000 * seconds_of(dice.choice([similar, lambda: client.search("teal")]))

        idle, busy = float(np.percentile([query_ms() for _ in range(200)], 99)), list[float]()
        burst = multiprocessing.get_context("fork").Process(
            target=arrive, args=(source, BURST, root / "burst")
        )
        burst.start()
        stages = stage_seconds(
            client, BURST.stop + len(real), lambda: busy.extend(query_ms() for _ in range(10))
        )
        report("a burst of 50,000 is fully indexed, s", sum(stages.values()))
        report("query time when idle, 99th percentile, ms", idle)
        limit = round(max(5 * idle, 50))
        report("    during the burst", float(np.percentile(busy, 99)), at_most=limit)

        arrive(source, LAST, root / "last")
        photos = LAST.stop + len(real)
        last = stage_seconds(client, photos, lambda: time.sleep(0.2))
        large = report_duplicates(last, len(LAST), photos)
        report("the time a photo for duplicates, at 100,000 / at 10,000", large / small)
        workers = len(os.sched_getaffinity(0))
        report(
            "regions, ms a photo on one core",
            1000 * workers * last["regions"] / len(LAST),
            at_most=8,
        )

        queries = dice.sample(real, QUERIES // 2) + dice.sample(
            sorted((root / "first").iterdir()), QUERIES // 2
        )
        report("copies at 100,000, ms", median_ms(client.copies, queries), at_most=60)
        for by in ("layout", "scenery", "objects"):
            ms = median_ms(functools.partial(client.similar, by=by), queries)
            report(f"similar --by {by} at 100,000, ms", ms, at_most=30)
        daemon = psutil.Process(client.status().pid)
        for when, seconds in (("15 s later", 15), ("once it has let go of the duplicates", 25)):
            time.sleep(seconds)
            report(f"the daemon's own memory {when}, MB", own_megabytes(daemon), at_most=200)
        cache = sum(file.stat().st_size for file in (scratch / "home" / "cache").rglob("*"))
        with closing(connection.open_reader(scratch / "home" / "cache")) as db:
            (previews,) = db.execute("SELECT total(length(data)) FROM previews").fetchone()
        report("the cache apart from previews, KB a photo", (cache - previews) / photos / 1000)
        # Those of sharp shapes are half as large again as a photo's.
        preview = np.mean([len(preview_of(path)) for path in (data / "camera").iterdir()])
        total = (cache - previews) / photos + float(preview)
        report("    with the preview of a camera's photo", total / 1000, at_most=18)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path, help="on the file system of the temporary folder")
    arguments = parser.parse_args()
    generate(arguments.folder)
    with scratch_folder() as folder:
        main(arguments.data.resolve(), arguments.folder, folder)
