"""The gallery: a local page over the protocol. `opening` shows it, and loads no web server;
`python -m huemap_plugins.gallery` serves it, and `static/` is the page."""

from huemap_plugins.gallery.opening import (
    open_copies,
    open_duplicates,
    open_map,
    open_search,
    open_similar,
    open_unique,
    open_wall,
)

__all__ = [
    "open_copies",
    "open_duplicates",
    "open_map",
    "open_search",
    "open_similar",
    "open_unique",
    "open_wall",
]
