"""What the benchmarks share: a scratch install's home, timing, and a line of the report."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

import psutil

from huemap_protocol import Client, Status

HUEMAP = str(Path(sys.executable).with_name("huemap"))

Input = TypeVar("Input")


@contextmanager
def daemon_in(home: Path) -> Iterator[Client]:
    """Commands started inside the block use this home too."""
    os.environ["HUEMAP_HOME"] = str(home)
    with Client() as client:
        try:
            yield client
        finally:
            client.stop()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="huemap-") as folder:
        yield Path(folder).resolve()


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def seconds_of(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def median_ms(action: Callable[[Input], object], inputs: Iterable[Input]) -> float:
    return 1000 * statistics.median(seconds_of(lambda: action(each)) for each in inputs)  # noqa: B023


def seconds_until(condition: Callable[[], object], glance: float = 0.01) -> float:
    started = time.perf_counter()
    while not condition():
        if time.perf_counter() - started > 1800:
            raise TimeoutError("the condition never came true")
        time.sleep(glance)
    return time.perf_counter() - started


class Indexing(NamedTuple):
    """These are the seconds from `huemap add` to each step of indexing."""

    searchable: float
    stages: dict[str, float]
    complete: float

    def seconds_in(self, stage: str) -> float:
        """Return how long after the stage before it a stage ended."""
        ends = [0, *self.stages.values()]
        return max(0, self.stages[stage] - max(ends[: list(self.stages).index(stage) + 1]))


def time_indexing(client: Client, folder: Path) -> Indexing:
    """Add a folder with the command, and wait for it as `huemap wait` does."""
    client.status()
    searchable, ends, started = 0.0, dict[str, float](), time.perf_counter()

    def note(status: Status) -> None:
        nonlocal searchable
        now = time.perf_counter() - started
        searchable = searchable or now * status.searchable
        for stage, left in status.stages.items():
            ends[stage] = 0 if left or not searchable else ends.get(stage) or now

    run(HUEMAP, "add", folder)
    client.wait(on_progress=note)
    return Indexing(searchable, ends, time.perf_counter() - started)


def own_megabytes(process: psutil.Process) -> float:
    """Resident, and not backed by a file."""
    memory = process.memory_info()
    return float(memory.rss - memory.shared) / 1e6


def report(
    what: str, value: float, *, at_least: float | None = None, at_most: float | None = None
) -> None:
    target = ""
    if at_least is not None:
        target = f"target ≥ {at_least:g}{'' if value >= at_least else '  MISSED'}"
    if at_most is not None:
        target = f"target ≤ {at_most:g}{'' if value <= at_most else '  MISSED'}"
    print(f"{what:<68}{value:>10.4g}  {target}", flush=True)
