"""How far a photo has been read."""

from enum import IntEnum


class State(IntEnum):
    """A state is stored as its number, and work is done in that order."""

    NEW = 0
    # It has no embedded thumbnail, so only its pixels make it searchable.
    UNSEEN = 1
    GLIMPSED = 2
    READ = 3
    # Through no fault of its content it could not be read; the next scan that finds it retries.
    POSTPONED = 4
    UNREADABLE = 5


PENDING = f"state < {State.READ}"
