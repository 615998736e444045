"""The daemon's handle on one worker process."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Pipe
from typing import Any

import psutil

from huemap_daemon.indexing.features import built_in_schemas
from huemap_daemon.indexing.workers.jobs import Failure, Job, Limits

_COMMAND = (sys.executable, "-P", "-m", "huemap_daemon.indexing.workers.main")
_POLL_SECONDS = 0.1


class WorkerLostError(Exception):
    """The process is gone. It was at `task`; `failure` is None if that may not be the cause."""

    def __init__(
        self, task: int | None, failure: Failure | None, ending: str, was_killed: bool = False
    ) -> None:
        super().__init__(ending)
        self.task = task
        self.failure = failure
        self.was_killed = was_killed


class WorkerOutrankedError(Exception):
    """The worker was ended, since its job should no longer run at idle priority."""


class Worker:
    """A worker is one process, which runs one job at a time."""

    def __init__(self, should_idle: Callable[[], bool]) -> None:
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
        self._should_idle = should_idle
        self._is_idle = False

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    @property
    def is_outranked(self) -> bool:
        """Return whether the worker is wrongly at idle priority, which only root could undo."""
        return self._is_idle and not self._should_idle()

    def run(self, job: Job[Any, Any], limits: Limits) -> list[Any]:
        """Return the outcomes of as many of the first tasks as fit in a slice of time."""
        task = None
        self._lower_priority_if_due()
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

    def end(self, wait_seconds: float = 1) -> None:
        self._process.kill()
        self._connection.close()
        # One that is starved, or stuck in a dead disk, cannot even die; it is reaped when it does.
        reaper = threading.Thread(target=self._process.wait, daemon=True)
        reaper.start()
        reaper.join(wait_seconds)

    def _answers(self, limits: Limits) -> bool:
        """Slow is not stalled: at idle priority, a busy machine can starve a worker for long."""
        used, active_at = None, time.monotonic()
        while not self._connection.poll(_POLL_SECONDS):
            if self.is_outranked:
                self.end(wait_seconds=0)
                raise WorkerOutrankedError
            before, used = used, self._watched.cpu_times()
            if used != before or self._watched.status() == psutil.STATUS_RUNNING:
                active_at = time.monotonic()
            elif time.monotonic() - active_at > limits.stall_seconds:
                return False
        return True

    def _lower_priority_if_due(self) -> None:
        if self._should_idle() and not self._is_idle:
            self._is_idle = True
            # Some sandboxes refuse; the work is then merely less polite.
            with suppress(OSError, psutil.Error):
                self._watched.nice(19)
                self._watched.ionice(psutil.IOPRIO_CLASS_IDLE)
                os.sched_setscheduler(self._process.pid, os.SCHED_IDLE, os.sched_param(0))

    def _death(self, task: int | None, limits: Limits) -> WorkerLostError:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self.end()
        code = self._process.returncode or 0
        ending = (signal.strsignal(-code) or "").lower() if code < 0 else f"exit status {code}"
        over_time = Failure(f"over the limit of {limits.cpu_seconds} s of processor time", True)
        failure = over_time if code == -signal.SIGXCPU else None
        return WorkerLostError(task, failure, ending, was_killed=code == -signal.SIGKILL)
