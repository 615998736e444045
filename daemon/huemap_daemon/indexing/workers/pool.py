"""Workers that start when there is work and end when there has been none for a while."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from huemap_daemon.indexing.workers.jobs import Failure, Job, Limits, Result, Task
from huemap_daemon.indexing.workers.worker import Worker, WorkerLostError, WorkerOutrankedError
from huemap_protocol import HuemapError

IDLE_SECONDS = 10.0
_TASKS_A_JOB = 256

log = logging.getLogger(__name__)


class Pool:
    """A pool runs jobs on up to `size` workers, and blames a crash only on a task alone."""

    def __init__(
        self,
        size: int,
        limits: Callable[[], Limits],
        *,
        should_idle: Callable[[], bool] = lambda: False,
        idle_seconds: float = IDLE_SECONDS,
    ) -> None:
        self._idle_seconds = idle_seconds
        self._limits = limits
        self._should_idle = should_idle
        self._slots = threading.Semaphore(size)
        self._lock = threading.Lock()
        self._waiting: list[Worker] = []

    def run(self, job: Job[Task, Result]) -> list[tuple[Task, Result | Failure]]:
        """Some of the tasks, at least one, each with its outcome."""
        with self._slots:
            try:
                return self._run(job)
            except WorkerLostError as lost:
                log.warning("lost a worker: %s", lost)
                # It may have been killed from outside, so the task is not blamed unheard.
                return self._run_alone(job, job.tasks[lost.task or 0])

    def run_one(self, step: Callable[[Task], Result], task: Task) -> Result | Failure:
        job: Job[Task, Result] = Job(step, list, [task])
        return self.run(job)[0][1]

    def run_each(
        self, step: Callable[[Task], Result], tasks: Sequence[Task]
    ) -> Iterator[tuple[Task, Result | Failure]]:
        """Run many small tasks, with few round trips. They may come back in another order."""
        for start in range(0, len(tasks), _TASKS_A_JOB):
            waiting = list(tasks[start : start + _TASKS_A_JOB])
            while waiting:
                job: Job[Task, Result] = Job(step, list, waiting)
                for task, outcome in self.run(job):
                    waiting.remove(task)
                    yield task, outcome

    def run_or_raise(self, step: Callable[[Task], Result], task: Task, name: str) -> Result:
        """Run a task for a waiting user. `name` says in the error what was to be read."""
        if isinstance(outcome := self.run_one(step, task), Failure):
            raise HuemapError(
                "unreadable", f"cannot read {name}: {outcome.reason or 'no such file'}"
            )
        return outcome

    def stop_idle_workers(self, now: float) -> None:
        with self._lock:
            cutoff = now - self._idle_seconds
            idle = [worker for worker in self._waiting if worker.last_used < cutoff]
            self._waiting = [worker for worker in self._waiting if worker not in idle]
        for worker in idle:
            worker.end()

    def _run_alone(self, job: Job[Task, Result], task: Task) -> list[tuple[Task, Result | Failure]]:
        try:
            return self._run(replace(job, tasks=[task]))
        except WorkerLostError as lost:
            if lost.task is None:
                raise HuemapError("internal", f"cannot start a worker: {lost}") from lost
            # A kill comes from the user or from a lack of memory, neither of which need last.
            failure = Failure(f"the decoder crashed: {lost}", lasting=not lost.was_killed)
            return [(task, failure)]

    def _run(self, job: Job[Task, Result]) -> list[tuple[Task, Result | Failure]]:
        worker = self._take()
        try:
            outcomes = worker.run(job, self._limits())
        except WorkerOutrankedError:
            return self._run(job)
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
                if (worker := self._waiting.pop()).alive and not worker.is_outranked:
                    return worker
                worker.end(wait_seconds=0)
        return Worker(self._should_idle)


def give_up_or_wait(stage: str, failure: Failure) -> None:
    """Log a failure that is the preview's fault. Raise any other, so that its work stays due."""
    if not failure.lasting:
        raise HuemapError("internal", f"the {stage} stage cannot go on: {failure.reason}")
    log.error("the %s stage failed on a picture: %s", stage, failure.reason)
