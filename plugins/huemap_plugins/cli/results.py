"""The options that all queries share, and how their matches are printed."""

import functools
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import click
import msgspec

from huemap_plugins.cli.terminal import counted, print_json, say, warn
from huemap_protocol import Match, Scope, requests, scope_of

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


def match_json(match: Match) -> dict[str, object]:
    keeper = {"keeper": match.keeper} if match.keeper else {}
    fields = msgspec.to_builtins(match)
    return {"path": match.path, **fields, "companions": match.companions, **keeper}


def print_matches(
    listing: Listing, matches: Sequence[Match], complete: bool, notice: str | None, **more: object
) -> None:
    if listing.as_json:
        print_json({"complete": complete, **more, "matches": list(map(match_json, matches))})
    elif listing.null or not sys.stdout.isatty():
        end = b"\0" if listing.null else b"\n"
        sys.stdout.buffer.write(b"".join(os.fsencode(match.path) + end for match in matches))
        sys.stdout.buffer.flush()
        if (offline := sum(match.offline for match in matches)) and sys.stderr.isatty():
            warn(f"The list has {counted(offline, 'offline photo')}; `huemap status` says where.")
    else:
        for match in matches:
            say(f"{match.score:.2f}  {match.path}{_marks(match)}")
        if not matches and not notice:
            warn("No matches.")
    if notice:
        warn(f"huemap: {notice}")
    warn_if_unfinished(complete)


def mention_gallery(address: str) -> None:
    """In case no browser comes up. With none to try, the address has been printed already."""
    from huemap_plugins.gallery.opening import has_browser

    if has_browser() and sys.stderr.isatty():
        warn(f"Opening {address}")


def warn_if_unfinished(complete: bool) -> None:
    if not complete and sys.stderr.isatty():
        warn("Indexing is not finished, so this may change; `huemap wait` shows its progress.")


def _marks(match: Match) -> str:
    others = len(match.companion_uris)
    marks = {
        f"{match.differences}": match.differences and not match.keeper,
        f"{match.kind}; {match.keeper} stays": match.keeper,
        "offline": match.offline,
        "provisional": match.provisional,
        f"and {counted(others, 'other file')}": others,
    }
    shown = ", ".join(mark for mark, applies in marks.items() if applies)
    return f"  ({shown})" if shown else ""
