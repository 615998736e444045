"""A worker process: it runs jobs until the daemon closes the connection, or dies."""

import ctypes
import math
import resource
import signal
import sys
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

from huemap_core.imaging import UnreadableError
from huemap_core.subject import ModelError
from huemap_daemon.indexing.features import built_in_schemas
from huemap_daemon.indexing.workers.jobs import Failure, Job, Limits
from huemap_daemon.indexing.workers.tasks import ChangedError

# A job is cut short after this long, so that a new photo does not wait behind slow ones.
SLICE_SECONDS = 0.25

_PR_SET_PDEATHSIG = 1


def serve(connection: Connection) -> None:
    """Run jobs. Send each task's number before it, and the list of outcomes at a job's end."""
    while True:
        job, limits = connection.recv()
        _set_soft_limit(resource.RLIMIT_AS, limits.memory_megabytes << 20)
        outcomes, started = [], time.monotonic()
        for number, task in enumerate(job.tasks):
            connection.send(number)
            outcomes.append(_attempt(job.step, task, limits))
            if time.monotonic() - started > SLICE_SECONDS:
                break
        connection.send(_finish(job, outcomes, limits))


def _finish(job: Job[Any, Any], outcomes: list[Any], limits: Limits) -> list[Any]:
    good = [outcome for outcome in outcomes if not isinstance(outcome, Failure)]
    finished = _attempt(job.finish, good, limits)
    if isinstance(finished, Failure):
        one_by_one = len(good) > 1
        finished = [_finish(job, [one], limits)[0] if one_by_one else finished for one in good]
    results = iter(finished)
    return [outcome if isinstance(outcome, Failure) else next(results) for outcome in outcomes]


def _attempt(function: Callable[[Any], Any], argument: Any, limits: Limits) -> Any:
    """The worker's one error boundary."""
    _set_soft_limit(resource.RLIMIT_CPU, math.ceil(time.process_time()) + limits.cpu_seconds)
    try:
        return function(argument)
    except UnreadableError as error:
        return Failure(str(error), lasting=True)
    except ModelError as error:
        return Failure(str(error), lasting=False)
    except MemoryError:
        return Failure(f"over the limit of {limits.memory_megabytes:,} MB of memory", lasting=True)
    except (ChangedError, FileNotFoundError):
        return Failure(None, lasting=False)
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            return Failure(error.strerror.lower(), lasting=False)
        return Failure(f"the decoder failed: {error!r}", lasting=True)


def _set_soft_limit(kind: int, amount: int) -> None:
    _, hard = resource.getrlimit(kind)
    resource.setrlimit(kind, (amount if hard < 0 else min(amount, hard), hard))


if __name__ == "__main__":
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    # A core dump would hold the user's pictures.
    _set_soft_limit(resource.RLIMIT_CORE, 0)
    # After an upgrade, the daemon that started this process may still be the old program.
    if sys.argv[2] != built_in_schemas():
        sys.exit(1)
    serve(Connection(int(sys.argv[1])))
