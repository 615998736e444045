"""`add`, `remove` and `wait`."""

import os

import click

from huemap_plugins.cli.options import PATH
from huemap_plugins.cli.progress import wait_with_progress
from huemap_plugins.cli.terminal import connected, say

_folders_argument = click.argument("folders", nargs=-1, required=True, type=PATH, metavar="DIR...")


@click.command()
@_folders_argument
@click.option("--wait", "and_wait", is_flag=True, help="Return once they are fully indexed.")
def add(folders: tuple[str, ...], and_wait: bool) -> None:
    """Watch folders, and index the photos in them."""
    with connected() as client:
        client.add(folders)
    for folder in folders:
        say(f"Watching {os.path.realpath(folder)}")
    if and_wait:
        wait_with_progress(searchable=False, timeout=None)
    else:
        say("You can search while it is indexed; `huemap wait` shows the progress.")


@click.command()
@_folders_argument
def remove(folders: tuple[str, ...]) -> None:
    """Stop watching folders, and delete what was indexed.

    The photos, and the keywords that you gave them, are kept.
    """
    with connected() as client:
        client.remove(folders)
    for folder in folders:
        say(f"No longer watching {os.path.abspath(folder)}")


@click.command()
@click.option("--searchable", is_flag=True, help="Return as soon as every photo can be found.")
@click.option("--timeout", type=click.FloatRange(min=0), metavar="S", help="Fail after S seconds.")
def wait(searchable: bool, timeout: float | None) -> None:
    """Rescan, and return once all is indexed."""
    wait_with_progress(searchable=searchable, timeout=timeout)
