"""How soon photos are searchable, how fresh the index is, and what an idle daemon costs.

python benchmarks/speed.py DATA
"""

import argparse
import os
import shutil
import statistics
import sys
import time
from pathlib import Path

import psutil
from pillow_heif import register_heif_opener

from camera_files import decode_loop, draft_decode, make_camera_files
from huemap_protocol import Client
from product import (
    HUEMAP,
    daemon_in,
    report,
    run,
    scratch_folder,
    seconds_of,
    seconds_until,
    time_indexing,
)

IDLE_SECONDS = 30


def until_read(client: Client, folder: Path) -> tuple[float, float]:
    """Return the seconds until all is searchable, and until all is through *pixels*."""
    times = time_indexing(client, folder)
    return times.searchable, times.stages["pixels"]


def drop_from_page_cache(files: list[Path]) -> None:
    os.sync()
    for path in files:
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def camera_jpegs(scratch: Path, files: list[Path], cold: bool) -> None:
    prepare = drop_from_page_cache if cold else lambda _: os.sync()
    prepare(files)
    loop = decode_loop(files)
    prepare(files)
    with daemon_in(scratch / f"home-{cold}") as client:
        searchable, read = until_read(client, files[0].parents[1])
    what = f"{len(files):,} camera JPEGs, {'cold' if cold else 'cached'}"
    report(f"{what}: the decode loop, s", loop)
    report(f"{what}: searchable / loop", searchable / loop, at_most=None if cold else 0.1)
    report(f"{what}: through pixels / loop", read / loop, at_most=None if cold else 1.2)


def decode_raw(path: Path) -> None:
    # Only after the fork, which its OpenMP does not survive.
    import rawpy

    with rawpy.imread(str(path)) as raw:
        raw.postprocess(half_size=True)


def other_formats(data: Path, scratch: Path) -> None:
    register_heif_opener(decode_threads=1)
    for kind, pattern, copies, decode in (
        ("HEIC", "heic/[ai]*.heic", 30, draft_decode),
        ("RAW", "raw/*", 100, decode_raw),
    ):
        (folder := scratch / kind).mkdir()
        files = [
            Path(shutil.copy(source, folder / f"{copy}-{source.name}"))
            for source in (data / "formats").glob(pattern)
            for copy in range(copies)
        ]
        loop = decode_loop(files, decode)
        with daemon_in(scratch / f"home-{kind}") as client:
            searchable, read = until_read(client, folder)
        report(f"{len(files)} {kind} files: their decode loop, s", loop)
        report(f"{len(files)} {kind} files: searchable / loop", searchable / loop)
        report(f"{len(files)} {kind} files: through pixels / loop", read / loop)


def daily_use(data: Path, scratch: Path, arrivals: list[Path]) -> None:
    folder = Path(shutil.copytree(data / "wang", scratch / "daily"))
    folder.chmod(0o700)
    with daemon_in(scratch / "home-daily") as client:
        client.add(folder)
        daemon = psutil.Process(client.wait().pid)

        def listed(original: Path, copy: Path) -> bool:
            return any(match.path == str(copy) for match in client.similar(original, limit=1))

        def arrive_and_leave(original: Path) -> tuple[float, float]:
            count, copy = client.status().photos, folder / original.name
            shutil.copy(original, copy)
            arrived = seconds_until(lambda: client.status().photos > count)
            arrived += seconds_until(lambda: listed(original, copy))
            copy.unlink()
            return arrived, seconds_until(lambda: not listed(original, copy))

        client.similar(arrivals[0])
        added, deleted = zip(*map(arrive_and_leave, arrivals[1:]), strict=True)
        report("a copied photo is a result, slowest of 11, s", max(added), at_most=1)
        report("a deleted photo is gone, slowest of 11, s", max(deleted), at_most=1)
        seconds_until(lambda: not daemon.children(), 0.5)
        report("the same with the workers at rest, s", arrive_and_leave(arrivals[0])[0], at_most=2)

        pairs = [
            (
                seconds_of(lambda: run(sys.executable, "-c", "import zmq")),
                seconds_of(lambda: run(HUEMAP, "similar", photo)),  # noqa: B023
            )
            for photo in sorted(folder.iterdir())[::40]
        ]
        floor, command = map(statistics.median, zip(*pairs, strict=True))
        report("`huemap similar`, ms", 1000 * command)
        report('`huemap similar` / `python -c "import zmq"`', command / floor, at_most=4)

        seconds_until(lambda: not daemon.children(), 0.5)
        before = processor_seconds(daemon)
        time.sleep(IDLE_SECONDS)
        share = (processor_seconds(daemon) - before) / IDLE_SECONDS
        report("the idle daemon, % of a core", 100 * share, at_most=0.1)


def processor_seconds(process: psutil.Process) -> float:
    """To the nanosecond, where `cpu_times` counts in hundredths."""
    threads = Path(f"/proc/{process.pid}/task").iterdir()
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--photos", type=int, default=2000)
    arguments = parser.parse_args()
    with scratch_folder() as scratch:
        files = make_camera_files(arguments.data, scratch / "camera", arguments.photos)
        # This comes first, so that the kernels are compiled before anything is timed.
        daily_use(arguments.data, scratch, files[:12])
        camera_jpegs(scratch, files, cold=False)
        camera_jpegs(scratch, files, cold=True)
        other_formats(arguments.data, scratch)


if __name__ == "__main__":
    main()
