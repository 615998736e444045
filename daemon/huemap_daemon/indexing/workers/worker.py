"""The daemon's handle on one worker process."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from multiprocessing.connection import Pipe
from typing import Any

import psutil

from huemap_daemon.indexing.features import built_in_schemas
from huemap_daemon.indexing.workers.jobs import Failure, Job, Limits

_COMMAND = (sys.executable, "-P", "-m", "huemap_daemon.indexing.workers.main")


class WorkerLostError(Exception):
    """The process is gone. It was at `task`; `failure` is None if that may not be the cause."""

    def __init__(
        self, task: int | None, failure: Failure | None, ending: str, was_killed: bool = False
    ) -> None:
        super().__init__(ending)
        self.task = task
        self.failure = failure
        self.was_killed = was_killed


class Worker:
    """A worker is one process, which runs one job at a time."""

    def __init__(self, idle_priority: bool) -> None:
        self._connection, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [*_COMMAND, str(theirs.fileno()), built_in_schemas()],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        self._watched = psutil.Process(self._process.pid)
        self.last_used = time.monotonic()
        if idle_priority:
            # Some sandboxes refuse; the work is then merely less polite.
            with suppress(OSError, psutil.Error):
                self._watched.nice(19)
                self._watched.ionice(psutil.IOPRIO_CLASS_IDLE)
                os.sched_setscheduler(self._process.pid, os.SCHED_IDLE, os.sched_param(0))

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def run(self, job: Job[Any, Any], limits: Limits) -> list[Any]:
        """The outcomes of the first tasks: as many as fit in the worker's slice of time."""
        task = None
        try:
            self._connection.send((job, limits))
            while self._answers(limits):
                message = self._connection.recv()
                if isinstance(message, list):
                    self.last_used = time.monotonic()
                    return message
                task = message
        except (EOFError, OSError):
            raise self._death(task, limits) from None
        self.end()
        reason = f"reading it stalled for {limits.stall_seconds:g} s"
        raise WorkerLostError(task, Failure(reason, lasting=False, stalled=True), reason)

    def end(self) -> None:
        self._process.kill()
        self._connection.close()
        # One that is stuck in a dead disk cannot even die; it is reaped when it does.
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)

    def _answers(self, limits: Limits) -> bool:
        """Slow is not stalled: at idle priority, a busy machine can starve a worker for long."""
        used = None
        while not self._connection.poll(limits.stall_seconds / 2):
            before, used = used, self._watched.cpu_times()
            if used == before and self._watched.status() != psutil.STATUS_RUNNING:
                return False
        return True

    def _death(self, task: int | None, limits: Limits) -> WorkerLostError:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self.end()
        code = self._process.returncode or 0
        ending = (signal.strsignal(-code) or "").lower() if code < 0 else f"exit status {code}"
        over_time = Failure(f"over the limit of {limits.cpu_seconds} s of processor time", True)
        failure = over_time if code == -signal.SIGXCPU else None
        return WorkerLostError(task, failure, ending, was_killed=code == -signal.SIGKILL)
