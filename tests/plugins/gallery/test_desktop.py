"""Showing a file in a file manager, on a private bus."""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from jeepney import MatchRule, message_bus, new_method_return
from jeepney.io.blocking import open_dbus_connection

from harness import AWKWARD_NAMES, PATIENCE_SECONDS
from huemap_plugins.gallery import desktop
from huemap_protocol import path_of


@pytest.fixture
def bus(tmp_path, monkeypatch):
    if shutil.which("dbus-daemon") is None:
        pytest.skip("dbus-daemon is not on PATH")
    command = ["dbus-daemon", "--session", "--print-address", f"--address=unix:dir={tmp_path}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as daemon:
        try:
            address = os.fsdecode(daemon.stdout.readline().strip())
            monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", address)
            with open_dbus_connection() as connection:
                yield connection
        finally:
            daemon.kill()


def test_the_file_manager_is_given_every_name_intact(bus, tmp_path):
    bus.send_and_get_reply(message_bus.RequestName("org.freedesktop.FileManager1"))
    rule = MatchRule(path="/org/freedesktop/FileManager1", member="ShowItems")
    with bus.filter(rule) as calls, ThreadPoolExecutor() as pool:
        for name in AWKWARD_NAMES:
            revealing = pool.submit(desktop.reveal, tmp_path / name)
            call = bus.recv_until_filtered(calls, timeout=PATIENCE_SECONDS)
            bus.send(new_method_return(call))
            revealing.result()
            assert list(map(path_of, call.body[0])) == [str(tmp_path / name)]
