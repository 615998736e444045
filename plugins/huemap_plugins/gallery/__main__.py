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
from huemap_plugins.gallery.guard import Guard
from huemap_plugins.gallery.peers import OwnUserProtocol
from huemap_protocol import Places

_LONGEST_GLANCE_SECONDS = 5.0
_GOODBYE_SECONDS = 1
# Longer than a visible tab's pulse, so that its connection is checked once.
_KEEP_ALIVE_SECONDS = 30


def main() -> None:
    listener, idle_seconds = socket.socket(fileno=int(sys.argv[1])), float(sys.argv[2])
    places = Places.of_user()
    with launch.turn(places):
        record = launch.read_record(places)
    guard = Guard(create_app(record.identity), record)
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
        timeout_graceful_shutdown=_GOODBYE_SECONDS,
    )
    uvicorn.Server(config).run([listener])


def _exit_when_unused(places: Places, guard: Guard, idle_seconds: float) -> None:
    """Or when its record is gone, since no command could find it again."""
    with suppress(OSError):
        while True:
            time.sleep(min(idle_seconds / 4, _LONGEST_GLANCE_SECONDS))
            with launch.turn(places):
                lock = launch.lock_file(places)
                if time.time() - lock.stat().st_mtime > launch.HEARTBEAT_SECONDS:
                    lock.touch()
                asked_for = time.time() - launch.record_file(places).stat().st_mtime
                unused = min(guard.idle_seconds(), asked_for) > idle_seconds
                if unused or launch.read_record(places).pid != os.getpid():
                    # Within the turn: no command is given the address of a gallery that is ending.
                    os._exit(0)
    os._exit(0)


main()
