"""`pause`, `resume`, `stop` and `daemon`."""

import os

import click

from huemap_plugins.cli.terminal import connected, say
from huemap_protocol import process


@click.command()
def pause() -> None:
    """Stop indexing for now; searching goes on."""
    with connected() as client:
        client.pause()
    say("Indexing is paused until `huemap resume`, or the daemon's next start.")


@click.command()
def resume() -> None:
    """Go on indexing after a pause."""
    with connected() as client:
        client.resume()
    say("Indexing goes on.")


@click.command()
def stop() -> None:
    """End the daemon; the next command starts it again."""
    with connected() as client:
        was_running = client.stop()
    say("The daemon has stopped." if was_running else "The daemon was not running.")


@click.command()
def daemon() -> None:
    """Run the daemon in the foreground, for a service manager."""
    os.execv(process.DAEMON_COMMAND[0], process.DAEMON_COMMAND)
