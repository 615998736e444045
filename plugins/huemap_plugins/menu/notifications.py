"""Speaking to a user who has no terminal."""

import html
import os
import time
from contextlib import suppress

from jeepney import DBusAddress, HeaderFields, MatchRule, message_bus, new_method_call
from jeepney.io.blocking import DBusConnection

from huemap_plugins.bus import BusError, call, session_bus
from huemap_plugins.cli.terminal import printable

_NAME = "org.freedesktop.Notifications"
_SERVER = DBusAddress("/org/freedesktop/Notifications", _NAME, _NAME)
_ICON = "org.huemap.Huemap"
_OFFER_SECONDS = 300
_YES = "yes"
# Critical, so that a question shows even under "do not disturb", and stays.
_INSISTENT = {"urgency": ("y", 2)}


def notify(summary: str, text: str) -> None:
    with suppress(BusError), session_bus() as bus:
        _show(bus, _capabilities(bus), summary, text, [])


def agrees(question: str, text: str, button: str) -> bool:
    """On a desktop that cannot ask, the click that led here is the answer."""
    with suppress(BusError), session_bus() as bus:
        capabilities = _capabilities(bus)
        if "actions" in capabilities:
            return _ask(bus, capabilities, question, text, button)
    return True


def _ask(bus: DBusConnection, capabilities: list[str], question: str, text: str, yes: str) -> bool:
    signals = MatchRule(type="signal", interface=_NAME, path=_SERVER.object_path)
    with suppress(BusError), bus.filter(signals, bufsize=None) as heard:
        call(bus, message_bus.AddMatch(signals))
        number = _show(bus, capabilities, question, text, [_YES, yes])
        deadline = time.monotonic() + _OFFER_SECONDS
        with suppress(TimeoutError):
            while True:
                signal = bus.recv_until_filtered(heard, timeout=deadline - time.monotonic())
                about, value = signal.body[:2]
                if about != number:
                    continue
                if signal.header.fields[HeaderFields.member] != "ActivationToken":
                    return bool(value == _YES)
                os.environ["XDG_ACTIVATION_TOKEN"] = value
        call(bus, new_method_call(_SERVER, "CloseNotification", "u", (number,)))
    return False


def _capabilities(bus: DBusConnection) -> list[str]:
    return list(call(bus, new_method_call(_SERVER, "GetCapabilities"))[0])


def _show(
    bus: DBusConnection, capabilities: list[str], summary: str, text: str, buttons: list[str]
) -> int:
    body = printable(text)
    if "body-markup" in capabilities:
        body = html.escape(body, quote=False)
    fields = ("Huemap", 0, _ICON, summary, body, buttons, _INSISTENT if buttons else {}, -1)
    return int(call(bus, new_method_call(_SERVER, "Notify", "susssasa{sv}i", fields))[0])
