"""Search by subject and by words, through a real daemon with the model enabled.

    python benchmarks/subject.py DATA [--large FOLDER] [--only quality|scale]

FOLDER keeps the large libraries of `large_library.py` between runs; the home is copied.
"""

import argparse
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np
import psutil

import large_library
from huemap_core.subject.model import WIDTH
from huemap_daemon.storage.catalog import connection, pictures
from huemap_daemon.storage.database import transaction
from huemap_daemon.subject.model import SUBJECT
from huemap_protocol import Client, Places, requests
from product import HUEMAP, daemon_in, median_ms, report, scratch_folder, seconds_until
from quality import files_in, holidays_map, library, precision, wang_class, wang_precision

WANG_CLASSES = (
    *("African people", "beach", "ancient buildings", "buses", "dinosaurs"),
    *("elephants", "flowers", "horses", "mountains", "food"),
)
PROGRAMS = ("firefox", "terminal", "settings", "calculator", "files", "text editor", "thunderbird")
PHRASES = ("elephants in the grass", "a red bus", "horses in a field", "people on a beach")

PHOTOS = 100_000
LEFT_TO_INDEX = 300
TIMED_QUERIES = 30


@contextmanager
def with_subject(home: Path) -> Iterator[Client]:
    with daemon_in(home) as client:
        subprocess.run([HUEMAP, "subject", "enable"], check=True, stdout=subprocess.DEVNULL)
        yield client


def share_shown(client: Client, texts: list[str]) -> float:
    return statistics.mean(bool(client.ask(requests.Search(t, guesses="sure"))) for t in texts)


def quality(data: Path) -> None:
    wang, holidays = data / "wang", data / "holidays"
    with library(wang, with_subject) as client:
        report("wang, precision@20", wang_precision(client, wang), at_least=0.98)
        report("wang, precision@20 by subject", wang_precision(client, wang, by="subject"))
        by_words = statistics.mean(
            precision(files_in(client.search(text)), wang_class, number)
            for number, text in enumerate(WANG_CLASSES)
        )
        report("wang, precision@20 of the ten classes in words", by_words, at_least=0.95)
        typed = [name[:end] for name in PROGRAMS for end in range(3, len(name) + 1)]
        report("programs' names, as typed, that show photos", share_shown(client, typed), at_most=0)
        report("phrases that show photos", share_shown(client, list(PHRASES)))
    with library(holidays, with_subject) as client:
        report("holidays, mAP", holidays_map(client, holidays), at_least=0.94)
        report("holidays, mAP by subject", holidays_map(client, holidays, by="subject"))


def plant_subjects(home: Path) -> None:
    """Give all but a few pictures random vectors, which cost a scan as much as real ones."""
    dice = np.random.default_rng(0)
    with (
        closing(connection.open_writer(Places.under(home).cache)) as writer,
        transaction(writer) as db,
    ):
        db.execute("DELETE FROM backlog WHERE stage != ?", [SUBJECT])
        for task in pictures.preview_tasks(SUBJECT, db, PHOTOS, ())[LEFT_TO_INDEX:]:
            vector = dice.integers(-16, 17, WIDTH, np.int8)
            pictures.record_features(db, SUBJECT, task, vector.tobytes())


def resident_megabytes(daemon: psutil.Process) -> float:
    """Mapped files count, and a page that processes share counts once for each."""
    total = 0
    for process in (daemon, *daemon.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 1e6


def scale(data: Path, large: Path | None) -> None:
    with scratch_folder() as scratch:
        home = scratch / "copy"
        shutil.copytree(large_library.build(data, large or scratch, PHOTOS), home)
        with with_subject(home):
            pass  # the daemon queues every picture
        plant_subjects(home)
        with daemon_in(home) as client:
            daemon, sizes = psutil.Process(client.status().pid), []

            def has_caught_up() -> bool:
                client.search("dog on a beach")
                sizes.append(resident_megabytes(daemon))
                return not client.status().stages[SUBJECT]

            seconds_until(has_caught_up, glance=0.5)
            report("MB of all processes, indexing and answering words", max(sizes), at_most=1200)
            client.wait()
            texts = [f"{count} dogs on a beach" for count in range(TIMED_QUERIES)]
            report("ms for words, 100,000 photos", median_ms(client.search, texts), at_most=80)
            coloured = median_ms(client.search, [f"red and {text}" for text in texts])
            report("ms for words and a colour", coloured, at_most=80)
            photos = files_in(client.search("a street", limit=TIMED_QUERIES))
            report("ms for the blended ranking", median_ms(client.similar, photos))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--large", type=Path, metavar="FOLDER")
    parser.add_argument("--only", choices=("quality", "scale"))
    arguments = parser.parse_args()
    if arguments.only != "scale":
        quality(arguments.data.resolve())
    if arguments.only != "quality":
        scale(arguments.data.resolve(), arguments.large and arguments.large.resolve())
