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
        " time left:",
        progress.TimeRemainingColumn(compact=True),
        console=console.Console(stderr=True),
        transient=True,
        refresh_per_second=5,
    )
    searchable = bars.add_task("Searchable", total=None)
    indexed = bars.add_task("Fully indexed", total=None, visible=not only_searchable)
    # No photo is fully indexed before the last stage, so the stage in hand shows the movement.
    stages: dict[str, progress.TaskID] = {}

    def show(status: Status) -> None:
        total = max(status.photos + status.unsearchable, status.pending)
        known = None if not total and not status.searchable else total
        bars.update(searchable, total=known, completed=total - status.unsearchable)
        bars.update(indexed, total=known, completed=total - status.pending)
        in_hand = next((stage for stage, to_do in status.stages.items() if to_do), None)
        if in_hand and in_hand not in stages and not only_searchable:
            stages[in_hand] = bars.add_task(f"  now: {in_hand}")
        for stage, bar in stages.items():
            done = max(0, total - status.stages.get(stage, 0))
            bars.update(bar, total=known, completed=done, visible=stage == in_hand)
        if status.searchable and not status.pending:
            bars.update(indexed, description="Laying out the map")

    with bars:
        yield show
