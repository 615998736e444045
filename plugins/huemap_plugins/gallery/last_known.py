"""Where each photo was last seen, so that the page can name one that has been deleted.

The page does not store names itself: another user who later takes the port could read them.
"""

from collections import OrderedDict
from collections.abc import Sequence

import msgspec

from huemap_protocol import Details, Match, Matches, limits, replies

# Room for a full selection, a full list, and as much again.
_CAPACITY = 4 * limits.RESULTS


class LastKnownUris:
    """This remembers the URI of each photo in the replies that were most recently relayed."""

    def __init__(self) -> None:
        self._uris: OrderedDict[str, str] = OrderedDict()

    def note(self, reply: msgspec.Struct) -> None:
        for photo in _photos_in(reply):
            if photo and photo.uri:
                self._uris[photo.id] = photo.uri
                self._uris.move_to_end(photo.id)
        while len(self._uris) > _CAPACITY:
            self._uris.popitem(last=False)

    def of(self, ids: Sequence[str]) -> list[str | None]:
        return [self._uris.get(photo) for photo in ids]


def _photos_in(reply: msgspec.Struct) -> Sequence[Match | Details | None]:
    match reply:
        case Details():
            return [reply]
        case Matches():
            return reply.matches
        case replies.Wall():
            return reply.cells
        case replies.Photos():
            return reply.photos
        case replies.Groups():
            return [photo for group in reply.groups for photo in group.matches]
    return []
