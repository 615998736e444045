"""A client and a daemon that is absent, stuck, old, or spoken to by hand."""

import fcntl
import json
import os
import struct
import subprocess
import sys

import pytest
import zmq

from harness import HUEMAP, PATIENCE_SECONDS, eventually
from huemap_protocol import Client, HuemapError, connection, make_private, process

OLD_DAEMON = """
import fcntl, os, zmq
from huemap_protocol import Places, make_private
places = Places.of_user()
make_private(places.state)
fcntl.lockf(os.open(places.lock, os.O_RDWR | os.O_CREAT), fcntl.LOCK_EX)
socket = zmq.Context().socket(zmq.REP)
socket.bind(places.address(os.open(places.state, os.O_PATH)))
while True:
    socket.recv_multipart()
    socket.send_json({"version": 0, "error": {"code": "version", "message": "too new"}})
"""


def test_twenty_clients_at_once_get_one_daemon(home):
    clients = [
        subprocess.Popen([HUEMAP, "status", "--json"], stdout=subprocess.PIPE) for _ in range(20)
    ]
    pids = {
        json.loads(client.communicate(timeout=PATIENCE_SECONDS)[0])["pid"] for client in clients
    }
    assert pids == {home.daemon.pid}
    assert "already running" in home.run("daemon", status=1).stderr


def test_a_stuck_daemon_is_an_error_and_can_be_stopped(home, client, monkeypatch):
    monkeypatch.setattr(connection, "PING_SECONDS", 0.3)
    monkeypatch.setattr(process, "EXIT_SECONDS", 1)
    home.run("status")
    stuck = home.daemon
    stuck.suspend()
    with pytest.raises(HuemapError, match="does not answer"):
        client.status()
    assert client.stop()
    assert home.json("status")["pid"] != stuck.pid


def test_no_signal_is_sent_to_a_holder_that_the_system_cannot_name(home, client, monkeypatch):
    signals = []
    monkeypatch.setattr(os, "kill", lambda *arguments: signals.append(arguments))
    monkeypatch.setattr(process, "EXIT_SECONDS", 0.1)
    make_private(home.places.state)
    with home.places.lock.open("wb") as lock:
        # As for a lock on another NFS client, the holder of this kind of lock is given as -1.
        fcntl.fcntl(lock, fcntl.F_OFD_SETLK, struct.pack("hhqqi4x", fcntl.F_WRLCK, 0, 0, 0, 0))
        with pytest.raises(HuemapError, match="another computer"):
            client.stop()
    assert signals == []


def test_a_daemon_from_an_older_install_is_replaced(home, client, monkeypatch):
    monkeypatch.setattr(process, "EXIT_SECONDS", 1)
    with subprocess.Popen([sys.executable, "-c", OLD_DAEMON]) as old:
        eventually(lambda: home.daemon)
        assert client.status().pid != old.pid


def test_a_daemon_that_cannot_start_says_why(home):
    home.places.cache.parent.mkdir()
    home.places.cache.write_text("a file in the way")
    assert str(home.places.cache) in home.error("status")


def test_a_daemon_whose_socket_is_deleted_makes_way(home, client):
    first = client.status().pid
    home.places.socket.unlink()
    assert home.json("status")["pid"] != first


def test_a_home_too_deep_for_a_socket_path_works(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HUEMAP_HOME", "deep" * 40)
    with Client() as client:
        assert client.status().photos == 0
        assert client.stop()
    assert os.listdir(tmp_path) == ["deep" * 40]


@pytest.mark.parametrize("kind", [zmq.REQ, zmq.DEALER])
def test_malformed_requests_get_an_error_and_the_daemon_goes_on(home, client, kind):
    pid = client.status().pid
    cases = {
        b"not json": "bad-request",
        b"\xff": "bad-request",
        b"[]": "bad-request",
        b'{"version": 2, "type": "status"}': "version",
        b'{"version": 1, "type": "dance"}': "bad-request",
        b'{"version": 1, "type": "search", "text": "red", "limit": -1}': "bad-request",
        b'{"version": 1, "type": "add", "folders": ["relative"]}': "bad-request",
        b" " * 5_000_000: "limit",
    }
    with zmq.Context() as context, context.socket(kind) as socket:
        socket.rcvtimeo, socket.linger = PATIENCE_SECONDS * 1000, 0
        socket.connect(home.places.address(os.open(home.places.state, os.O_PATH)))
        for frame, code in cases.items():
            socket.send(frame)
            assert socket.recv_json()["error"]["code"] == code
        socket.send_json({"version": 1, "type": "status"})
        assert socket.recv_json()["result"]["pid"] == pid
