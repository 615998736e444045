"""One request and its reply, with a daemon that may be absent, stuck, outdated or restarting."""

import os
import time
from contextlib import suppress

import zmq

from huemap_protocol import process, requests, wire
from huemap_protocol.errors import HuemapError
from huemap_protocol.places import Places, make_private
from huemap_protocol.requests import Reply, Request

REPLY_SECONDS = 120.0
# A busy daemon still answers a ping, so a stuck one is told apart long before the deadline.
PING_SECONDS = 10.0
PATIENCE_SECONDS = 2.0
ATTEMPTS = 3

_POLL_MILLISECONDS = 100
_RECONNECT_MILLISECONDS = 10


class _DaemonGoneError(Exception):
    pass


class Connection:
    """A connection carries requests to the daemon. It belongs to one thread at a time."""

    def __init__(self, places: Places, may_start: bool) -> None:
        self._places = places
        self._may_start = may_start
        self._state_folder: int | None = None
        self._socket: zmq.Socket[bytes] | None = None

    def ask(self, request: Request[Reply]) -> Reply:
        """Every request is safe to repeat, so one that meets a dying daemon goes to the next."""
        frames = wire.encode_request(request)
        for _ in range(ATTEMPTS):
            pid = self._running_daemon()
            try:
                return wire.decode_reply(self._exchange(frames, pid), request.reply_type())
            except wire.NewerClientError:
                self.stop_daemon()
            except _DaemonGoneError:
                pass
            except HuemapError as error:
                if error.code != "restarting":
                    raise
                self.close()
                time.sleep(_POLL_MILLISECONDS / 1000)
        raise process.exit_error(self._places)

    def stop_daemon(self) -> bool:
        pid = process.lock_holder(self._places.lock)
        if pid is None:
            return False
        self.close()
        with self._connect() as socket, suppress(_DaemonGoneError):
            socket.send_multipart(wire.encode_request(requests.Stop()))
            self._answers(socket, pid, PATIENCE_SECONDS)
        process.await_exit(self._places, pid)
        return True

    def close(self) -> None:
        if self._socket is not None:
            self._socket.close()
        if self._state_folder is not None:
            os.close(self._state_folder)
        self._socket = self._state_folder = None

    def _running_daemon(self) -> int:
        make_private(self._places.state)
        while (pid := process.lock_holder(self._places.lock)) is None:
            self.close()
            if not self._may_start:
                raise HuemapError("unreachable", "the daemon is not running")
            process.start_daemon(self._places)
        return pid

    def _exchange(self, frames: list[bytes], pid: int) -> list[bytes]:
        socket = self._socket = self._socket or self._connect()
        try:
            socket.send_multipart(frames)
            deadline = time.monotonic() + REPLY_SECONDS
            while not self._answers(socket, pid, PATIENCE_SECONDS):
                if time.monotonic() > deadline or not self._answers_ping(pid):
                    raise HuemapError(
                        "unreachable",
                        f"{process.daemon_name(pid)} does not answer; `huemap stop` ends it",
                    )
            return socket.recv_multipart()
        except BaseException:
            # A REQ socket that still awaits a reply cannot send again.
            self.close()
            raise

    def _answers_ping(self, pid: int) -> bool:
        with self._connect() as socket:
            socket.send_multipart(wire.encode_request(requests.Ping()))
            return self._answers(socket, pid, PING_SECONDS)

    def _answers(self, socket: zmq.Socket[bytes], pid: int, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not socket.poll(_POLL_MILLISECONDS):
            if process.lock_holder(self._places.lock) != pid:
                raise _DaemonGoneError
            if time.monotonic() > deadline:
                return False
        return True

    def _connect(self) -> zmq.Socket[bytes]:
        if self._state_folder is None:
            self._state_folder = os.open(self._places.state, os.O_PATH)
        socket: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.REQ)
        socket.linger = 0
        socket.reconnect_ivl = _RECONNECT_MILLISECONDS
        socket.connect(self._places.address(self._state_folder))
        return socket
