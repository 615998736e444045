"""Turning away the machine's other users, who can read the secret off a browser's command line."""

import asyncio
import os
import socket
import struct
from contextlib import suppress
from pathlib import Path

from uvicorn.protocols.http.h11_impl import H11Protocol

# Each table, and what it puts before an IPv4 address.
_TABLES = {"/proc/net/tcp": b"", "/proc/net/tcp6": bytes(10) + b"\xff\xff"}
# A socket that its owner has closed is listed as root's.
_ESTABLISHED = "01"
_READINGS = 3
_REFUSAL = b"HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\nconnection: close\r\n\r\n"

Endpoint = tuple[str, int]


class OwnUserProtocol(H11Protocol):
    """This speaks HTTP to the process's own user, and parses nothing that another user sends."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        peer, own = (transport.get_extra_info(end) for end in ("peername", "sockname"))
        if not peer or user_at(peer, own) != os.geteuid():
            transport.write(_REFUSAL)
            transport.close()


def user_at(peer: Endpoint, own: Endpoint) -> int | None:
    """Return the user who owns the socket at the other end of a loopback connection."""
    # The kernel can pass over a line if other sockets open or close while a table is read.
    for table, prefix in [*_TABLES.items()] * _READINGS:
        wanted = f" {_as_listed(peer, prefix)} {_as_listed(own, prefix)} {_ESTABLISHED} "
        with suppress(FileNotFoundError), Path(table).open() as lines:
            for line in lines:
                if wanted in line:
                    return int(line.split()[7])
    return None


def _as_listed(endpoint: Endpoint, prefix: bytes) -> str:
    host, port = endpoint
    words = struct.iter_unpack("=I", prefix + socket.inet_aton(host))
    return "".join(f"{word:08X}" for (word,) in words) + f":{port:04X}"
