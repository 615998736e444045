"""Decide whether background work gets a fair share of the processor, or only what is left over."""

from collections.abc import Callable

# A client that is waiting says so again well within this time.
HURRY_SECONDS = 5.0


class Priority:
    """Indexing runs at idle priority, except while someone is waiting for it or watching it."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._hurried_until = clock()

    def hurry(self) -> None:
        self._hurried_until = self._clock() + HURRY_SECONDS

    def is_idle(self) -> bool:
        return self._clock() >= self._hurried_until
