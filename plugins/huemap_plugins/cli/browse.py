"""`browse`."""

import click

from huemap_plugins.cli.options import PATH
from huemap_plugins.cli.results import mention_gallery
from huemap_protocol import Client


@click.command()
@click.argument("folder", required=False, type=PATH, metavar="[DIR]")
def browse(folder: str | None) -> None:
    """Open the gallery; with DIR, add it first and show its photos."""
    from huemap_plugins.gallery import open_map

    with Client() as client:
        if folder is not None:
            client.add(folder)
        mention_gallery(open_map(client, within=folder))
