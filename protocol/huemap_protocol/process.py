"""The daemon as a process: whether it runs, starting it, and ending one that does not answer."""

import fcntl
import os
import signal
import struct
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from huemap_protocol.errors import HuemapError
from huemap_protocol.places import Places

if TYPE_CHECKING:
    from subprocess import Popen

# -P: a file in the current folder must not stand in for a module.
# -X utf8: the daemon outlives whichever client, in whichever locale, happened to start it.
DAEMON_COMMAND = (sys.executable, "-P", "-X", "utf8", "-m", "huemap_daemon")
START_SECONDS = 30.0
EXIT_SECONDS = 5.0

_FLOCK = struct.Struct("hhqqi4x")
_POLL_SECONDS = 0.005
# These let one window take the focus, once: they are the browser's.
_FOCUS_TOKENS = ("XDG_ACTIVATION_TOKEN", "DESKTOP_STARTUP_ID")


def lock_holder(lock: Path) -> int | None:
    """Return the process that holds the lock, without taking it.

    That is 0 for one that this process cannot name: it is in another PID namespace or, where the
    system gives a negative number, on another client of the file server.
    """
    try:
        with lock.open("rb") as file:
            wanted = _FLOCK.pack(fcntl.F_WRLCK, os.SEEK_SET, 0, 0, 0)
            kind, *_, pid = _FLOCK.unpack(fcntl.fcntl(file, fcntl.F_GETLK, wanted))
    except FileNotFoundError:
        return None
    return None if kind == fcntl.F_UNLCK else max(int(pid), 0)


def detach(command: Sequence[str], **options: Any) -> "Popen[bytes]":
    """Start a program that outlives this one and holds none of its streams."""
    import threading
    from subprocess import DEVNULL, Popen

    streams: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), DEVNULL)
    child = Popen(command, start_new_session=True, **streams | options)
    threading.Thread(target=child.wait, daemon=True).start()
    return child


def start_server(
    command: Sequence[str], places: Places, log: Path, descriptors: Sequence[int] = ()
) -> "Popen[bytes]":
    """Start one of Huemap's own, which keeps no folder busy. Its last words go to the log."""
    environment = {name: value for name, value in os.environ.items() if name not in _FOCUS_TOKENS}
    if environment.get("HUEMAP_HOME"):
        # It may be relative.
        environment["HUEMAP_HOME"] = str(places.state.parent)
    with log.open("wb") as errors:
        return detach(command, stderr=errors, cwd="/", env=environment, pass_fds=descriptors)


def start_daemon(places: Places) -> None:
    """Return once a daemon holds the lock. Of several started at once, all but one exit."""
    child = start_server(DAEMON_COMMAND, places, _start_log(places))
    deadline = time.monotonic() + START_SECONDS
    while True:
        gave_up = child.returncode is not None or time.monotonic() > deadline
        if lock_holder(places.lock) is not None:
            return
        if gave_up:
            raise exit_error(places)
        time.sleep(_POLL_SECONDS)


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
            time.sleep(_POLL_SECONDS)
        if pid and not last_chance:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
    raise HuemapError("unreachable", f"{daemon_name(pid)} will not stop")


def daemon_name(pid: int | None) -> str:
    return f"the daemon ({f'process {pid}' if pid else 'on another computer or in a container'})"


def _start_log(places: Places) -> Path:
    return places.state / "start.log"
