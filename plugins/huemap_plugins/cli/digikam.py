"""`digikam import`."""

from pathlib import Path

import click

from huemap_plugins.cli.options import PATH
from huemap_plugins.cli.terminal import counted, say
from huemap_plugins.digikam import Outcome, configured_database, import_library
from huemap_protocol import Client

_EXAMPLES = 5


@click.group()
def digikam() -> None:
    """Take collections and tags from digiKam."""


@digikam.command("import")
@click.option("--database", type=PATH, metavar="FILE", help="digiKam's digikam4.db.")
def import_from_digikam(database: str | None) -> None:
    """Watch digiKam's collections, and copy its tags.

    Its database is only read, and is found through digiKam's settings. Run this again to follow
    the tags that were added, renamed or removed there.
    """
    file = configured_database() if database is None else Path(database)
    outcome = None
    with Client() as client:
        for outcome in import_library(client, file):
            _tell(outcome)
    if outcome is None:
        say(f"{file} lists no collections.")


def _tell(outcome: Outcome) -> None:
    if outcome.problem:
        say(f"Left out the collection {outcome.label}: {outcome.problem}")
        return
    state = "Watching" if outcome.newly_watched else "Already watching"
    taken = f"{counted(outcome.tags, 'tag')} on {counted(outcome.photos, 'photo')}"
    say(f"{state} {outcome.folder}: took {taken}")
    _list(f"Left out {counted(len(outcome.missing), 'missing file')}:", outcome.missing)
    _list(f"Left out {counted(len(outcome.refused), 'tag')}:", outcome.refused)


def _list(heading: str, lines: list[str]) -> None:
    distinct = list(dict.fromkeys(lines))
    if distinct:
        say(f"  {heading}")
    for line in distinct[:_EXAMPLES]:
        say(f"    {line}")
    if distinct[_EXAMPLES:]:
        say(f"    and {len(distinct) - _EXAMPLES:,} more")
