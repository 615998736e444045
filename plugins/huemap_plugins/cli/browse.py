"""`browse`."""

import click

from huemap_plugins.cli.options import PATH
from huemap_plugins.cli.results import mention_gallery
from huemap_protocol import Client, scope_of


@click.command()
@click.argument("folder", required=False, type=PATH, metavar="[DIR]")
def browse(folder: str | None) -> None:
    """Open the gallery; with DIR, add it first and show its photos as a wall."""
    from huemap_plugins.gallery import open_map, open_wall

    with Client() as client:
        if folder is None:
            address = open_map(client)
        else:
            client.add(folder)
            address = open_wall(client, scope=scope_of(folder))
    mention_gallery(address)
