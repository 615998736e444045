"""What the daemon sends a worker, and how a task can fail."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


class Failure(NamedTuple):
    """A failure says why a task has no result."""

    # None where there is nothing to tell the user: the file changed or went meanwhile.
    reason: str | None
    # The content is at fault, so another try would end the same way.
    lasting: bool
    stalled: bool = False


class Limits(NamedTuple):
    """These limits hold for the work on one file."""

    cpu_seconds: int
    memory_megabytes: int
    # With neither an answer nor any use of the processor.
    stall_seconds: float


@dataclass(frozen=True)
class Job(Generic[Task, Result]):
    """A job runs `step` on each task, and then `finish` on all their results at once."""

    step: Callable[[Task], Any]
    finish: Callable[[list[Any]], list[Result]]
    tasks: Sequence[Task]
