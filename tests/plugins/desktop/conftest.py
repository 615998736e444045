"""A small library, and a private desktop with Huemap installed."""

import os
from pathlib import Path
from typing import NamedTuple

import pytest

from harness import AWKWARD_NAMES, ORANGE, RED, TEAL, PatientClient, save, scene
from plugins.desktop.notification_server import NotificationServer
from plugins.desktop.private_desktop import Desktop
from plugins.desktop.user import User
from plugins.desktop.wayland_desktop import COMPOSITORS

# `tests/run-wayland` sets it.
ON_WAYLAND = "HUEMAP_TEST_WAYLAND" in os.environ
collect_ignore = [] if ON_WAYLAND else ["test_gallery_on_wayland.py"]


class Library(NamedTuple):
    # Holds one red photo for each awkward name, and nothing else.
    awkward: Path
    # Red as well, in another folder.
    lookalikes: set[str]
    teal: set[str]
    orange: set[str]


@pytest.fixture(scope="module")
def library(shared_home):
    seeds = iter(range(100))

    def photos(folder, colour, names):
        return {save(scene(next(seeds), colour), folder / name) for name in names}

    top = shared_home.photos
    awkward = top / "it's $HOME <b> 100% #1"
    photos(awkward, RED, AWKWARD_NAMES)
    made = Library(
        awkward,
        photos(top / "red", RED, ["a.jpg", "b.jpg"]),
        photos(top / "<i>teal & co", TEAL, [AWKWARD_NAMES[at] for at in (2, 3, 5, -1)]),
        photos(top / "orange", ORANGE, ["only one.jpg"]),
    )
    with PatientClient() as client:
        client.index(top)
        client.search("teal")
    return made


@pytest.fixture
def user(tmp_path):
    user = User(tmp_path)
    yield user
    user.huemap("stop")


@pytest.fixture
def desktop(tmp_path, shared_home, library, request):
    """On X11 an indirect parameter is its XDG_CURRENT_DESKTOP, and on Wayland the mark's is."""
    if ON_WAYLAND:
        (name,) = request.node.get_closest_marker("wayland").args
        desktop = COMPOSITORS[name](tmp_path, **shared_home.environment)
    else:
        name = getattr(request, "param", "X-Generic")
        desktop = Desktop(tmp_path, XDG_CURRENT_DESKTOP=name, **shared_home.environment)
    try:
        desktop.huemap("install")
        yield desktop
        desktop.screenshot("last")
    finally:
        desktop.close()


@pytest.fixture
def notifications(desktop):
    with desktop.bus() as bus:
        yield NotificationServer(bus)
