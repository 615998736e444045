"""The sizes past which a request is refused."""

from huemap_protocol.errors import HuemapError

MEGABYTE = 1 << 20

REQUEST_MEGABYTES = 4
UPLOAD_MEGABYTES = 200
RESULTS = 10_000
EXAMPLES = 200
WALL_PHOTOS = 10_000
# A map's node lists this many of its photos, so that those of 4 × 4 nodes stay within RESULTS.
NODE_PHOTOS = 625
PICTURE_SIDE = 30_000
PICTURE_MEGAPIXELS = 40
DABS = 10_000
GROUPS = 100
TICKS = 40_000
PREVIEWS = 1_000
TEXT_CHARACTERS = 500


def check(amount: float, limit: int, unit: str) -> None:
    if amount > limit:
        raise HuemapError("limit", f"the request is over the limit of {limit:,} {unit}")


def check_page(end: int) -> None:
    """Refuse a list that would reach past the last result that is ever given."""
    check(end, RESULTS, "results")
