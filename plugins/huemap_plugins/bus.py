"""The desktop's session bus, which may be absent."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from jeepney import DBusErrorResponse, Message
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from jeepney.wrappers import unwrap_msg

# Enough for a service that starts on demand.
REPLY_SECONDS = 10.0


class BusError(Exception):
    """There is no session bus, or the service is not on it."""


@contextmanager
def session_bus() -> Iterator[DBusConnection]:
    try:
        bus = open_dbus_connection()
    except (KeyError, RuntimeError, OSError) as error:
        raise BusError("there is no session bus") from error
    with bus:
        yield bus


def call(bus: DBusConnection, message: Message, seconds: float = REPLY_SECONDS) -> Any:
    """The values of the reply."""
    try:
        return unwrap_msg(bus.send_and_get_reply(message, timeout=seconds))
    except DBusErrorResponse as error:
        raise BusError(error.data[0] if error.data else error.name) from error
    except OSError as error:
        raise BusError("it does not answer") from error
