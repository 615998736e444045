"""Workers that start when there is work and end when there has been none for a while."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import replace

from huemap_daemon.workers.jobs import Failure, Job, Limits, Result, Task
from huemap_daemon.workers.worker import Worker, WorkerLostError
from huemap_protocol import HuemapError

REST_AFTER_SECONDS = 10.0

log = logging.getLogger(__name__)


class Pool:
    def __init__(
        self,
        size: int,
        limits: Callable[[], Limits],
        *,
        idle_priority: bool = False,
        rest_after: float = REST_AFTER_SECONDS,
    ) -> None:
        self._rest_after = rest_after
        self._limits = limits
        self._idle_priority = idle_priority
        self._places = threading.Semaphore(size)
        self._lock = threading.Lock()
        self._waiting: list[Worker] = []

    def run(self, job: Job[Task, Result]) -> list[tuple[Task, Result | Failure]]:
        """Some of the tasks, at least one, each with its outcome."""
        with self._places:
            try:
                return self._run(job)
            except WorkerLostError as lost:
                log.warning("lost a worker: %s", lost)
                # It may have been killed from outside, so the task is not blamed unheard.
                return self._run_alone(job, job.tasks[lost.task or 0])

    def run_one(self, step: Callable[[Task], Result], task: Task) -> Result | Failure:
        job: Job[Task, Result] = Job(step, list, [task])
        return self.run(job)[0][1]

    def rest(self) -> None:
        with self._lock:
            cutoff = time.monotonic() - self._rest_after
            tired = [worker for worker in self._waiting if worker.last_used < cutoff]
            self._waiting = [worker for worker in self._waiting if worker not in tired]
        for worker in tired:
            worker.end()

    def _run_alone(self, job: Job[Task, Result], task: Task) -> list[tuple[Task, Result | Failure]]:
        try:
            return self._run(replace(job, tasks=[task]))
        except WorkerLostError as lost:
            if lost.task is None:
                raise HuemapError("internal", f"cannot start a worker: {lost}") from lost
            # A kill comes from the user or from a lack of memory, neither of which need last.
            failure = Failure(f"the decoder crashed: {lost}", lasting=str(lost) != "killed")
            return [(task, failure)]

    def _run(self, job: Job[Task, Result]) -> list[tuple[Task, Result | Failure]]:
        worker = self._take()
        try:
            outcomes = worker.run(job, self._limits())
        except WorkerLostError as lost:
            if lost.failure is None or lost.task is None:
                raise
            return [(job.tasks[lost.task], lost.failure)]
        with self._lock:
            self._waiting.append(worker)
        return list(zip(job.tasks, outcomes, strict=False))

    def _take(self) -> Worker:
        with self._lock:
            while self._waiting:
                if (worker := self._waiting.pop()).alive:
                    return worker
                worker.end()
        return Worker(self._idle_priority)


def give_up_or_wait(stage: str, failure: Failure) -> None:
    """Unless the preview is at fault, its work stays due, and `status` says why."""
    if not failure.lasting:
        raise HuemapError("internal", f"the {stage} stage cannot go on: {failure.reason}")
    log.error("the %s stage failed on a picture: %s", stage, failure.reason)
