"""`tag add`, `tag remove` and `tag list`."""

import click
import msgspec

from huemap_plugins.cli.options import PATH, json_option
from huemap_plugins.cli.results import warn_if_unfinished
from huemap_plugins.cli.terminal import connected, print_json, say
from huemap_protocol import requests, uri_of

_files_argument = click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE...")


@click.group()
def tag() -> None:
    """Keep keywords of your own; the photos are not changed."""


@tag.command()
@click.argument("word")
@_files_argument
def add(word: str, files: tuple[str, ...]) -> None:
    """Give photos a keyword, such as beach or Places/Italy/Rome."""
    with connected() as client:
        client.tag(word, files)


@tag.command()
@click.argument("word")
@_files_argument
def remove(word: str, files: tuple[str, ...]) -> None:
    """Take a keyword of your own off photos."""
    with connected() as client:
        client.untag(word, files)


@tag.command("list")
@click.argument("files", nargs=-1, type=PATH, metavar="[FILE]...")
@json_option
def list_keywords(files: tuple[str, ...], as_json: bool) -> None:
    """List the keywords of photos, or of the whole library with their counts."""
    with connected() as client:
        found = client.ask(requests.ListKeywords([uri_of(file) for file in files]))
    keywords = found.keywords
    warn_if_unfinished(found.complete)
    if as_json:
        print_json({"keywords": msgspec.to_builtins(keywords)})
        return
    for each in keywords:
        say(each.keyword if files else f"{each.photos:7,}  {each.keyword}")
