"""Writing to a person: names stay text, and a wait is never silent."""

import json
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from huemap_protocol import Client

_SILENCE_SECONDS = 0.4
_TURN_SECONDS = 0.12
_SPINNER = "|/-\\"
# A wait this long is given a reason.
_LONG_SECONDS = 2.5
_FIRST_RUN = "the first run compiles its search code, once"


def printable(text: str) -> str:
    """Return the text with control characters, and bytes that are not text, as escapes."""
    return "".join(c if c.isprintable() else _escape(c) for c in text)


def _escape(character: str) -> str:
    if "\udc80" <= character <= "\udcff":
        return f"\\x{ord(character) & 0xFF:02x}"
    return character.encode("unicode_escape").decode()


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def amount(size: float) -> str:
    for unit in ("kB", "MB", "GB"):
        size /= 1000
        if size < 1000 or unit == "GB":
            break
    return f"{size:,.1f} {unit}"


def say(line: str) -> None:
    _write(line, to_errors=False)


def warn(line: str) -> None:
    _write(line, to_errors=True)


def _write(line: str, to_errors: bool) -> None:
    stream = sys.stderr if to_errors else sys.stdout
    stream.buffer.write(f"{printable(line)}\n".encode(stream.encoding, "backslashreplace"))
    stream.buffer.flush()


def print_json(value: object) -> None:
    # The standard library escapes the surrogates that stand for a name's odd bytes.
    print(json.dumps(value), flush=True)


@contextmanager
def connected(why_slow: str = _FIRST_RUN) -> Iterator[Client]:
    """Yield a client, with a spinner if the daemon is slow. Print nothing inside the block."""
    done = threading.Event()
    spinner = threading.Thread(target=_spin, args=[done, why_slow], daemon=True)
    if sys.stderr.isatty():
        spinner.start()
    try:
        with Client() as client:
            yield client
    finally:
        done.set()
        if spinner.ident:
            spinner.join()


def _spin(done: threading.Event, why_slow: str) -> None:
    if done.wait(_SILENCE_SECONDS):
        return
    turns = 0
    while not done.is_set():
        slow = turns * _TURN_SECONDS > _LONG_SECONDS
        why = f" ({why_slow})" * slow
        print(
            f"\r{_SPINNER[turns % len(_SPINNER)]} Working{why}", end="", file=sys.stderr, flush=True
        )
        turns += 1
        done.wait(_TURN_SECONDS)
    print("\r\x1b[K", end="", file=sys.stderr, flush=True)
