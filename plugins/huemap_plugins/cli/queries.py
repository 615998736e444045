"""`similar`, `search` and `palette`."""

import click

from huemap_plugins.cli.options import (
    PATH,
    Listing,
    json_option,
    listing_options,
    min_score_option,
    varied_option,
)
from huemap_plugins.cli.results import mention_gallery, print_matches
from huemap_plugins.cli.terminal import connected, print_json, say
from huemap_protocol import Client, requests, uri_of


@click.command()
@click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE...")
@click.option(
    "--by",
    type=click.Choice(["look", "colour", "layout", "scenery", "objects", "subject"]),
    help="What is to be alike.  [default: look, blended with the subject if that is enabled]",
)
@click.option("--unlike", multiple=True, type=PATH, metavar="FILE", help="A counter-example.")
@click.option("--strict", is_flag=True, help="By layout, scenery or objects: only close matches.")
@varied_option
@min_score_option
@listing_options
def similar(
    files: tuple[str, ...],
    by: str | None,
    unlike: tuple[str, ...],
    strict: bool,
    varied: bool,
    min_score: float,
    listing: Listing,
) -> None:
    """Find photos that look like the given pictures.

    The pictures need not be in the library. Repeat --unlike for several counter-examples.
    """
    if listing.in_gallery:
        from huemap_plugins.gallery import open_similar

        with Client() as client:
            address = open_similar(
                client,
                files,
                unlike=unlike,
                by=by,
                strict=strict,
                varied=varied,
                min_score=min_score,
                scope=listing.scope,
            )
        mention_gallery(address)
        return
    like, avoid = ([uri_of(file) for file in side] for side in (files, unlike))
    with connected() as client:
        found = client.ask(
            requests.Similar(
                like, avoid, by, listing.limit, 0, min_score, listing.scope, strict, varied
            )
        )
    print_matches(listing, found.matches, found.complete, found.notice, total=found.total)


@click.command()
@click.argument("words", nargs=-1, metavar="TEXT...")
@varied_option
@min_score_option
@listing_options
def search(words: tuple[str, ...], varied: bool, min_score: float, listing: Listing) -> None:
    """Find photos by colour, by keyword, or by both.

    \b
    huemap search teal
    huemap search e07020
    huemap search 60% teal 20% orange
    huemap search black and white
    huemap search red car

    Words that are not colours find keywords, and subjects after `huemap subject enable`.
    """
    text = " ".join(words)
    if not words:
        raise click.UsageError(
            "Missing TEXT. A shell drops all after #: write e07020, or quote it."
        )
    if listing.in_gallery:
        from huemap_plugins.gallery import open_search

        with Client() as client:
            address = open_search(
                client, text, varied=varied, min_score=min_score, scope=listing.scope
            )
        mention_gallery(address)
        return
    with connected() as client:
        found = client.ask(
            requests.Search(text, listing.limit, 0, min_score, listing.scope, varied)
        )
    print_matches(listing, found.matches, found.complete, found.notice, total=found.total)


@click.command()
@click.argument("file", type=PATH)
@json_option
def palette(file: str, as_json: bool) -> None:
    """Print a picture's colours as text for `huemap search`."""
    with connected() as client:
        swatches = client.describe(file).palette
    text = " ".join(f"{swatch.percent}% {swatch.colour}" for swatch in swatches)
    if as_json:
        colours = [{"colour": swatch.colour, "percent": swatch.percent} for swatch in swatches]
        print_json({"query": text, "palette": colours})
    else:
        say(text)
