"""How to talk to the daemon: `Client`, the typed messages, and where Huemap keeps its files.

`docs/protocol.md` describes the same messages for other languages.
"""

from huemap_protocol import limits, replies, requests
from huemap_protocol.client import Client, scope_of
from huemap_protocol.errors import ErrorCode, HuemapError
from huemap_protocol.places import Places, make_private
from huemap_protocol.replies import Details, Match, Matches, Status
from huemap_protocol.requests import Scope
from huemap_protocol.uris import path_of, uri_of

__all__ = [
    "Client",
    "Details",
    "ErrorCode",
    "HuemapError",
    "Match",
    "Matches",
    "Places",
    "Scope",
    "Status",
    "limits",
    "make_private",
    "path_of",
    "replies",
    "requests",
    "scope_of",
    "uri_of",
]
