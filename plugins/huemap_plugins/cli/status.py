"""`status` and `skipped`."""

import click
import msgspec

from huemap_plugins.cli.options import json_option
from huemap_plugins.cli.terminal import connected, counted, print_json, say, warn
from huemap_protocol import Status, replies

MOST_SUFFIXES = 8


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Show the folders, and how far indexing has come."""
    with connected() as client:
        now = client.status()
    if as_json:
        roots = [{"path": root.path, **msgspec.to_builtins(root)} for root in now.roots]
        print_json({**msgspec.to_builtins(now), "roots": roots})
        return
    say(summary(now))
    if to_do := [f"{stage} {count:,}" for stage, count in now.stages.items() if count]:
        say(f"Still to do: {', '.join(to_do)}")
    for root in now.roots:
        say(f"  {root.path}: {'; '.join([counted(root.photos, 'photo'), *_remarks(root)])}")
    if now.unindexed:
        say(f"Also {_by_suffix(now.unindexed)}, which Huemap does not index.")
    for problem in filter(None, [now.problem, *now.warnings]):
        say(f"Problem: {problem}")


@click.command()
@json_option
def skipped(as_json: bool) -> None:
    """List the files that could not be read, and why."""
    with connected() as client:
        files = client.skipped()
    if as_json:
        print_json({"skipped": [{"path": f.path, **msgspec.to_builtins(f)} for f in files]})
        return
    for file in files:
        say(f"{file.path}: {file.reason}")


def summary(now: Status) -> str:
    if not now.roots:
        return "No folders are watched yet; add one with `huemap add DIR`."
    state = "paused" if now.paused else "up to date" if now.complete else "still indexing"
    line = f"{counted(now.photos, 'photo')}, {state}."
    if now.offline:
        line += f" {now.offline:,} offline."
    if now.skipped:
        line += f" {counted(now.skipped, 'file')} skipped; `huemap skipped` says why."
    return line


def warn_of_problems(now: Status) -> None:
    for root in now.roots:
        if root.problem:
            warn(f"{root.path}: {_trouble(root)}")
    for warning in now.warnings:
        warn(warning)


def _by_suffix(counts: dict[str, int]) -> str:
    named = [suffix for suffix in counts if suffix][:MOST_SUFFIXES]
    rest = sum(count for suffix, count in counts.items() if suffix not in named)
    parts = [f"{counts[suffix]:,} {suffix.upper()}" for suffix in named]
    return ", ".join(parts + [counted(rest, "other file")] * bool(rest))


def _remarks(root: replies.Root) -> list[str]:
    polled = root.polled and f"polled, since {root.polled}"
    return [remark for remark in (root.scanning and "scanning", _trouble(root), polled) if remark]


def _trouble(root: replies.Root) -> str | None:
    return f"offline, since {root.problem}" if root.offline else root.problem
