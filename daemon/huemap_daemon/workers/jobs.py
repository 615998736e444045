"""What the daemon sends a worker, and how a task can fail."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


class Failure(NamedTuple):
    # None where there is nothing to tell the user: the file changed or went meanwhile.
    reason: str | None
    # The content is at fault, so another try would end the same way.
    lasting: bool
    stalled: bool = False


class Limits(NamedTuple):
    """For one file."""

    cpu_seconds: int
    memory_megabytes: int
    # With neither an answer nor any use of the processor.
    stall_seconds: float


@dataclass(frozen=True)
class Job(Generic[Task, Result]):
    """`step` takes one task; `finish` takes the steps' results together, which is quicker."""

    step: Callable[[Task], Any]
    finish: Callable[[list[Any]], list[Result]]
    tasks: Sequence[Task]
