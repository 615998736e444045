"""How matches are printed."""

import os
import sys
from collections.abc import Iterable, Sequence

import msgspec

from huemap_plugins.cli.options import ListOptions
from huemap_plugins.cli.terminal import counted, print_json, say, warn
from huemap_protocol import Match


def match_json(match: Match) -> dict[str, object]:
    keeper = {"keeper": match.keeper} if match.keeper else {}
    fields = msgspec.to_builtins(match)
    return {"path": match.path, **fields, "companions": match.companions, **keeper}


def print_matches(
    options: ListOptions,
    matches: Sequence[Match],
    complete: bool,
    notice: str | None,
    **more: object,
) -> None:
    if options.as_json:
        about = {"complete": complete, "notice": notice, **more}
        print_json({**about, "matches": list(map(match_json, matches))})
    elif options.null or not sys.stdout.isatty():
        print_paths((match.path for match in matches), options.null)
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


def print_paths(paths: Iterable[str], null: bool) -> None:
    end = b"\0" if null else b"\n"
    sys.stdout.buffer.write(b"".join(os.fsencode(path) + end for path in paths))
    sys.stdout.buffer.flush()


def mention_gallery(address: str) -> None:
    """Print the address in case no browser comes up. With none to try, it is printed already."""
    from huemap_plugins.gallery.opening import has_browser

    if has_browser() and sys.stderr.isatty():
        warn(f"Opening {address}")


def warn_if_unfinished(complete: bool) -> None:
    if not complete:
        warn("Indexing is not finished, so this answer is incomplete; see `huemap wait`.")


def _length(seconds: float) -> str:
    """Write it as players do: 0:07, 12:30 or 1:02:03."""
    minutes, second = divmod(max(1, round(seconds)), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def _marks(match: Match) -> str:
    others = len(match.companion_uris)
    marks = {
        f"video, {_length(match.duration or 0)}": match.duration is not None,
        f"{match.differences}": match.differences and not match.keeper,
        f"{match.kind}; {match.keeper} stays": match.keeper,
        "offline": match.offline,
        "provisional": match.provisional,
        f"and {counted(others, 'other file')}": others and not match.keeper,
    }
    shown = ", ".join(mark for mark, applies in marks.items() if applies)
    return f"  ({shown})" if shown else ""
