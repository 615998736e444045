"""Hand the work that is due to background workers, and store what they return."""

import logging
import threading
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from huemap_daemon.indexing.stages import METADATA, PIXELS, Stage
from huemap_daemon.indexing.workers.jobs import Failure
from huemap_daemon.indexing.workers.pool import Pool
from huemap_daemon.storage.catalog import work
from huemap_daemon.storage.database import Database
from huemap_daemon.storage.library import Library
from huemap_protocol import HuemapError

# So many of the latest arrivals are read at once, ahead of any backlog.
NEWEST_FEW = 4
RETRY_SECONDS = 2.0
# One file that stalls is its own fault; several in a row are their disk's.
STALLS_TO_GIVE_UP = 3

log = logging.getLogger(__name__)


class Indexer:
    """An indexer runs the first stage that has work, on each background worker."""

    def __init__(
        self,
        library: Library,
        stages: list[Stage],
        pool: Pool,
        workers: int,
        wait_to_start: Callable[[], None],
    ) -> None:
        self._wait_to_start = wait_to_start
        self._stages = stages
        self._library = library
        self._pool = pool
        self._wake = threading.Condition()
        self._newest: deque[int] = deque(maxlen=NEWEST_FEW)
        self._busy: defaultdict[str, set[int]] = defaultdict(set)
        self._workers_at: Counter[str] = Counter()
        self._stalls: Counter[str] = Counter()
        self.paused = False
        # Why the last batch came to nothing.
        self.problem: str | None = None
        library.on_change(self._notify)
        for _ in range(workers):
            threading.Thread(target=self._keep_working, name="indexer", daemon=True).start()

    def hurry(self, photos: Iterable[int]) -> None:
        """Call it inside the edit that adds the photos."""
        self._newest.extend(photos)

    def set_paused(self, paused: bool) -> None:
        self.paused = paused
        self._notify()

    def _notify(self) -> None:
        with self._wake:
            self._wake.notify_all()

    def _keep_working(self) -> None:
        self._wait_to_start()
        while True:
            try:
                self._do_batch()
                self.problem = None
            except Exception as error:
                if self.problem != str(error):
                    log.error("indexing failed: %s", error, exc_info=type(error) is not HuemapError)
                self.problem = str(error)
                time.sleep(RETRY_SECONDS)

    def _do_batch(self) -> None:
        with self._wake:
            while self.paused or not (due := self._next_batch()):
                self.problem = None
                self._wake.wait()
            stage, batch = due
            ids = {task.id for task in batch}
            self._busy[stage.kind] |= ids
            self._workers_at[stage.kind] += 1
        try:
            outcomes = self._pool.run(stage.job(batch))
            with self._library.edit() as db:
                for task, outcome in outcomes:
                    stage.store(db, task, outcome)
                if stage.kind in (PIXELS.kind, METADATA.kind):
                    self._note_stall(db, *outcomes[-1])
        finally:
            with self._wake:
                self._busy[stage.kind] -= ids
                self._workers_at[stage.kind] -= 1
                self._wake.notify_all()

    def _next_batch(self) -> tuple[Stage, Sequence[Any]] | None:
        with self._library.read() as db:
            if newest := work.tasks_for(db, set(self._newest.copy()) - self._busy[PIXELS.kind]):
                return PIXELS, newest
            for stage in self._stages:
                if self._workers_at[stage.kind] >= stage.most_workers:
                    continue
                if batch := stage.due(db, stage.batch, self._busy[stage.kind]):
                    return stage, batch
        return None

    def _note_stall(self, db: Database, task: Any, outcome: object) -> None:
        if (volume := work.volume_of(db, task.id)) is None:
            return
        stalled = isinstance(outcome, Failure) and outcome.stalled
        self._stalls[volume] = self._stalls[volume] + 1 if stalled else 0
        if self._stalls[volume] >= STALLS_TO_GIVE_UP:
            work.postpone_volume(db, volume, "its disk does not answer")
