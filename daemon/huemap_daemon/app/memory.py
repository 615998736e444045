"""Give memory back to the system once the daemon has fallen idle."""

import ctypes
import gc
from contextlib import suppress

from huemap_daemon.storage.library import Library

# The daemon is busy while it uses more than this share of a core.
BUSY_SHARE = 0.005
# A full collection holds up queries, so it is made only after this much processor time.
LONG_WORK_SECONDS = 1.0


class MemoryTrimmer:
    """A trimmer frees caches and the heap. Its times are in seconds, of the clock and of a core."""

    def __init__(self, library: Library, now: float, used: float) -> None:
        self._library = library
        self._ticked_at, self._used, self._used_when_collected = now, used, used
        self._was_busy = True

    def tick(self, now: float, used: float) -> bool:
        """Call it every few seconds. Return whether it trimmed."""
        busy = used - self._used > BUSY_SHARE * (now - self._ticked_at)
        is_due = self._library.snapshot.evict_unused(now) or (self._was_busy and not busy)
        if is_due:
            self._library.close_idle_readers()
            if used - self._used_when_collected > LONG_WORK_SECONDS:
                gc.collect()
                self._used_when_collected = used
            # glibc keeps what has been freed.
            with suppress(AttributeError):
                ctypes.CDLL(None).malloc_trim(0)
        self._ticked_at, self._used, self._was_busy = now, used, busy
        return is_due
