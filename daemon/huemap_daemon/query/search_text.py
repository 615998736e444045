"""Parsing a search's text into words, and into the alternatives that `or` offers."""

import calendar
import itertools
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import NamedTuple

from huemap_core.retrieval.colour_text import ColourError, parse_colours
from huemap_daemon.storage.tokens import tokens_of
from huemap_protocol import limits

MOST_ALTERNATIVES = 16

_LONGEST_COLOUR = 7  # in words, with its share: "20% blue with a hint of purple"
# A quote counts only at the edge of a word, and with a partner. Any other is punctuation.
_QUOTED_OR_BARE = re.compile(
    r"""(?<![^\s,])["“”„«] ([^"“”„«»]*[^\s"“”„«»][^"“”„«»]*) ["“”»](?![^\s,.])
    | (?:[^\s,] | (?<=\d),(?=\d))+ (?:\s+%(?!\S))? ,?""",
    re.VERBOSE,
)
_DATE = re.compile(r"((?:1[89]|20)\d\d)(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?[,.]?")
_MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_name) if name}
# They let a search be a sentence: "that beach photo from Cornwall in 2019".
_FILLERS = frozenset(
    [
        "a",
        "an",
        "and",
        "at",
        "by",
        "during",
        "for",
        "from",
        "in",
        "my",
        "of",
        "on",
        "our",
        "taken",
        "that",
        "the",
        "to",
        "with",
        "image",
        "images",
        "photo",
        "photos",
        "picture",
        "pictures",
    ]
)


class Kind(Enum):
    """A kind says what a word of a search can be. A colour or a date can be a name as well."""

    NAME = auto()
    QUOTED = auto()
    COLOUR = auto()
    DATE = auto()
    FILLER = auto()
    OR = auto()


class Word(NamedTuple):
    """A word is one unit of a search: a plain word, a quoted phrase or a date."""

    text: str
    kind: Kind
    period: tuple[datetime, datetime] | None = None  # of a date: its start, and the next one's

    @property
    def bare(self) -> str:
        """This is the text without the comma that parts it from the next word."""
        return self.text.rstrip(",") or self.text


Alternative = tuple[Word, ...]
"""Words that a photo must all match."""


def parse_search(text: str) -> list[Alternative]:
    """Return the alternatives of a text, of which a photo must match one; none for a blank text.

    `or` joins like with like: "beach teal or orange" offers two colours for one beach. Between
    unlike words, as in "red car or blue bus", it parts the whole text.
    """
    clauses: list[list[list[Alternative]]] = [[]]  # each is a row of choices between runs
    after_or = False
    for run in _runs(_words_of(text)):
        if run[0].kind is Kind.OR:
            after_or = True
            continue
        if after_or and _kind_of(clauses[-1][-1][-1]) is _kind_of(run):
            clauses[-1][-1].append(run)
        elif after_or:
            clauses.append([[run]])
        else:
            clauses[-1].append([run])
        after_or = False
    count = sum(math.prod(map(len, clause)) for clause in clauses)
    limits.check(count, MOST_ALTERNATIVES, "alternatives in a search")
    return [sum(runs, ()) for clause in clauses if clause for runs in itertools.product(*clause)]


def _words_of(text: str) -> list[Word]:
    words = [
        Word(match[1], Kind.QUOTED) if match[1] else Word(match[0], Kind.NAME)
        for match in _QUOTED_OR_BARE.finditer(text)
    ]
    found: list[Word] = []
    while words:
        bare = [word.text for word in itertools.takewhile(lambda w: w.kind is Kind.NAME, words)]
        is_between = bool(found) and found[-1].kind is not Kind.OR and len(words) > 1
        length = 1
        if not bare:
            found.append(words[0])
        elif bare[0].lower() == "or" and is_between:
            found.append(Word(bare[0], Kind.OR))
        elif date := _date_at_start(bare):
            found.append(date)
            length = len(date.text.split())
        elif not _is_filler(bare[0]) and (length := _colour_length(bare)):
            found += [Word(each, Kind.COLOUR) for each in bare[:length]]
        else:
            found.append(Word(bare[0], Kind.FILLER if _is_filler(bare[0]) else Kind.NAME))
        words = words[length or 1 :]
    return found or ([Word(text.strip(), Kind.NAME)] if text.strip() else [])


def _is_filler(word: str) -> bool:
    return word.lower().rstrip(",") in _FILLERS or not tokens_of(word)


def _date_at_start(words: Sequence[str]) -> Word | None:
    """Read "2019", "2019-06", "2019-06-30" or "June 2019"."""
    named_month = _MONTHS.get(words[0].lower()) if len(words) > 1 else None
    if not (match := _DATE.fullmatch(words[1 if named_month else 0])) or (named_month and match[2]):
        return None
    year, month, day = int(match[1]), named_month or match[2], match[3]
    try:
        start = datetime(year, int(month or 1), int(day or 1))
    except ValueError:
        return None
    end = start + timedelta(days=1 if day else 31 if month else 366)
    period = start, end if day else end.replace(day=1)
    return Word(" ".join(words[: 2 if named_month else 1]), Kind.DATE, period)


def _colour_length(words: Sequence[str]) -> int:
    """Count the words at the start that name a colour, with its share if it has one."""
    for length in range(min(len(words), _LONGEST_COLOUR), 0, -1):
        with suppress(ColourError):
            parse_colours(" ".join(words[:length]))
            return length
    # A share that is wrong, such as 120%, still belongs to its colour, which then says so.
    is_share = words[0].rstrip(",").endswith("%") and len(words) > 1
    return int(is_share and not words[1].endswith("%") and _colour_length(words[1:]) > 0)


def _runs(words: Sequence[Word]) -> Iterator[Alternative]:
    """Group neighbours of one kind. Fillers go with the run that they are in or before."""
    run: Alternative = ()
    for word in words:
        kind = _kind_of((word,))
        is_other = kind is not Kind.FILLER and _kind_of(run) not in (kind, Kind.FILLER)
        if run and (is_other or Kind.OR in (kind, run[0].kind)):
            yield run
            run = ()
        run += (word,)
    if run:
        yield run


def _kind_of(run: Alternative) -> Kind:
    kind = next((word.kind for word in run if word.kind is not Kind.FILLER), Kind.FILLER)
    return Kind.NAME if kind is Kind.QUOTED else kind
