"""What every open tab asks for again and again, which also keeps the gallery running."""

import msgspec

from huemap_plugins.gallery import desktop
from huemap_protocol import Client, HuemapError, Status, limits, uri_of


class Pulse(msgspec.Struct):
    identity: str
    upload_megabytes: int = limits.UPLOAD_MEGABYTES
    status: Status | None = None
    # Why there is no status.
    problem: str | None = None
    # The URI of the folder to offer, while there is no root.
    pictures: str | None = None


def take_pulse(identity: str) -> Pulse:
    """Starts no daemon: a tab in the background must not undo `huemap stop`."""
    try:
        with Client(start=False) as client:
            status = client.status()
    except HuemapError as error:
        return Pulse(identity, problem=error.message)
    folder = None if status.roots else desktop.pictures_folder()
    return Pulse(identity, status=status, pictures=uri_of(folder) if folder else None)
