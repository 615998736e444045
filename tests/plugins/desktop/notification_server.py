"""Stands in for the desktop's notifications."""

from typing import NamedTuple

from jeepney import (
    DBusAddress,
    HeaderFields,
    MessageType,
    message_bus,
    new_method_return,
    new_signal,
)

from harness import PATIENCE_SECONDS

NAME = "org.freedesktop.Notifications"


class Notification(NamedTuple):
    summary: str
    body: str
    # Each one's key, by its label.
    buttons: dict[str, str]


class NotificationServer:
    def __init__(self, bus):
        self._bus = bus
        self._shown = 0
        bus.send_and_get_reply(message_bus.RequestName(NAME))

    def next(self):
        while True:
            message = self._bus.receive(timeout=PATIENCE_SECONDS)
            if message.header.message_type != MessageType.method_call:
                continue
            if message.header.fields[HeaderFields.member] != "Notify":
                self._bus.send(new_method_return(message, "as", (["actions", "body-markup"],)))
                continue
            self._shown += 1
            self._bus.send(new_method_return(message, "u", (self._shown,)))
            summary, body, actions = message.body[3:6]
            return Notification(summary, body, dict(zip(actions[1::2], actions[::2], strict=True)))

    def press(self, key):
        self._emit("ActivationToken", "us", "a token")
        self._emit("ActionInvoked", "us", key)

    def dismiss(self):
        self._emit("NotificationClosed", "uu", 2)

    def _emit(self, name, signature, value):
        server = DBusAddress("/org/freedesktop/Notifications", interface=NAME)
        self._bus.send(new_signal(server, name, signature, (self._shown, value)))
