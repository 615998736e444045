"""The running session: its service manager and its bus, either of which may be absent."""

import os
import re
import subprocess
from contextlib import suppress
from pathlib import Path

from jeepney import MessageFlag, message_bus, new_method_call

from huemap_plugins.bus import BusError, call, session_bus
from huemap_plugins.search_provider import CONTROL

_SYSTEMCTL_SECONDS = 30


def systemctl(*arguments: str) -> subprocess.CompletedProcess[str]:
    command = ["systemctl", "--user", *arguments]
    try:
        return subprocess.run(
            command, capture_output=True, errors="replace", timeout=_SYSTEMCTL_SECONDS, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return subprocess.CompletedProcess(command, 1, "", str(error))


def has_systemd() -> bool:
    """Whether there is a user's service manager, and one that looks in this home."""
    answer = systemctl("show-environment")
    homes = re.findall(r"^HOME=(/.*)", answer.stdout, re.MULTILINE)
    ours = os.path.realpath(Path.home())
    return answer.returncode == 0 and all(os.path.realpath(home) == ours for home in homes)


def refresh_search_service() -> None:
    """End the one that runs, and have the bus read its service files again."""
    with suppress(BusError), session_bus() as bus:
        call(bus, message_bus.ReloadConfig())
        goodbye = new_method_call(CONTROL, "Quit")
        goodbye.header.flags |= MessageFlag.no_auto_start
        call(bus, goodbye)


def search_service_fault() -> str | None:
    """None also where there is no bus to ask, as over SSH."""
    with suppress(BusError), session_bus() as bus:
        try:
            call(bus, new_method_call(CONTROL, "Ping"))
        except BusError as error:
            return str(error)
    return None
