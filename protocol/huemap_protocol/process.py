"""The daemon as a process: whether it runs, starting it, and ending one that does not answer."""

import fcntl
import os
import signal
import struct
import sys
import time
from contextlib import suppress
from pathlib import Path

from huemap_protocol.errors import HuemapError
from huemap_protocol.places import Places

# -P: a file in the current folder must not stand in for a module.
# -X utf8: the daemon outlives whichever client, in whichever locale, happened to start it.
DAEMON_COMMAND = (sys.executable, "-P", "-X", "utf8", "-m", "huemap_daemon")
START_SECONDS = 30.0
EXIT_SECONDS = 5.0

_FLOCK = struct.Struct("hhqqi4x")
_GLANCE_SECONDS = 0.005


def lock_holder(lock: Path) -> int | None:
    """The process that holds the lock (0 if it is in another PID namespace), without taking it."""
    try:
        with lock.open("rb") as file:
            wanted = _FLOCK.pack(fcntl.F_WRLCK, os.SEEK_SET, 0, 0, 0)
            kind, *_, pid = _FLOCK.unpack(fcntl.fcntl(file, fcntl.F_GETLK, wanted))
    except FileNotFoundError:
        return None
    return None if kind == fcntl.F_UNLCK else int(pid)


def start_daemon(places: Places) -> None:
    """Return once a daemon holds the lock. Of several started at once, all but one exit."""
    import subprocess
    import threading

    environment = dict(os.environ)
    if environment.get("HUEMAP_HOME"):
        # It may be relative, and the daemon runs in another folder.
        environment["HUEMAP_HOME"] = str(places.state.parent)
    with _start_log(places).open("wb") as errors:
        child = subprocess.Popen(
            DAEMON_COMMAND,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            cwd="/",
            env=environment,
            start_new_session=True,
        )
    threading.Thread(target=child.wait, daemon=True).start()
    deadline = time.monotonic() + START_SECONDS
    while True:
        gave_up = child.returncode is not None or time.monotonic() > deadline
        if lock_holder(places.lock) is not None:
            return
        if gave_up:
            raise exit_error(places)
        time.sleep(_GLANCE_SECONDS)


def exit_error(places: Places) -> HuemapError:
    """Why the daemon ended, in its own last words."""
    with suppress(OSError, IndexError):
        last_words = _start_log(places).read_text(errors="replace").splitlines()[-1]
        return HuemapError("unreachable", f"the daemon stopped: {last_words}")
    return HuemapError("unreachable", f"the daemon stopped; see {places.log}")


def await_exit(places: Places, pid: int) -> None:
    """Wait for a daemon that was told to stop, and kill it if it will not."""
    for last_chance in (False, True):
        deadline = time.monotonic() + EXIT_SECONDS
        while time.monotonic() < deadline:
            if lock_holder(places.lock) != pid:
                return
            time.sleep(_GLANCE_SECONDS)
        if pid and not last_chance:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
    raise HuemapError("unreachable", f"the daemon (process {pid}) will not stop")


def _start_log(places: Places) -> Path:
    return places.state / "start.log"
