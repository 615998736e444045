"""Dates as cameras, scanners and people write them, in metadata and in file names.

Each is the time on the wall clock where the photo was taken, so a time zone is dropped.
"""

import calendar
import re
from contextlib import suppress
from datetime import datetime, timedelta

_YEARS = range(1826, 2100)  # from the first photograph on
# Programs that have no date write zero, counted from the epoch of Unix, the Mac or Windows.
_EPOCHS = (datetime(1970, 1, 1), datetime(1904, 1, 1), datetime(1899, 12, 30))
# A month or a day that is not known is left out, blank or zero. A time needs a day.
_YEAR_FIRST = re.compile(
    r"""(\d{4}) (?: [-:/.年] \ {0,2} (\d\d?)? (?: [-:/.月] \ {0,2} (\d\d?)? 日? )? )?
    (?(3) (?: [ T_:]* (\d\d?) [-:.h] \ ? (\d\d?) (?: [-:.] \ ? (\d\d?) )?
              (?: \s* ([ap]) \.?m )? )? .*
      | [ :]* (?: \ \d\d:\d\d .* | Z | [-+] \d\d:?\d\d )? )""",
    re.VERBOSE | re.IGNORECASE,
)
_FULL_YEAR = re.compile(r"(?<!\d)\d{4}(?:\d{4}(?:\d{6})?)?(?!\d)")
_SHORT_YEAR = re.compile(r"\d\d?([./])\d\d?\1(\d\d)(?![^\s,])")
_LONE_YEAR = re.compile(r"\D*(?:\d\d?\.? +[^\W\d]+\D*)?(\d{4})\D*")

# In a name, a date starts a word or follows its letters. Inside a hash, digits are there by chance.
_NAME_START = r"(?<![a-z0-9])[a-z]*?"
_YEAR, _MONTH, _DAY = r"(?P<year>(?:19|20)\d\d)", r"(?P<month>\d\d?)", r"(?P<day>\d\d?)"
_MONTH_NAMES = "|".join([*calendar.month_name[1:], "Sept", *calendar.month_abbr[1:]])
_NAMED_MONTH = rf"(?<![a-z]) (?P<month>(?a:{_MONTH_NAMES})) [-_. ]{{0,2}}"
_NAME_TIME = r"""(?: \D{0,7}? (?P<hour>[01]?\d|2[0-3]) (?P<mark>[-_.:h ]) (?P<minute>[0-5]\d)
    (?:(?P=mark)|m) (?P<second>[0-5]\d) (?: \s* (?P<half>[ap])m\b )?
  | [-_ T]? (?P<clock>(?:[01]\d|2[0-3])[0-5]\d[0-5]\d) (?:\d{3})? )? (?!\d)"""
_DATES_IN_NAMES = [
    re.compile(_NAME_START + date + _NAME_TIME, re.VERBOSE | re.IGNORECASE)
    for date in (
        rf"{_YEAR} (?P<month>\d\d) (?P<day>\d\d) (?![a-f]+\d)",
        rf"{_YEAR} [-_. 年] {_MONTH} [-_. 月] {_DAY}",
        rf"{_DAY} [-.] {_MONTH} [-.] {_YEAR}",
        rf"{_MONTH} [-.] {_DAY} [-.] {_YEAR}",
        rf"{_YEAR} [-_. ] {_NAMED_MONTH} {_DAY}",
        rf"{_DAY} (?:st|nd|rd|th)? [-_. ]{{0,2}} {_NAMED_MONTH} {_YEAR}",
        rf"{_NAMED_MONTH} {_DAY} (?:st|nd|rd|th)? [-_, ]{{1,2}} {_YEAR}",
    )
]
# Messengers count milliseconds since 1970. With other long numbers beside it, it is an id.
_MILLISECONDS_IN_NAME = re.compile(r"\D*(1[2-9]\d{11})(?:\D+\d{1,4})*\D*")


def parse_date(text: str) -> datetime | None:
    """Read a date from a metadata field. A year or a month stands for its first moment."""
    text = text.strip("\0 \t\r\n")
    if match := _YEAR_FIRST.fullmatch(text):
        date = _moment(*match.groups())
        return None if match[4] and date in _EPOCHS else date
    if short := _SHORT_YEAR.match(text):
        century = "20" if int(short[2]) <= datetime.now().year % 100 else "19"
        text = text[: short.start(2)] + century + text[short.start(2) :]
    if not _FULL_YEAR.search(text):
        return None
    from dateutil import parser

    # 07.06.2019 and 07-06-2019 are European, and 06/07/2019 is American.
    is_day_first = bool(re.match(r"\d\d?[-.]", text))
    with suppress(ValueError, OverflowError):
        date = parser.parse(text, default=datetime(1, 1, 1), ignoretz=True, dayfirst=is_day_first)
        return date.replace(microsecond=0) if date.year in _YEARS else None
    match = _LONE_YEAR.fullmatch(text)  # as in "summer 1987", or a month in another language
    return _moment(match[1]) if match else None


def date_in_name(name: str, now: datetime) -> datetime | None:
    """Find the date that a phone, a messenger or a screenshot tool put in a file's name."""
    latest = now + timedelta(days=1)  # it is already tomorrow further east
    for pattern in _DATES_IN_NAMES:
        for match in pattern.finditer(name):
            clock = re.findall("..", match["clock"] or "") or match.group(
                "hour", "minute", "second"
            )
            year, month, day = match.group("year", "month", "day")
            if month.isalpha():
                month = str(list(calendar.month_abbr).index(month[:3].title()))
            date = _moment(year, month, day, *clock, match["half"])
            if date and date <= latest and int(month) and int(day):
                return date
    if stamp := _MILLISECONDS_IN_NAME.fullmatch(name):
        date = datetime.fromtimestamp(int(stamp[1]) // 1000)
        return date if date <= latest else None
    return None


def _moment(*parts: str | None) -> datetime | None:
    """Build a date from year, month, day, hour, minute, second, and "a" or "p" for the half day."""
    *numbers, half = (*parts, *[None] * 6)[:7]
    year, month, day, hour, minute, second = (int(number or 0) for number in numbers)
    if half:
        hour = hour % 12 + 12 * (half.lower() == "p")
    try:
        date = datetime(year, month or 1, day or 1)
    except ValueError:
        return None
    with suppress(ValueError):  # a time such as 24:10 or 99:99 does not spoil the day
        date = date.replace(hour=hour % 24 if hour == 24 else hour, minute=minute, second=second)
    return date if year in _YEARS else None
