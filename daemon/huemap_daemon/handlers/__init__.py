"""What the daemon does for each request: one function a message, and the table that finds it."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct

from huemap_daemon.handlers import control, copies, images, maps, search, similar, status, tags
from huemap_daemon.services import Services
from huemap_protocol import requests

HANDLERS: Mapping[type[requests.Request[Any]], Callable[[Services, Any], Struct]] = {
    requests.Status: status.status,
    requests.Skipped: status.skipped,
    requests.Add: control.add,
    requests.Remove: control.remove,
    requests.Rescan: control.rescan,
    requests.Pause: control.pause,
    requests.Resume: control.resume,
    requests.Similar: similar.similar,
    requests.Search: search.search,
    requests.Copies: copies.copies,
    requests.Duplicates: copies.duplicates,
    requests.Extras: copies.extras,
    requests.Dismiss: copies.dismiss,
    requests.DismissGroup: copies.dismiss_group,
    requests.Dismissals: copies.dismissals,
    requests.Photos: images.photos_now,
    requests.Folders: status.folders,
    requests.Describe: images.describe,
    requests.Upload: images.upload,
    requests.Previews: images.previews,
    requests.Render: images.render,
    requests.MapNodes: maps.nodes,
    requests.NodePhotos: maps.node_photos,
    requests.MapAt: maps.at,
    requests.MapPicture: maps.picture,
    requests.Tag: tags.tag,
    requests.Untag: tags.untag,
    requests.ListKeywords: tags.list_keywords,
}

__all__ = ["HANDLERS"]
