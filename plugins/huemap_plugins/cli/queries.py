"""`similar`, `rankers`, `search` and `palette`."""

import sys
from typing import Any

import click
import msgspec

from huemap_plugins.cli.options import (
    PATH,
    ListOptions,
    crop_option,
    json_option,
    list_options,
    min_score_option,
    varied_option,
)
from huemap_plugins.cli.results import mention_gallery, print_matches
from huemap_plugins.cli.terminal import connected, print_json, say, warn
from huemap_protocol import Client, Scope, requests
from huemap_protocol.client import references_to
from huemap_protocol.parts import Crop


class _RankerName(click.ParamType[str]):
    """The daemon knows the choices, so it is asked only once a value is given or completed."""

    name = "ranker"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return self._choice().convert(value, param, ctx)

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> Any:
        return self._choice().shell_complete(ctx, param, incomplete)

    def _choice(self) -> click.Choice[str]:
        with connected() as client:
            return click.Choice([ranker.name for ranker in client.rankers()])


@click.command()
@json_option
def rankers(as_json: bool) -> None:
    """List what `similar --by` can compare."""
    with connected() as client:
        found = client.rankers()
    if as_json:
        print_json({"rankers": msgspec.to_builtins(found)})
        return
    for each in found:
        reason = f" ({each.unavailable_reason})" if each.unavailable_reason else ""
        say(f"{each.name:<9}{each.description}{reason}")


@click.command()
@click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE...")
@click.option(
    "--by",
    type=_RankerName(),
    metavar="RANKER",
    help="What is to be alike, such as look, colour, sketch, layout, scenery or objects; "
    "`huemap rankers` describes each.  "
    "[default: the look, together with what is shown]",
)
@click.option("--unlike", multiple=True, type=PATH, metavar="FILE", help="A counter-example.")
@click.option("--strict", is_flag=True, help="By layout, scenery or objects: only close matches.")
@crop_option
@varied_option
@min_score_option
@list_options
def similar(
    files: tuple[str, ...],
    by: str | None,
    unlike: tuple[str, ...],
    strict: bool,
    crop: Crop | None,
    varied: bool,
    min_score: float,
    options: ListOptions,
) -> None:
    """Find photos that look like the given pictures.

    The pictures need not be in the library. Repeat --unlike for several counter-examples.
    """
    if options.in_gallery:
        from huemap_plugins.gallery import open_similar

        with Client() as client:
            address = open_similar(
                client,
                files,
                unlike=unlike,
                by=by,
                strict=strict,
                crop=crop,
                varied=varied,
                min_score=min_score,
                scope=options.scope,
            )
        mention_gallery(address)
        return
    like, avoid = references_to(files, crop), references_to(unlike, None)
    with connected() as client:
        found = client.ask(
            requests.Similar(
                like, avoid, by, options.limit, 0, min_score, options.scope, strict, varied
            )
        )
    print_matches(options, found.matches, found.complete, found.notice, total=found.total)


@click.command()
@click.argument("words", nargs=-1, metavar="[TEXT...]")
@varied_option
@min_score_option
@list_options
def search(words: tuple[str, ...], varied: bool, min_score: float, options: ListOptions) -> None:
    """Find photos by colours, words and years; with no TEXT, list the newest.

    \b
    huemap search teal or orange
    huemap search 60% teal 20% e07020
    huemap search beach cornwall 2019
    huemap search '"amber"'
    huemap search --shape panorama --rating 4

    Words find keywords, people, titles, captions and the names of files and folders, and subjects
    after `huemap subject enable`. A word in double quotes is never a colour.
    """
    text = " ".join(words)
    if options.in_gallery:
        from huemap_plugins.gallery import open_search

        with Client() as client:
            address = open_search(
                client, text, varied=varied, min_score=min_score, scope=options.scope
            )
        mention_gallery(address)
        return
    with connected() as client:
        found = client.ask(
            requests.Search(text, options.limit, 0, min_score, options.scope, varied)
        )
    about = {"total": found.total, "suggestions": found.suggestions}
    print_matches(options, found.matches, found.complete, found.notice, **about)
    if not words and options.scope == Scope() and sys.stderr.isatty():
        warn("These are the newest photos. A shell drops all after #: write e07020, or quote it.")


@click.command()
@click.argument("file", type=PATH)
@crop_option
@json_option
def palette(file: str, crop: Crop | None, as_json: bool) -> None:
    """Print a picture's colours as text for `huemap search`."""
    with connected() as client:
        swatches = client.palette(file, crop=crop)
    text = " ".join(f"{swatch.percent}% {swatch.colour}" for swatch in swatches)
    if as_json:
        colours = [{"colour": swatch.colour, "percent": swatch.percent} for swatch in swatches]
        print_json({"query": text, "palette": colours})
    else:
        say(text)
