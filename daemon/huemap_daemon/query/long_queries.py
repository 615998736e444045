"""Queries that read whole files, and so can outlast a request's deadline. A client polls them."""

import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Generic, TypeVar

from huemap_daemon.copies.unique import Progress
from huemap_protocol import HuemapError, replies

Result = TypeVar("Result")

POLL_SECONDS = 1.0
# A query that nobody has asked after for this long is given up.
ABANDONED_SECONDS = 30.0


class _Query(Generic[Result]):
    def __init__(self) -> None:
        self.result: Future[Result] = Future()
        self.progress = replies.Progress(secrets.token_hex(8), 0, 0)
        self.asked_at = time.monotonic()

    def note(self, done: int, total: int) -> None:
        if time.monotonic() - self.asked_at > ABANDONED_SECONDS:
            raise HuemapError("unfinished", "nobody waited for the answer; ask again")
        self.progress = replies.Progress(self.progress.resume, done, total)


class LongQueries(Generic[Result]):
    """These are the running queries of one kind, each in a thread of its own."""

    def __init__(self) -> None:
        self._running: dict[str | None, _Query[Result]] = {}

    def poll(
        self, resume: str | None, work: Callable[[Progress], Result]
    ) -> Result | replies.Progress:
        """Wait a moment for the result. A query that is not known, as after a restart, begins."""
        if (query := self._running.get(resume)) is None:
            query = _Query()
            self._running[query.progress.resume] = query
            threading.Thread(target=self._run, args=[query, work], daemon=True).start()
        query.asked_at = time.monotonic()
        if not wait([query.result], POLL_SECONDS).done:
            return query.progress
        self._running.pop(query.progress.resume, None)
        return query.result.result()

    def _run(self, query: _Query[Result], work: Callable[[Progress], Result]) -> None:
        try:
            query.result.set_result(work(query.note))
        except Exception as error:
            query.result.set_exception(error)
        forget = threading.Timer(
            ABANDONED_SECONDS, self._running.pop, [query.progress.resume, None]
        )
        forget.daemon = True
        forget.start()
