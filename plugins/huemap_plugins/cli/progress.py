"""Waiting for the index, with a bar and the time left for whoever is watching."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from huemap_plugins.cli.status import summary, warn_of_problems
from huemap_plugins.cli.terminal import say
from huemap_protocol import Client, Status


def wait_with_progress(*, searchable: bool, timeout: float | None) -> None:
    with Client() as client, _bars(searchable) as show:
        status = client.wait(searchable=searchable, timeout=timeout, on_progress=show)
    say(summary(status))
    warn_of_problems(status)


@contextmanager
def _bars(only_searchable: bool) -> Iterator[Callable[[Status], None]]:
    if not sys.stderr.isatty():
        yield lambda _: None
        return

    from rich import console, progress

    bars = progress.Progress(
        progress.SpinnerColumn(),
        "{task.description}",
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(compact=True),
        "left",
        console=console.Console(stderr=True),
        transient=True,
        refresh_per_second=5,
    )
    searchable = bars.add_task("Searchable", total=None)
    indexed = bars.add_task("Fully indexed", total=None, visible=not only_searchable)

    def show(status: Status) -> None:
        total = max(status.photos + status.unsearchable, status.pending)
        known = None if not total and not status.searchable else total
        bars.update(searchable, total=known, completed=total - status.unsearchable)
        bars.update(indexed, total=known, completed=total - status.pending)
        if status.searchable and not status.pending:
            bars.update(indexed, description="Laying out the map")

    with bars:
        yield show
