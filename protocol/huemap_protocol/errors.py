"""The one error that clients see."""

from collections.abc import Sequence
from typing import Literal

ErrorCode = Literal[
    "bad-request",
    "version",
    "limit",
    "not-found",
    "unreadable",
    "unknown-words",
    "no-folders",
    "config",
    "storage",
    "restarting",
    "internal",
    "unreachable",
    "unfinished",
]


class HuemapError(Exception):
    """This is any failure. `str(error)` is one line for the user, and `code` is for programs."""

    def __init__(
        self,
        code: ErrorCode,
        message: str,
        unknown: Sequence[str] = (),
        suggestions: Sequence[str] = (),
    ) -> None:
        """A search that finds nothing names the `unknown` words, and the texts to try instead."""
        super().__init__(code, message)
        self.unknown, self.suggestions = list(unknown), list(suggestions)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message
