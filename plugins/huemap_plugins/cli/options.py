"""The options that several commands share."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import click

from huemap_protocol import Scope, requests, scope_of

Command = Callable[..., None]

_ALL = 2**31

# Paths are the daemon's to check: a photo on an unplugged disk is a good query.
PATH = click.Path(readable=False)

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
min_score_option = click.option(
    "--min-score",
    type=click.FloatRange(0, 1),
    default=0.0,
    metavar="S",
    help="Leave out matches that score below S.",
)
varied_option = click.option(
    "--varied", is_flag=True, help="One frame of each burst before a second of any."
)


@dataclass(frozen=True)
class Listing:
    limit: int
    scope: Scope
    as_json: bool
    null: bool
    in_gallery: bool


def _listing_options(default_limit: int, command: Command) -> Command:
    """Gives the command a `listing` argument."""
    shown_limit = "all" if default_limit == _ALL else default_limit

    @click.option(
        "-n",
        "limit",
        type=click.IntRange(min=1),
        default=default_limit,
        metavar="N",
        help=f"How many to list.  [default: {shown_limit}]",
    )
    @click.option("--in", "within", type=PATH, metavar="DIR", help="Only photos in this folder.")
    @click.option("--after", metavar="DATE", help="Only from DATE on: 2024, 2024-06 or 2024-06-30.")
    @click.option("--before", metavar="DATE", help="Only before DATE.")
    @click.option("-0", "null", is_flag=True, help="End each path with a NUL, for xargs -0.")
    @click.option("--open", "in_gallery", is_flag=True, help="Show it in the gallery.")
    @json_option
    @functools.wraps(command)
    def with_listing(
        limit: int,
        within: str | None,
        after: str | None,
        before: str | None,
        as_json: bool,
        null: bool,
        in_gallery: bool,
        **others: Any,
    ) -> None:
        if as_json and null:
            raise click.UsageError("-0 and --json cannot be combined")
        if in_gallery and (as_json or null):
            raise click.UsageError("--open cannot be combined with -0 or --json")
        scope = scope_of(within, after, before)
        command(listing=Listing(limit, scope, as_json, null, in_gallery), **others)

    return with_listing


listing_options = functools.partial(_listing_options, requests.DEFAULT_LIMIT)
unlimited_listing_options = functools.partial(_listing_options, _ALL)
