"""Get the kernels ready. Workers compile them, since that leaves 70 MB in a process for good."""

import operator
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from huemap_core import warming
from huemap_daemon.indexing.priority import Priority
from huemap_daemon.indexing.workers.pool import Pool
from huemap_protocol import HuemapError


class Kernels:
    """On the first start, the kernels for searching are compiled ahead of all other work.

    No photo can be found without them. Work that went on meanwhile would also compile kernels in
    the daemon, and numba does not load one kernel while it compiles another.
    """

    def __init__(self) -> None:
        self._is_new = not warming.is_compiled()
        self._can_search = threading.Event()

    def wait(self) -> None:
        if self._is_new:
            self._can_search.wait()

    def before(self, handler: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def handle(request: Any) -> Any:
            self.wait()
            return handler(request)

        return handle

    def prepare(self, indexing: Pool, priority: Priority, compiler: Pool) -> None:
        """A kernel that is needed before a worker has got to it is compiled in the daemon."""
        try:
            if self._is_new:
                priority.hurry()
                halves = warming.warm_search_by_colour, warming.warm_search_by_example
                with ThreadPoolExecutor() as threads:
                    list(threads.map(partial(_compile, indexing), halves))
            warming.warm_searches()
        finally:
            self._can_search.set()
        if self._is_new:
            _compile(compiler, warming.warm_the_rest)


def _compile(workers: Pool, warm: Callable[[], None]) -> None:
    with suppress(HuemapError):
        workers.run_one(operator.call, warm)
