"""A whole, mixed library from `huemap add` to complete, beside digiKam on the same files.

    python benchmarks/mixed.py DATA FOLDER [--files 1000]

The library is made once, into FOLDER. digiKam runs on the tests' private desktop, and is timed from
the start of its maintenance tool to its last fingerprint. Both programs are running beforehand.
"""

import argparse
import os
import shutil
import time
from collections import Counter
from pathlib import Path

from jeepney import DBusAddress, new_method_call
from jeepney.bus_messages import message_bus

import libraries
from product import daemon_in, report, scratch_folder, seconds_until, time_indexing

# `libraries` has put the tests on the path.
from plugins.desktop.private_desktop import Desktop  # isort: skip
from plugins.desktop.real_digikam import sql, start_digikam  # isort: skip

MAINTENANCE = """[MaintenanceDlg Settings]
UseLastSettings=true
UseMutiCoreCPU=true
NewItems=true
FingerPrints=true
"""
GLANCE_SECONDS = 0.2


def open_maintenance(desktop: Desktop) -> None:
    with desktop.bus() as bus:
        (names,) = bus.send_and_get_reply(message_bus.ListNames()).body
        name = next(name for name in names if name.startswith("org.kde.digikam"))
        window = DBusAddress("/digikam/Digikam", name, "org.kde.KMainWindow")
        bus.send(new_method_call(window, "activateAction", "s", ("maintenance",)))
        seconds_until(lambda: desktop.active_window().startswith("Maintenance"), GLANCE_SECONDS)


def time_digikam(library: Path, files: list[Path], scratch: Path) -> tuple[float, float]:
    """Return the seconds until it has listed every file, and until it has every fingerprint."""
    (collection := scratch / "collection").mkdir()
    desktop = Desktop(scratch / "desktop")
    try:
        desktop.start_screen()
        database = start_digikam(desktop, collection, MAINTENANCE)
        seconds_until(lambda: sql(database, "SELECT 1 FROM Settings WHERE keyword = 'Scanned'"))
        # These are links to the same files, since digiKam writes into its collection's folder.
        shutil.copytree(library, collection / "photos", copy_function=os.link)
        open_maintenance(desktop)
        seconds_until(lambda: desktop.clicks("digikam", "OK"))
        started = time.perf_counter()

        def until(path: Path, table: str, count: int) -> float:
            query = f"SELECT count(*) FROM {table}"
            seconds_until(lambda: sql(path, query)[0][0] >= count, GLANCE_SECONDS)
            return time.perf_counter() - started

        stills = sum(path.suffix != ".mp4" for path in files)
        listed = until(database, "Images", len(files))
        return listed, until(database.with_name("similarity.db"), "ImageHaarMatrix", stills)
    finally:
        desktop.close()


def main(data: Path, folder: Path, rounds: int) -> None:
    library = folder / f"mixed-{rounds}"
    files = libraries.made(data, library, libraries.mixed_round, rounds)
    print(dict(Counter(path.suffix for path in files)))
    for path in files:
        path.read_bytes()
    with scratch_folder() as scratch:
        # The kernels are compiled before anything is timed.
        with daemon_in(scratch / "first") as client:
            time_indexing(client, data / "camera")
        with daemon_in(scratch / "home") as client:
            ours = time_indexing(client, library)
            groups = client.duplicates()
        listed, theirs = time_digikam(library, files, scratch)
    report(f"{len(files):,} files: digiKam's scan, s", listed)
    report("    its scan and fingerprints, s", theirs)
    report("    Huemap: searchable, s", ours.searchable)
    for stage in ("pixels", "regions", "keypoints", "copies"):
        report(f"        through {stage}, s", ours.stages[stage])
    report("        complete, s", ours.complete)
    report("    digiKam / searchable", theirs / ours.searchable, at_least=20)
    report("    complete / digiKam", ours.complete / theirs, at_most=0.5)
    report(
        "    copies found, of the backup's and messenger's 10 a round",
        sum(len(group.matches) - 1 for group in groups) / rounds,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path, help="on the file system of the temporary folder")
    parser.add_argument("--files", type=int, default=1000)
    arguments = parser.parse_args()
    main(arguments.data.resolve(), arguments.folder.resolve(), arguments.files // libraries.ROUND)
