"""A small library, and a private desktop with Huemap installed."""

from pathlib import Path
from typing import NamedTuple

import pytest

from harness import AWKWARD_NAMES, ORANGE, RED, TEAL, PatientClient, save, scene
from plugins.desktop.notification_server import NotificationServer
from plugins.desktop.private_desktop import Desktop
from plugins.desktop.user import User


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
    """An indirect parameter is its XDG_CURRENT_DESKTOP."""
    desktop = Desktop(
        tmp_path,
        XDG_CURRENT_DESKTOP=getattr(request, "param", "X-Generic"),
        **shared_home.environment,
    )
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
