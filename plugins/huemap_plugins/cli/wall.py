"""`wall`."""

import shutil
import sys

import click

from huemap_plugins.cli.options import (
    ALL,
    PATH,
    ListOptions,
    arrangement_option,
    min_score_option,
    unlimited_list_options,
)
from huemap_plugins.cli.painting import paint_dots
from huemap_plugins.cli.results import mention_gallery, print_matches, warn_if_unfinished
from huemap_plugins.cli.terminal import connected, counted, print_json, say, warn
from huemap_protocol import Client, replies

_MOST_DOTS_A_CELL = 4


@click.command()
@click.argument("words", nargs=-1, metavar="[TEXT...]")
@arrangement_option
@click.option("--png", type=PATH, metavar="FILE", help="Write the wall as a picture.")
@min_score_option
@unlimited_list_options
def wall(
    words: tuple[str, ...], by: str, png: str | None, min_score: float, options: ListOptions
) -> None:
    """Lay out photos side by side, so that colour runs smoothly.

    It takes every photo, or those that `huemap search TEXT` finds. Of more than 10,000 it takes a
    fair sample. -n takes the best N matches, or with no TEXT a sample of N.
    """
    text = " ".join(words)
    if options.in_gallery:
        if png is not None:
            raise click.UsageError("--open and --png cannot be combined")
        from huemap_plugins.gallery import open_wall

        with Client() as client:
            address = open_wall(client, text, by=by, min_score=min_score, scope=options.scope)
        mention_gallery(address)
        return
    limit = None if options.limit == ALL else options.limit
    with connected() as client:
        laid = client.wall(
            text, by=by, png=png, limit=limit, min_score=min_score, scope=options.scope
        )
    if options.as_json:
        _print_cells(laid)
    elif options.null or (png is None and not sys.stdout.isatty()):
        print_matches(options, laid.cells, True, None)
    elif png is None:
        _paint(laid)
    if len(laid.cells) < laid.total:
        part = "the best" if text and limit else "a fair sample of"
        warn(f"The wall holds {part} {len(laid.cells):,} of {laid.total:,} photos.")
    if laid.notice:
        warn(f"huemap: {laid.notice}")
    elif not laid.cells:
        warn("No photos.")
    warn_if_unfinished(laid.complete)


def _print_cells(laid: replies.Wall) -> None:
    fields = ("row", "column", "path", "uri", "colour", "offline")
    cells = [{name: getattr(cell, name) for name in fields} for cell in laid.cells]
    size = {"rows": laid.rows, "columns": laid.columns, "total": laid.total}
    print_json({**size, "complete": laid.complete, "cells": cells})


def _paint(laid: replies.Wall) -> None:
    if not laid.cells:
        return
    colours = [cell.colour for cell in laid.cells]
    grid = [colours[start : start + laid.columns] for start in range(0, len(colours), laid.columns)]
    columns, lines = shutil.get_terminal_size()
    dots = min(columns / laid.columns, 2 * (lines - 3) / laid.rows, _MOST_DOTS_A_CELL)
    # Whole dots keep the cells alike in size.
    dots = int(dots) or dots
    paint_dots(grid, max(int(dots * laid.columns), 1), max(2 * round(dots * laid.rows / 2), 2))
    photos = counted(len(colours), "photo")
    say(f"{photos} on {laid.columns} × {laid.rows} cells; --open or --png FILE shows them")
