"""The options that several commands share."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_args, get_type_hints

import click
from msgspec.inspect import IntType, LiteralType, type_info

from huemap_protocol import HuemapError, Scope, requests, scope_of
from huemap_protocol.parts import Crop

Command = Callable[..., None]

ALL = 2**31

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
arrangement_option = click.option(
    "--by",
    type=click.Choice(["colour", "look"]),
    default="colour",
    show_default=True,
    help="What neighbours have in common.",
)
varied_option = click.option(
    "--varied", is_flag=True, help="One frame of each burst before a second of any."
)


def _parsed_crop(text: str) -> Crop:
    try:
        return Crop.of(text)
    except HuemapError as error:
        raise click.BadParameter(error.message) from error


crop_option = click.option(
    "--crop",
    type=_parsed_crop,
    metavar="LEFT,TOP,RIGHT,BOTTOM",
    help="Use only this part of FILE, in fractions from 0 to 1: 0,0,0.5,1 is the left half.",
)


@dataclass(frozen=True)
class ListOptions:
    """These options say which matches a command lists, and how."""

    limit: int
    scope: Scope
    as_json: bool
    null: bool
    in_gallery: bool


def _filter_options(command: Command) -> Command:
    """Give a command one option for each field of `Scope`."""
    for name, hint in reversed(get_type_hints(Scope, include_extras=True).items()):
        optional, about = get_args(hint)
        command = click.option(
            about.extra["option"] or f"--{name.replace('_', '-')}",
            name,
            type=PATH if about.extra["metavar"] == "DIR" else _option_type(get_args(optional)[0]),
            metavar=about.extra["metavar"],
            help=about.description,
        )(command)
    return command


def _option_type(hint: Any) -> click.ParamType[Any]:
    """Let the shell complete a field's choices, and refuse a wrong value as wrong usage."""
    match type_info(hint):
        case LiteralType(values=choices):
            return click.Choice(choices, case_sensitive=False)
        case IntType(ge=least, le=most):
            return click.IntRange(least, most)
        case _:
            return click.STRING


def _list_options(default_limit: int, command: Command, *, has_filters: bool = True) -> Command:
    """Give the command an `options` argument."""
    filter_options: Callable[[Command], Command] = _filter_options if has_filters else lambda c: c
    shown_limit = "all" if default_limit == ALL else default_limit

    @click.option(
        "-n",
        "limit",
        type=click.IntRange(min=1),
        default=default_limit,
        metavar="N",
        help=f"How many to list.  [default: {shown_limit}]",
    )
    @filter_options
    @click.option("-0", "null", is_flag=True, help="End each path with a NUL, for xargs -0.")
    @click.option("--open", "in_gallery", is_flag=True, help="Show it in the gallery.")
    @json_option
    @functools.wraps(command)
    def with_options(
        limit: int,
        as_json: bool,
        null: bool,
        in_gallery: bool,
        **others: Any,
    ) -> None:
        if as_json and null:
            raise click.UsageError("-0 and --json cannot be combined")
        if in_gallery and (as_json or null):
            raise click.UsageError("--open cannot be combined with -0 or --json")
        scope = scope_of(**{name: others.pop(name, None) for name in Scope.__struct_fields__})
        command(options=ListOptions(limit, scope, as_json, null, in_gallery), **others)

    return with_options


list_options = functools.partial(_list_options, requests.DEFAULT_LIMIT)
unlimited_list_options = functools.partial(_list_options, ALL)
unfiltered_list_options = functools.partial(_list_options, ALL, has_filters=False)
