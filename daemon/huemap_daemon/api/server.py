"""The ZeroMQ socket. One thread owns it; requests are answered by others, in any order."""

import logging
import os
import queue
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import zmq
from msgspec import Struct

from huemap_protocol import HuemapError, limits, replies, requests, wire

# Far more than cores: most that are busy at once are waiting for a worker or a disk.
THREADS = 48
# Past its limit a request is refused by name; far past it, ZeroMQ hangs up without reading it.
LARGEST_FRAME = 2 * limits.UPLOAD_MEGABYTES * limits.MEGABYTE
_LAST_REPLY_MILLISECONDS = 200

log = logging.getLogger(__name__)

Handlers = Mapping[type[requests.Request[Any]], Callable[[Any], Struct]]


class Server:
    """A server decodes requests, has them answered in other threads, and sends the replies."""

    def __init__(self, address: str, answer: Callable[[requests.Request[Any]], Struct]) -> None:
        self._answer = answer
        self._context: zmq.Context[zmq.Socket[bytes]] = zmq.Context()
        self._socket = self._context.socket(zmq.ROUTER)
        self._socket.maxmsgsize = LARGEST_FRAME
        self._socket.bind(address)
        self._threads = ThreadPoolExecutor(THREADS, "request")
        self._replies: queue.SimpleQueue[list[bytes]] = queue.SimpleQueue()
        self._wakeup = os.eventfd(0)
        self._stopping = False

    def serve(self, check: Callable[[], None], check_seconds: float) -> None:
        """Serve until `stop`. Call `check` before each request, and now and then without one."""
        poller = zmq.Poller()
        poller.register(self._socket, zmq.POLLIN)
        poller.register(self._wakeup, zmq.POLLIN)
        while not self._stopping:
            ready = dict(poller.poll(int(check_seconds * 1000)))
            if self._wakeup in ready:
                os.eventfd_read(self._wakeup)
            if self._socket in ready or not ready:
                check()
            if self._socket in ready and not self._stopping:
                self._receive(self._socket.recv_multipart())
            while not self._replies.empty():
                self._socket.send_multipart(self._replies.get())
        self._context.destroy(_LAST_REPLY_MILLISECONDS)

    def stop(self) -> None:
        """End `serve`. Any thread or a signal handler may call this."""
        self._stopping = True
        os.eventfd_write(self._wakeup, 1)

    def _receive(self, frames: list[bytes]) -> None:
        # A REQ socket puts an empty frame after the sender's address; a DEALER need not.
        body = 2 if frames[1:2] == [b""] else 1
        envelope = frames[:body]
        try:
            request = wire.decode_request(frames[body:])
        except HuemapError as error:
            self._replies.put(envelope + wire.encode_error(error))
            return
        if isinstance(request, requests.Ping | requests.Stop):
            self._replies.put(envelope + wire.encode_reply(replies.Done()))
            self._stopping |= isinstance(request, requests.Stop)
        else:
            self._threads.submit(self._respond, envelope, request)

    def _respond(self, envelope: list[bytes], request: requests.Request[Any]) -> None:
        """Answer one request. This is the server's one error boundary."""
        try:
            reply = wire.encode_reply(self._answer(request))
        except HuemapError as error:
            reply = wire.encode_error(error)
        except Exception as error:
            log.exception("a %s request failed", type(request).__name__)
            reply = wire.encode_error(HuemapError("internal", f"the daemon failed: {error!r}"))
        self._replies.put(envelope + reply)
        os.eventfd_write(self._wakeup, 1)
