"""A task that hangs, crashes or passes a limit costs only itself."""

import fcntl
import math
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace

import psutil
import pytest
from PIL import Image

from harness import eventually, save, scene
from huemap_daemon.indexing.workers import pool
from huemap_daemon.indexing.workers.jobs import Failure, Job, Limits

LIMITS = Limits(cpu_seconds=1, memory_megabytes=2048, stall_seconds=1)


@pytest.mark.parametrize(
    ("step", "harmless", "harmful", "reason", "lasting"),
    [
        (math.factorial, 3, 10**8, "1 s of processor time", True),
        (bytearray, 3, 1 << 32, "2,048 MB of memory", True),
        (signal.raise_signal, signal.SIGCHLD, signal.SIGSEGV, "crashed: segmentation", True),
        (signal.raise_signal, signal.SIGCHLD, signal.SIGKILL, "crashed: killed", False),
        (time.sleep, 0, 1000, "stalled", False),
    ],
)
def test_a_harmful_task_fails_alone(step, harmless, harmful, reason, lasting):
    workers = pool.Pool(1, lambda: LIMITS, idle_seconds=0)
    job, outcomes = Job(step, list, [harmless, harmful]), {}
    while job.tasks:
        outcomes.update(workers.run(job))
        job = replace(job, tasks=[task for task in job.tasks if task not in outcomes])
    workers.stop_idle_workers(time.monotonic())
    assert not isinstance(outcomes[harmless], Failure)
    assert reason in outcomes[harmful].reason and outcomes[harmful].lasting == lasting


def test_a_file_over_the_memory_limit_is_listed_and_the_rest_go_on(home, client):
    home.configure("file_memory_megabytes = 700")
    huge = save(
        Image.new("1", (14_000, 14_000)).convert("RGB"), home.photos / "huge.png", compress_level=1
    )
    save(scene(1), home.photos / "small.jpg")
    assert client.index(home.photos).photos == 1
    assert [(file.path, file.reason) for file in client.skipped()] == [
        (huge, "over the limit of 700 MB of memory")
    ]
    home.configure(f'roots = ["{home.photos}"]')
    assert client.wait().photos == 2


def test_a_file_that_stalls_is_listed_and_tried_again_later(home, client):
    home.configure("file_stall_seconds = 1")
    stuck = save(scene(1), home.photos / "stuck.jpg")
    save(scene(2), home.photos / "fine.jpg")
    # A lease makes every other process's open() wait, as a sleeping disk would.
    previous = signal.signal(signal.SIGIO, signal.SIG_IGN)
    with open(stuck, "r+b") as holder:
        fcntl.fcntl(holder, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        assert client.index(home.photos).photos == 1
        assert [(file.path, "stalled" in file.reason) for file in client.skipped()] == [
            (stuck, True)
        ]
    signal.signal(signal.SIGIO, previous)
    status = client.wait()
    assert (status.photos, status.skipped) == (2, 0)


def test_workers_are_idle_in_priority_unless_someone_waits_and_go_to_rest(home, client):
    def idle_workers():
        idle = psutil.IOPRIO_CLASS_IDLE
        with suppress(psutil.NoSuchProcess):
            return [w for w in home.daemon.children() if w.ionice().ioclass == idle]

    save(scene(1), home.photos / "a.jpg")
    home.configure(f"file_stall_seconds = 1000\nroots = [{str(home.photos)!r}]")
    eventually(lambda: client.status().complete)
    assert {os.sched_getscheduler(worker.pid) for worker in idle_workers()} == {os.SCHED_IDLE}

    client.pause()
    for seed in range(2, 80):
        save(scene(seed), home.photos / f"{seed}.jpg")
    # A stopped worker stands for one that a busy machine starves.
    for worker in idle_workers():
        worker.suspend()
    client.resume()
    eventually(lambda: client.status().pending)
    status = client.wait(timeout=100)
    assert (status.photos, status.skipped) == (79, 0)
    assert "lost a worker" not in home.places.log.read_text()
    eventually(lambda: home.daemon.children() == [])


def test_pause_holds_indexing_until_resume(home, client):
    home.run("pause")
    save(scene(1), home.photos / "a.jpg")
    client.add(home.photos)
    assert "huemap resume" in home.error("wait")
    assert client.status().photos == 0
    home.run("resume")
    assert client.wait().photos == 1


def test_a_worker_compiles_every_kernel_that_the_daemon_needs(home, client, monkeypatch):
    kernels = home.folder / "kernels"
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(kernels))
    save(scene(100), home.photos / "first.jpg")
    client.add(home.photos)
    client.wait(searchable=True)
    # The first search finds its kernels ready.
    assert all(any(kernels.rglob(f"*{name}*.nbc")) for name in ("scan_colours", "scan_nearest"))
    eventually(lambda: any(kernels.rglob("dynamics.*.nbc")) and not home.daemon.children())
    compiled = sorted(kernels.rglob("*.nbc"))
    photos = [save(scene(seed), home.photos / f"{seed}.jpg") for seed in range(100)]
    client.index(home.photos)
    client.tag("word", photos[:2])
    assert client.similar(photos[0], by="layout", strict=True).complete
    assert client.similar(photos[0]) and client.search("teal") and not client.copies(photos[0])
    assert sorted(kernels.rglob("*.nbc")) == compiled

    # After an upgrade the kernels are older than the program, and are checked just once.
    client.stop()
    for file in kernels.rglob("*"):
        os.utime(file, (0, 0))
    client.status()
    check = "from huemap_core import warming; exit(not warming.is_compiled())"
    eventually(lambda: subprocess.call([sys.executable, "-c", check]) == 0)
