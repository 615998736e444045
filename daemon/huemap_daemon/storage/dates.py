"""Dates are wall-clock times, as cameras record them, counted in seconds as if they were UTC."""

import calendar
import re
from datetime import datetime, timedelta

from huemap_protocol import HuemapError

_EPOCH = datetime(1970, 1, 1)
_NUMBERED_DATE = re.compile(r"(\d{4})(?:[-/.:](\d\d?)(?:[-/.:](\d\d?))?)?")


def wall_seconds(moment: datetime) -> int:
    return calendar.timegm(moment.timetuple())


def iso_date(seconds: int) -> str:
    return (_EPOCH + timedelta(seconds=seconds)).isoformat()


def parse_moment(text: str) -> int:
    """A year, a month or a day stands for its first moment."""
    try:
        if numbered := _NUMBERED_DATE.fullmatch(text.strip()):
            year, month, day = (int(part or 1) for part in numbered.groups())
            return wall_seconds(datetime(year, month, day))
        return wall_seconds(datetime.fromisoformat(text.strip()))
    except ValueError:
        raise HuemapError(
            "bad-request", f"{text[:40]!r} is not a date; write it as 2024, 2024-06 or 2024-06-30"
        ) from None
