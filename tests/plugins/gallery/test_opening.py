"""From a command to an address, and the gallery's life as a process."""

import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qs, urlsplit

import psutil
import pytest

from harness import eventually
from huemap_plugins.gallery import launch


def test_the_browser_gets_the_address_and_the_environment_and_is_not_waited_for(
    library, tmp_path, monkeypatch
):
    browser, note = tmp_path / "browser", tmp_path / "note"
    browser.write_text(f'#!/bin/sh\necho "$$ $XDG_ACTIVATION_TOKEN $1" > {note}\nexec sleep 600\n')
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    monkeypatch.setenv("XDG_ACTIVATION_TOKEN", "token")

    assert library.address("search", "60% teal", "#e07020") == ""

    pid, token, address = eventually(lambda: note.exists() and note.read_text().split())
    psutil.Process(int(pid)).kill()
    assert token == "token"
    assert address.startswith(f"{library.record.address}search?")
    assert parse_qs(urlsplit(address).query) == {"q": ["60% teal #e07020"]}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["search", "tael", "--open"], "nothing found"),
        (["similar", "/no/such.jpg", "--open"], "no such file"),
        (["map", "--after", "soon", "--open"], "not a date"),
        (["browse", "/no/such"], "/no/such"),
    ],
)
def test_a_bad_query_opens_nothing(library, command, cause):
    done = library.home.run(*command, status=1)
    assert cause in done.stderr
    assert done.stdout == ""


def test_opening_loads_no_web_server():
    code = "import sys, huemap_plugins.gallery.opening; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "huemap_plugins.gallery.launch" in loaded
    assert not {"starlette", "uvicorn", "asyncio"} & set(loaded)


def test_commands_at_once_share_one_gallery_which_keeps_its_address(gallery):
    with ThreadPoolExecutor() as pool:
        (record,) = {repr(r) for r in pool.map(launch.running_gallery, [gallery.home.places] * 4)}
    assert record == repr(gallery.record)
    address = gallery.record.address
    gallery.end()
    assert gallery.start() == address
    assert gallery.request("map").status == 200


def test_a_taken_port_costs_the_old_secret(gallery):
    gallery.start()
    old = gallery.record
    gallery.end()
    with socket.create_server((launch.HOST, old.port)):
        status = json.loads(gallery.request("api/pulse").body)
    assert gallery.record.port != old.port
    assert status["identity"] != old.identity
    assert gallery.request(f"/{old.secret}/map").status == 403


def test_after_a_long_pause_it_has_a_new_address(gallery):
    old = gallery.start()
    gallery.end()
    os.utime(launch.lock_file(gallery.home.places), (0, 0))
    assert gallery.start().split("/")[-2] != old.split("/")[-2]


def test_a_command_from_another_screen_replaces_the_gallery(gallery, monkeypatch):
    address, first = gallery.start(), gallery.record.pid
    monkeypatch.setenv("WAYLAND_DISPLAY", "another")
    monkeypatch.setenv("XDG_ACTIVATION_TOKEN", "token")
    assert gallery.start() == address
    assert gallery.request("map").status == 200
    assert gallery.record.pid != first
    environment = psutil.Process(gallery.record.pid).environ()
    assert environment["WAYLAND_DISPLAY"] == "another"
    assert "XDG_ACTIVATION_TOKEN" not in environment


def test_an_open_tab_keeps_it_running_and_then_it_exits(gallery, page, monkeypatch):
    monkeypatch.setattr(launch, "IDLE_SECONDS", 3.0)
    # With no daemon, polls come quickly; without the focus, they start none.
    page.add_init_script("document.hasFocus = () => false")
    page.goto(f"{gallery.start()}library")
    for _ in range(7):
        page.wait_for_event("response", lambda reply: reply.url.endswith("pulse"))
    assert gallery.is_running
    assert gallery.home.daemon is None
    page.close()
    eventually(lambda: not gallery.is_running)
