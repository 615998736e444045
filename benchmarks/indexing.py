"""How long every stage of indexing takes, on libraries whose photos are alike.

    python benchmarks/indexing.py DATA FOLDER [PART...]

The libraries are made once, into FOLDER. The index of the crops stays there, for `interfaces.py`.
"""

import argparse
import os
import shutil
import subprocess
from functools import partial
from pathlib import Path

from pillow_heif import register_heif_opener

import libraries
from camera_files import decode_loop
from huemap_protocol import Places
from product import (
    HUEMAP,
    Indexing,
    daemon_in,
    report,
    run,
    scratch_folder,
    seconds_of,
    seconds_until,
    time_indexing,
)

CAMERA_FILES = 480
FRAMES = 600


def indexed(folder: Path, home: Path | None = None) -> tuple[Indexing, list[int]]:
    """Return the times in a new home, and the number of files in each group of copies."""
    for path in folder.rglob("*.*"):
        path.read_bytes()
    with scratch_folder() as scratch, daemon_in(home or scratch) as client:
        times = time_indexing(client, folder)
        return times, [len(group.matches) for group in client.duplicates()]


def repeats(data: Path, folder: Path, _: int) -> None:
    for versions, target in ((1, 2), (4, 2.5)):
        library, maker = folder / f"shots-{versions}", partial(libraries.camera_shots, versions)
        files = libraries.made(data, library, maker, CAMERA_FILES // versions)
        (times, groups), loop = indexed(library), decode_loop(files)
        what = f"{len(files)} camera files, {versions} of each shot"
        report(f"{what}: the decode loop, s", loop)
        report("    searchable / loop", times.searchable / loop)
        report("    through pixels / loop", times.stages["pixels"] / loop)
        report("    every stage / loop", times.complete / loop, at_most=target)
        report("    files in groups of copies", sum(groups))


def lapse(data: Path, folder: Path, _: int) -> None:
    def timed(name: str, with_exif: bool, is_lapse: bool) -> tuple[float, int]:
        maker = partial(libraries.time_lapse, with_exif, is_lapse)
        libraries.made(data, folder / name, maker, FRAMES)
        times, groups = indexed(folder / name)
        return times.complete, sum(groups)

    for with_exif, what in ((True, "with EXIF"), (False, "without EXIF")):
        ordinary, _ = timed(f"ordinary {what}", with_exif, False)
        seconds, grouped = timed(f"time-lapse {what}", with_exif, True)
        report(f"{FRAMES} ordinary photos {what}, ms a photo", 1000 * ordinary / FRAMES)
        report("    a time-lapse / those", seconds / ordinary, at_most=2)
        report("    its frames in groups of copies", grouped, at_most=0)


def distinct(data: Path, folder: Path, photos: int) -> None:
    library = folder / f"distinct-{photos // 4}"
    files = libraries.made(data, library, libraries.distinct_photos, photos // 4)
    times, _ = indexed(library)
    each = {stage: 1000 * times.seconds_in(stage) / len(files) for stage in times.stages}
    for stage in ("regions", "keypoints", "copies"):
        report(f"{len(files):,} distinct photos: {stage}, ms a photo", each[stage])
    report("    regions and keypoints", each["regions"] + each["keypoints"], at_most=6)


def crops(data: Path, folder: Path, photos: int) -> None:
    library = folder / f"crops-{photos}"
    files = libraries.made(data, library, libraries.five_crops, photos // 5)
    shutil.rmtree(home := folder / f"home-{photos}", ignore_errors=True)
    times, groups = indexed(library, home)
    what, milliseconds = f"{len(files):,} crops", 1000 * times.seconds_in("copies") / len(files)
    report(f"{what}, five of each photo: copies, ms a photo", milliseconds, at_most=5)
    report("    share of the files in groups of copies", sum(groups) / len(files))
    report("    share in groups of five", 5 * groups.count(5) / len(files))
    report("    every stage, s", times.complete)


def phone(data: Path, folder: Path, _: int) -> None:
    mixed = libraries.made(data, folder / "mixed-20", libraries.mixed_round, 20)
    files = [path for path in mixed if path.suffix == ".HEIC"]
    with scratch_folder() as library:
        for path in files:
            os.link(path, library / path.name)
        times, _ = indexed(library)
    register_heif_opener(decode_threads=1, thumbnails=False)
    loop = decode_loop(files)
    report(f"{len(files)} HEIC files of 12 MP: a full decode, s", loop)
    report("    through pixels / that", times.stages["pixels"] / loop, at_most=0.1)


def busy(data: Path, _: Path, __: int) -> None:
    """The daemon runs in this session, as the kernel would otherwise give it a share of its own."""

    def seconds_to_add(rivals: int) -> float:
        with scratch_folder() as home, daemon_in(home), subprocess.Popen([HUEMAP, "daemon"]):
            seconds_until(Places.under(home).socket.exists)
            others = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(rivals)]
            try:
                return seconds_of(lambda: run(HUEMAP, "add", data / "wang", "--wait"))
            finally:
                for other in others:
                    other.kill()
                run(HUEMAP, "stop")

    alone, cores = seconds_to_add(0), len(os.sched_getaffinity(0))
    report("`add --wait` of 1,000 photos, s", alone)
    report("    beside a busy program on each core / alone", seconds_to_add(cores) / alone)


PARTS = {part.__name__: part for part in (repeats, lapse, phone, busy, distinct, crops)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--crops", type=int, default=100_000, help="a quarter as many are distinct")
    arguments = parser.parse_args()
    # The kernels are compiled before anything is timed.
    indexed(arguments.data.resolve() / "camera")
    for name in arguments.parts or PARTS:
        PARTS[name](arguments.data.resolve(), arguments.folder.resolve(), arguments.crops)
