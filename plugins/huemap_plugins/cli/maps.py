"""`map`."""

import shutil
import sys
from typing import Literal

import click
import msgspec

from huemap_plugins.cli.options import PATH, ListOptions, arrangement_option, list_options
from huemap_plugins.cli.painting import paint_dots
from huemap_plugins.cli.results import mention_gallery, print_matches, warn_if_unfinished
from huemap_plugins.cli.terminal import connected, counted, print_json, say, warn
from huemap_protocol import Client, replies, requests, uri_of
from huemap_protocol.pictures import write_png

_LARGEST_PAINTING = 64


@click.command("map")
@arrangement_option
@click.option("--level", type=int, metavar="N", help="The level with 2^N nodes a side.")
@click.option("--at", type=PATH, metavar="FILE", help="List the photos at this picture's node.")
@click.option("--png", type=PATH, metavar="FILE", help="Write the map as a picture.")
@click.option(
    "--show",
    type=click.Choice(["colours", "photos", "u-matrix"]),
    help="What --png draws.  [default: colours]",
)
@list_options
def show_map(
    by: str,
    level: int | None,
    at: str | None,
    png: str | None,
    show: Literal["colours", "photos", "u-matrix"] | None,
    options: ListOptions,
) -> None:
    """Paint the whole library, laid out by colour or by look."""
    if options.in_gallery:
        if png is not None:
            raise click.UsageError("--open and --png cannot be combined")
        _open(by, level, at, show == "u-matrix", options)
        return
    if show and png is None:
        raise click.UsageError("--show goes with --png FILE")
    if at is not None and png is not None:
        raise click.UsageError("--at and --png cannot be combined")
    if options.null and at is None:
        raise click.UsageError("-0 goes with --at FILE")
    if at is not None:
        _list_node(requests.MapAt(uri_of(at), by, level, options.limit, options.scope), options)
        return
    if png is not None:
        request = requests.MapPicture(by, level, show or "colours", options.scope)
        with connected() as client:
            drawn = client.ask(request)
        write_png(drawn.frames[0], png)
        warn_if_unfinished(drawn.complete)
    if png is None or options.as_json:
        with connected() as client:
            nodes = client.ask(requests.MapNodes(by, level, None, options.scope))
        (_print_nodes if options.as_json else _paint)(nodes)
        warn_if_unfinished(nodes.complete)


def _open(by: str, level: int | None, at: str | None, u_matrix: bool, options: ListOptions) -> None:
    from huemap_plugins.gallery import open_map

    with Client() as client:
        address = open_map(client, at, by=by, level=level, u_matrix=u_matrix, scope=options.scope)
    mention_gallery(address)


def _list_node(request: requests.MapAt, options: ListOptions) -> None:
    with connected() as client:
        place = client.ask(request)
    if sys.stdout.isatty() and not options.as_json:
        for node in place.nodes:
            where = f"level {node.level}: row {node.row}, column {node.column}"
            chosen = node.level == place.level
            warn(f"{'>' if chosen else ' '} {where}, {counted(node.count, 'photo')}")
    nodes = msgspec.to_builtins(place.nodes)
    print_matches(
        options,
        place.matches,
        place.complete,
        None,
        total=place.total,
        level=place.level,
        nodes=nodes,
    )


def _print_nodes(level: replies.MapLevel) -> None:
    nodes = [{**msgspec.to_builtins(node), "photo": node.photo} for node in level.nodes]
    print_json({**msgspec.to_builtins(level), "nodes": nodes})


def _paint(level: replies.MapLevel) -> None:
    side = 1 << level.level
    colours = [node.colour for node in level.nodes]
    grid = [colours[row * side : (row + 1) * side] for row in range(side)]
    if sys.stdout.isatty():
        _paint_blocks(grid)
    else:
        for row in grid:
            say(" ".join(row))
    photos = counted(sum(node.count for node in level.nodes), "photo")
    say(f"Level {level.level} of {level.levels}: {photos} on {side} × {side} nodes")


def _paint_blocks(grid: list[list[str]]) -> None:
    columns, lines = shutil.get_terminal_size()
    room = max(2, min(columns, max(2 * (lines - 3), len(grid)), max(_LARGEST_PAINTING, len(grid))))
    dots = 1 << room.bit_length() - 1
    paint_dots(grid, dots, dots)
