"""The gallery as a process: where it listens, and starting it when it does not.

The caller opens the port and hands it over, so the browser and the server start side by side.
"""

import fcntl
import os
import secrets
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import msgspec

from huemap_protocol import Places, make_private
from huemap_protocol.process import start_server

HOST = "127.0.0.1"
IDLE_SECONDS = 30 * 60.0
# How often the running gallery touches its lock file.
HEARTBEAT_SECONDS = 60.0

_EXIT_SECONDS = 10
_POLL_SECONDS = 0.005
_SERVER_COMMAND = (sys.executable, "-P", "-m", "huemap_plugins.gallery")


class ServerRecord(msgspec.Struct):
    """This is the running server's address and identity, which a quick restart keeps."""

    port: int = 0
    secret: str = msgspec.field(default_factory=lambda: secrets.token_hex(16))
    # By this a tab knows its server again. Unlike the secret, it is on no command line.
    identity: str = msgspec.field(default_factory=lambda: secrets.token_hex(16))
    pid: int = 0
    installed: int = 0
    display: str = ""

    @property
    def address(self) -> str:
        return f"http://{HOST}:{self.port}/{self.secret}/"


def record_file(places: Places) -> Path:
    """The file's time of change is when a command last asked for the gallery."""
    return places.state / "gallery.json"


def lock_file(places: Places) -> Path:
    return places.state / "gallery.lock"


def read_record(places: Places) -> ServerRecord:
    try:
        return msgspec.json.decode(record_file(places).read_bytes(), type=ServerRecord)
    except (FileNotFoundError, msgspec.DecodeError):
        return ServerRecord()


@contextmanager
def startup_lock(places: Places) -> Iterator[None]:
    """Let only one process at a time start the gallery or end it."""
    with record_file(places).open("ab") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def running_gallery(places: Places) -> ServerRecord:
    make_private(places.state)
    with startup_lock(places), lock_file(places).open("ab") as lock:
        record = read_record(places)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if not _is_outdated(record):
                record_file(places).touch()
                return record
            kill(record.pid)
            fcntl.flock(lock, fcntl.LOCK_EX)
        if time.time() - lock_file(places).stat().st_mtime > 2 * HEARTBEAT_SECONDS:
            # Another user may have had the port meanwhile, and left a page in a restored tab.
            record = ServerRecord()
        lock_file(places).touch()
        return _start(places, record, lock)


def kill(pid: int) -> None:
    """Wait for the server's last thread, since its lock can be free a moment before its port."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        process, deadline = psutil.Process(pid), time.monotonic() + _EXIT_SECONDS
        process.kill()
        while time.monotonic() < deadline:
            if process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1:
                return
            time.sleep(_POLL_SECONDS)


def display() -> str:
    return os.environ.get("WAYLAND_DISPLAY") or os.environ.get("DISPLAY", "")


def _installed() -> int:
    return Path(__file__).stat().st_mtime_ns


def _is_outdated(record: ServerRecord) -> bool:
    """Return whether the server predates an upgrade, or would open photos on another screen."""
    moved = display() not in ("", record.display)
    return record.pid > 0 and (record.installed != _installed() or moved)


def _start(places: Places, record: ServerRecord, lock: IO[bytes]) -> ServerRecord:
    try:
        listener = socket.create_server((HOST, record.port))
    except OSError:
        # Whoever has the port may have heard the secret from an old tab.
        record, listener = ServerRecord(), socket.create_server((HOST, 0))
    with listener:
        command = [*_SERVER_COMMAND, str(listener.fileno()), str(IDLE_SECONDS)]
        descriptors = listener.fileno(), lock.fileno()
        server = start_server(command, places, places.state / "gallery.log", descriptors)
        record.port = listener.getsockname()[1]
    record.pid, record.installed, record.display = server.pid, _installed(), display()
    record_file(places).write_bytes(msgspec.json.encode(record))
    return record
