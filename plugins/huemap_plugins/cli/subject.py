"""`subject enable` and `subject disable`."""

import shutil
import subprocess
import sys

import click

from huemap_plugins.cli.options import PATH
from huemap_plugins.cli.terminal import connected, say
from huemap_protocol import Places, make_private

_SETUP_COMMAND = (sys.executable, "-P", "-m", "huemap_daemon.subject.setup")


@click.group()
def subject() -> None:
    """Search by what photos show, with an optional model."""


@subject.command()
@click.option("--from", "source", type=PATH, metavar="DIR", help="Take the model from this folder.")
def enable(source: str | None) -> None:
    """Download the model, check it, and index subjects."""
    places = Places.of_user()
    make_private(places.data)
    origin = [] if source is None else [f"--from={source}"]
    if status := subprocess.call([*_SETUP_COMMAND, places.subject_model, *origin]):
        sys.exit(status)
    with connected() as client:
        # The daemon starts afresh when the model's folder comes. But it may be running from
        # another installation, which lacks the model's libraries.
        if any(ranker.unavailable_reason for ranker in client.rankers()):
            client.stop()
            client.status()
    say("Search by subject is on; `huemap wait` shows how far it has come.")


@subject.command()
def disable() -> None:
    """Delete the model, and what it indexed."""
    model = Places.of_user().subject_model
    if model.is_symlink():
        model.unlink()
    elif model.exists():
        shutil.rmtree(model)
    with connected() as client:
        # The daemon drops what the model indexed as it starts afresh.
        client.status()
    say("Search by subject is off.")
