"""Answering method calls on the session bus."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from jeepney import (
    DBusAddress,
    DBusNameFlags,
    HeaderFields,
    Message,
    MessageType,
    message_bus,
    new_error,
    new_method_return,
)
from jeepney.io.blocking import DBusConnection

BUS_NAME = "org.huemap.Huemap.SearchProvider"
OBJECT_PATH = "/org/huemap/Huemap/SearchProvider"
# Its methods are Ping and Quit.
CONTROL = DBusAddress(OBJECT_PATH, BUS_NAME, BUS_NAME)
IDLE_SECONDS = 15 * 60

_ERROR = "org.freedesktop.DBus.Error."
_PRIMARY_OWNER = 1

log = logging.getLogger(__name__)


class Method(NamedTuple):
    """A method has the D-Bus type of each argument, and of its result if it has one."""

    takes: tuple[str, ...]
    gives: str
    run: Callable[..., Any]


Interfaces = dict[str, dict[str, Method]]


class Service:
    """The service answers both desktops on the session bus."""

    def __init__(self, bus: DBusConnection, interfaces: Interfaces) -> None:
        self._bus = bus
        self._wanted = True
        self._interfaces = interfaces | {
            BUS_NAME: {"Ping": Method((), "", lambda: None), "Quit": Method((), "", self._quit)},
            "org.freedesktop.DBus.Introspectable": {"Introspect": Method((), "s", self._describe)},
        }

    def serve(self) -> None:
        """Until it is told to quit, has long been idle, or the session ends."""
        # Not `call`, which would drop a search that arrives ahead of the reply.
        self._bus.send(message_bus.RequestName(BUS_NAME, DBusNameFlags.do_not_queue))
        with suppress(TimeoutError, ConnectionError):
            while self._wanted:
                message = self._bus.receive(timeout=IDLE_SECONDS)
                if message.header.message_type == MessageType.method_call:
                    self._bus.send(self._reply_to(message))
                elif message.header.message_type == MessageType.method_return:
                    self._wanted = message.body == (_PRIMARY_OWNER,)

    def _reply_to(self, message: Message) -> Message:
        fields = message.header.fields
        name = fields[HeaderFields.member]
        method = self._interfaces.get(fields.get(HeaderFields.interface), {}).get(name)
        if method is None:
            return new_error(message, _ERROR + "UnknownMethod", "s", (f"no method {name}",))
        if fields.get(HeaderFields.signature, "") != (takes := "".join(method.takes)):
            return new_error(message, _ERROR + "InvalidArgs", "s", (f"{name} takes ({takes})",))
        try:
            result = method.run(*message.body)
        except Exception as error:
            log.exception("%s failed", name)
            return new_error(message, _ERROR + "Failed", "s", (ascii(error),))
        return new_method_return(message, *((method.gives, (result,)) if method.gives else ()))

    def _quit(self) -> None:
        self._wanted = False

    def _describe(self) -> str:
        parts = ["<node>"]
        for interface, methods in self._interfaces.items():
            parts.append(f'<interface name="{interface}">')
            for name, method in methods.items():
                arguments = [f'<arg type="{kind}" direction="in"/>' for kind in method.takes]
                result = f'<arg type="{method.gives}" direction="out"/>' if method.gives else ""
                parts += [f'<method name="{name}">', *arguments, result, "</method>"]
            parts.append("</interface>")
        return "".join([*parts, "</node>"])
