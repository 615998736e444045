"""Whether a path is watched."""

from collections.abc import Iterable
from pathlib import PurePath

from huemap_protocol.replies import Root


def root_of(path: str, roots: Iterable[Root]) -> Root | None:
    """The innermost root that holds a path whose links are resolved."""
    holding = [root for root in roots if PurePath(path).is_relative_to(root.path)]
    return max(holding, key=lambda root: len(root.uri), default=None)
