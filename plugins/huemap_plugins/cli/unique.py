"""`unique`."""

import sys
from typing import get_args

import click
import msgspec

from huemap_plugins.cli.options import PATH, ListOptions, unfiltered_list_options
from huemap_plugins.cli.results import mention_gallery, print_paths
from huemap_plugins.cli.terminal import amount, connected, counted, print_json, say, warn
from huemap_protocol import Client, path_of, replies


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@unfiltered_list_options
def unique(folder: str, options: ListOptions) -> None:
    """List the files in DIR that have no twin outside it: can this backup go?

    Every file counts, also one that is hidden or no picture. A twin has the very same bytes, and
    lies in a watched folder on a disk that is there. An empty list means that DIR holds nothing
    of its own. If a part of DIR is offline or cannot be read, the command fails.
    """
    if options.in_gallery:
        from huemap_plugins.gallery import open_unique

        with Client() as client:
            mention_gallery(open_unique(client, folder))
        return
    with connected("each file is compared with its twin") as client:
        found = client.unique(folder)
    files, size = found.matches[: options.limit], sum(file.size for file in found)
    if options.as_json:
        about = {"complete": found.complete, "total": len(found), "checked": found.checked}
        matches = [{"path": file.path, **msgspec.to_builtins(file)} for file in files]
        print_json({**about, "bytes": size, "matches": matches})
    elif options.null or not sys.stdout.isatty():
        print_paths((file.path for file in files), options.null)
    elif found:
        _print_sorted(files)
        share = f"{len(found):,} of {counted(found.checked, 'file')}"
        say(f"{share} with no twin outside, taking {amount(size)}.")
        if not found.complete:
            warn("Indexing is not finished, so a file that is “only here” may have a copy.")
    else:
        say(f"Nothing is only here: {counted(found.checked, 'file')}, each with a twin outside.")


def _print_sorted(files: list[replies.UniqueFile]) -> None:
    for verdict in get_args(replies.Verdict):
        if same := [file for file in files if file.verdict == verdict]:
            say(f"{verdict.capitalize()} ({len(same):,})")
            for file in same:
                say(f"  {file.path}{_remark(file)}")
            say("")


def _remark(file: replies.UniqueFile) -> str:
    if file.doubted_uri:
        return f"  (may be the very same file as {path_of(file.doubted_uri)})"
    return f"  (than {path_of(file.other_uri)})" if file.other_uri else ""
