"""Gives memory back once the daemon has fallen idle."""

import ctypes
import gc
import time
from contextlib import suppress

from huemap_daemon.library import Library

# Of a core, from one look to the next.
BUSY_SHARE = 0.005
# A full collection holds up queries, so it is made only after this much processor time.
LONG_WORK_SECONDS = 1.0


class Thrift:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._looked_at, self._used = time.monotonic(), time.process_time()
        self._was_busy = True
        self._used_when_collected = self._used

    def attend(self) -> None:
        """Call it every few seconds."""
        now, used = time.monotonic(), time.process_time()
        busy = used - self._used > BUSY_SHARE * (now - self._looked_at)
        forgot = self._library.snapshot.forget_unused(now)
        if forgot or (self._was_busy and not busy):
            self._library.close_spare_readers()
            if used - self._used_when_collected > LONG_WORK_SECONDS:
                gc.collect()
                self._used_when_collected = used
            # glibc keeps what has been freed.
            with suppress(AttributeError):
                ctypes.CDLL(None).malloc_trim(0)
        self._looked_at, self._used, self._was_busy = now, time.process_time(), busy
