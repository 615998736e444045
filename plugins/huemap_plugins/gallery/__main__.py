"""Serve the gallery on the listening socket that `launch` hands over, until it is unused."""

import os
import socket
import sys
import threading
import time
from contextlib import suppress

import uvicorn

from huemap_plugins.gallery import launch
from huemap_plugins.gallery.app import create_app
from huemap_plugins.gallery.guard import AccessGuard
from huemap_plugins.gallery.peers import OwnUserProtocol
from huemap_protocol import Places

_LONGEST_POLL_SECONDS = 5.0
_SHUTDOWN_SECONDS = 1
# This is longer than the time between a visible tab's polls, so its connection is checked once.
_KEEP_ALIVE_SECONDS = 30


def main() -> None:
    listener, idle_seconds = socket.socket(fileno=int(sys.argv[1])), float(sys.argv[2])
    places = Places.of_user()
    with launch.startup_lock(places):
        record = launch.read_record(places)
    guard = AccessGuard(create_app(record.identity), record)
    watch = (places, guard, idle_seconds)
    threading.Thread(target=_exit_when_unused, args=watch, daemon=True).start()
    config = uvicorn.Config(
        guard,
        http=OwnUserProtocol,
        loop="asyncio",
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    uvicorn.Server(config).run([listener])


def _exit_when_unused(places: Places, guard: AccessGuard, idle_seconds: float) -> None:
    """Also exit when the record is gone, since no command could find the server again."""
    with suppress(OSError):
        while True:
            time.sleep(min(idle_seconds / 4, _LONGEST_POLL_SECONDS))
            with launch.startup_lock(places):
                lock = launch.lock_file(places)
                if time.time() - lock.stat().st_mtime > launch.HEARTBEAT_SECONDS:
                    lock.touch()
                asked_for = time.time() - launch.record_file(places).stat().st_mtime
                unused = min(guard.idle_seconds(), asked_for) > idle_seconds
                if unused or launch.read_record(places).pid != os.getpid():
                    # The lock is still held, so no command is given this gallery's address.
                    os._exit(0)
    os._exit(0)


main()
