"""Merging the sources of metadata: lists are joined, and else a sidecar outranks the file."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from huemap_core.imaging.dates import date_in_name
from huemap_core.imaging.metadata.keywords import Keyword, tidy_keywords
from huemap_core.imaging.metadata.sources import Metadata
from huemap_core.imaging.orientation import UPRIGHT, turn_between

DateSource = Literal["sidecar", "metadata", "name"]

# A wall clock differs from UTC by whole quarters of an hour, and by 14 hours at most.
_ZONE_STEP_SECONDS = 15 * 60
_WIDEST_ZONE_SECONDS = 14 * 3600
_CLOCK_ERROR_SECONDS = 60


@dataclass(frozen=True)
class MergedMetadata:
    """All that is written about one photo, in the file, in its sidecars and in its name."""

    keywords: tuple[Keyword, ...] = ()
    people: tuple[str, ...] = ()
    title: str = ""
    caption: str = ""
    rating: int = 0
    make: str = ""
    model: str = ""
    turn: int = UPRIGHT  # what a sidecar adds to the file's own orientation
    taken: datetime | None = None  # by the file alone, which a RAW shares with its JPEG
    date: datetime | None = None  # the true date; None leaves the file's time on the disk
    date_source: DateSource | None = None


def merge_metadata(
    own: Metadata, sidecars: Sequence[Metadata], name: str, now: datetime
) -> MergedMetadata:
    """Merge a file's `own` metadata with its sidecars', of which the first is most trusted."""
    sources = [*sidecars, own]
    camera = next((each for each in sources if each.make or each.model), own)
    orientation = next((each.orientation for each in sources if each.orientation), UPRIGHT)
    dates: list[tuple[datetime | None, DateSource | None]] = [
        *((_wall_clock(each.taken, own.taken), "sidecar") for each in sidecars),
        (own.taken, "metadata"),
        (date_in_name(name, now), "name"),
        (own.saved, "metadata"),
    ]
    date, date_source = next((each for each in dates if each[0]), (None, None))
    return MergedMetadata(
        keywords=tidy_keywords(keyword for each in sources for keyword in each.keywords),
        people=tuple(dict.fromkeys(person for each in sources for person in each.people)),
        title=next((each.title for each in sources if each.title), ""),
        caption=next((each.caption for each in sources if each.caption), ""),
        rating=next((each.rating for each in sources if each.rating is not None), 0),
        make=camera.make,
        model=camera.model,
        turn=turn_between(own.orientation or UPRIGHT, orientation),
        taken=own.taken,
        date=date,
        date_source=date_source,
    )


def _wall_clock(moment: datetime | None, by_camera: datetime | None) -> datetime | None:
    """Convert a time in UTC to local time; None if the camera's own clock tells the same moment."""
    if moment is None or moment.tzinfo is None:
        return moment
    if by_camera:
        apart = (
            abs((by_camera - moment.replace(tzinfo=None)).total_seconds()) + _CLOCK_ERROR_SECONDS
        )
        is_zone = apart % _ZONE_STEP_SECONDS <= 2 * _CLOCK_ERROR_SECONDS
        if is_zone and apart <= _WIDEST_ZONE_SECONDS + 2 * _CLOCK_ERROR_SECONDS:
            return None
    return moment.astimezone().replace(tzinfo=None)
