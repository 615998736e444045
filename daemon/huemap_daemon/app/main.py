"""Become the user's one daemon, or exit if there is one."""

import ctypes
import fcntl
import gc
import logging
import logging.handlers
import os
import sys
from contextlib import suppress
from typing import NoReturn

from huemap_protocol import HuemapError, Places, make_private, process

LOG_BYTES = 1 << 20
# A query lets go of the interpreter many times, and must get it back from a busy thread at once.
SWITCH_SECONDS = 0.0002
# Grouping a library makes millions of tuples, which the collector would go through again and again.
COLLECT_AFTER_OBJECTS = 50_000
_M_ARENA_MAX = -8


def main() -> NoReturn:
    try:
        status = _run()
    except (HuemapError, OSError) as error:
        print(error, file=sys.stderr)
        status = 1
    sys.stderr.flush()
    # Threads may be stuck in a dead disk, and all that is stored is safe at any moment.
    os._exit(status)


def _run() -> int:
    os.umask(0o077)
    places = Places.of_user()
    make_private(places.state)
    lock = os.open(places.lock, os.O_RDWR | os.O_CREAT)
    try:
        fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        running = process.daemon_name(process.lock_holder(places.lock))
        raise HuemapError("bad-request", f"{running} is already running") from None
    _prepare_libraries(places)
    _start_log(places)

    from huemap_daemon.app.daemon import Daemon

    return Daemon(places, lock).run()


def _prepare_libraries(places: Places) -> None:
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.set_threshold(COLLECT_AFTER_OBJECTS)
    # glibc would give each thread a pool, whose last 64 MB it does not hand back when asked.
    with suppress(AttributeError):
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    # There is a worker a core already; they inherit these.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")
    if not os.access(os.path.dirname(__file__), os.W_OK):
        os.environ.setdefault("NUMBA_CACHE_DIR", str(places.cache / "kernels"))


def _start_log(places: Places) -> None:
    handlers: list[logging.Handler] = [
        logging.handlers.RotatingFileHandler(
            places.log, maxBytes=LOG_BYTES, backupCount=1, errors="backslashreplace"
        )
    ]
    if sys.stderr.isatty():
        handlers.append(logging.StreamHandler())
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", handlers=handlers)
    logging.getLogger("huemap_daemon").setLevel(logging.INFO)
    logging.captureWarnings(True)
    # On a full disk, each failed line would otherwise be reported at length.
    logging.raiseExceptions = False
