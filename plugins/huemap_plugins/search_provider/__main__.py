"""Serve desktop search until it is no longer used."""

import signal
import sys

from huemap_plugins.bus import BusError, session_bus
from huemap_plugins.search_provider.finder import DesktopSearch
from huemap_plugins.search_provider.gnome import GnomeSearch
from huemap_plugins.search_provider.krunner import KRunnerSearch
from huemap_plugins.search_provider.service import Service
from huemap_protocol import Client, Places


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with Client() as client, session_bus() as bus:
        finder = DesktopSearch(client)
        krunner = KRunnerSearch(finder, Places.of_user().cache / "thumbnails")
        try:
            Service(bus, GnomeSearch(finder).interfaces | krunner.interfaces).serve()
        finally:
            krunner.clear()


try:
    main()
except BusError as error:
    sys.exit(f"huemap: {error}")
