"""`copies` and `duplicates`."""

import sys

import click

from huemap_plugins.cli.options import (
    PATH,
    ListOptions,
    crop_option,
    list_options,
    unlimited_list_options,
)
from huemap_plugins.cli.results import (
    match_json,
    mention_gallery,
    print_matches,
    warn_if_unfinished,
)
from huemap_plugins.cli.terminal import amount, connected, counted, print_json, say, warn
from huemap_protocol import Client, Match, replies, requests, uri_of
from huemap_protocol.parts import Crop, part_of


@click.command()
@click.argument("file", type=PATH)
@crop_option
@list_options
def copies(file: str, crop: Crop | None, options: ListOptions) -> None:
    """Find the copies of a picture, however they were edited.

    Each is verified, and listed with how it differs from FILE, which need not be in the library.
    For a screenshot or a mock-up, the photos that appear in it are listed too.
    """
    if options.in_gallery:
        from huemap_plugins.gallery import open_copies

        with Client() as client:
            mention_gallery(open_copies(client, file, crop=crop, scope=options.scope))
        return
    with connected() as client:
        found = client.ask(
            requests.Copies(part_of(uri_of(file), crop), options.limit, options.scope)
        )
    print_matches(options, found.matches, found.complete, found.notice, total=found.total)


@click.command()
@click.option("--extras", is_flag=True, help="Print only the files that can go.")
@click.option(
    "--keep-in", type=PATH, metavar="DIR", help="With --extras: only copies of files kept in DIR."
)
@unlimited_list_options
def duplicates(extras: bool, keep_in: str | None, options: ListOptions) -> None:
    """Report the library's groups of copies, the best file first.

    With --open you can review them in the gallery, and move those that you tick to the trash.
    --extras lists the files that have an identical twin, along with their sidecars, films and
    RAWs. To move those of one folder to the trash from here, or those of the whole library:

    \b
    huemap duplicates --extras --in ~/Backup --keep-in ~/Pictures -0 | xargs -0 -r gio trash
    huemap duplicates --extras -0 | xargs -0 -r gio trash
    """
    if not extras and (options.null or keep_in is not None):
        raise click.UsageError("-0 and --keep-in go with --extras: the report lists keepers too")
    if options.in_gallery:
        from huemap_plugins.gallery import open_duplicates

        with Client() as client:
            mention_gallery(
                open_duplicates(client, extras=extras, keep_in=keep_in, scope=options.scope)
            )
    elif extras:
        _list_extras(keep_in, options)
    else:
        _report(options)


def _list_extras(keep_in: str | None, options: ListOptions) -> None:
    with connected("each copy is compared with the file that stays") as client:
        found = client.extras(keep_in=keep_in, scope=options.scope, limit=options.limit)
        offline = client.status().offline
    room = sum(match.size or 0 for match in found)
    print_matches(options, found.matches, found.complete, None, total=found.total, bytes=room)
    if found and not options.as_json:
        warn(f"{counted(len(found), 'file')} can go, taking {amount(room)}.")
    if offline and sys.stderr.isatty():
        warn(f"Any copies of the {counted(offline, 'offline photo')} stay until the disk is back.")


def _report(options: ListOptions) -> None:
    with connected() as client:
        found = client.ask(requests.Duplicates(options.limit, 0, options.scope))
    if options.as_json:
        groups = [
            {"reason": group.reason, "matches": list(map(match_json, group.matches))}
            for group in found.groups
        ]
        print_json({"complete": found.complete, "total": found.total, "groups": groups})
    else:
        for group in found.groups:
            _print_group(group)
        hint = " `huemap duplicates --open` reviews them." * bool(found.total)
        say(f"{counted(found.total, 'group')} of copies.{hint}")
    warn_if_unfinished(found.complete)


def _print_group(group: replies.Group) -> None:
    best, *others = group.matches
    say(_line("best", best, group.reason))
    for copy in others:
        say(_line(copy.kind, copy, None if copy.kind == "identical" else copy.differences))
    say("")


def _line(label: str | None, match: Match, remark: str | None) -> str:
    facts = [remark, f"{match.width} × {match.height}", amount(match.size or 0)]
    facts += ["offline"] * match.offline
    return f"{label:<10} {match.path}  ({'; '.join(filter(None, facts))})"
