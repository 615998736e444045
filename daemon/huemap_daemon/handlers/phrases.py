"""The ways in which a search's text can be read: as colours, as keywords, as a subject."""

import difflib
import itertools
import re
from contextlib import suppress
from typing import NamedTuple

from huemap_core.retrieval import ColourError, ColourQuery, parse_colours
from huemap_daemon.catalog import keywords
from huemap_daemon.database import Database
from huemap_protocol import HuemapError

# Words that could be a colour or a keyword are tried both ways, up to this many of them.
_AMBIGUOUS_WORDS = 6
_MOST_READINGS = 4
_NUMBER = re.compile(r"#\w+|(?=\w*\d)[0-9a-f]{6}|[\d.,]*%")
# Unlike "sky" or "forest", these can mean nothing but a colour.
_PLAIN_COLOUR = re.compile(
    "dark|light|pale|bright|deep|black|white|gr[ae]y|red|orange|yellow|green|blue|purple|pink|brown"
    "|teal|cyan|magenta|turquoise|beige|navy|maroon|sepia|monochrome|colou?rful"
)


class Reading(NamedTuple):
    """Photos with all of these terms, ranked by the subject if there is one, and the colours."""

    terms: tuple[str, ...]
    colours: ColourQuery | None
    subject: str | None = None


class Phrase:
    def __init__(self, db: Database, text: str) -> None:
        self._words = re.sub(r",(?!\d)", ", ", re.sub(r"\s+%", "%", text)).split()
        self._terms = [keywords.terms_of(word) for word in self._words]
        known = keywords.known_terms(db, itertools.chain(*self._terms))
        self._tags = [at for at, own in enumerate(self._terms) if own and known.issuperset(own)]

    def plain_readings(self) -> list[Reading]:
        """Those in which each word is a colour or a keyword, the most colours first."""
        readings = []
        either = self._tags if len(self._tags) <= _AMBIGUOUS_WORDS else []
        for count in range(len(either), -1, -1):
            for as_colours in itertools.combinations(either, count):
                tags = [at for at in self._tags if at not in as_colours]
                rest = self._words_but(tags)
                with suppress(ColourError):
                    only_tags = tags and all(map(_is_joint, rest))
                    colours = None if only_tags else parse_colours(" ".join(rest))
                    readings.append(Reading(self._terms_at(tags), colours))
        return readings[:_MOST_READINGS]

    def subject_readings(self) -> list[Reading]:
        """Among the photos that have the keywords in it, and among all. None for colours alone."""
        bare = [word.lower().rstrip(",") for word in self._words]
        tints = [
            at for at, w in enumerate(bare) if _NUMBER.fullmatch(w) or _PLAIN_COLOUR.fullmatch(w)
        ]
        if all(map(_is_joint, self._words_but(tints))):
            return []
        colours = None
        # In "dark street" or "100% cotton" they name no colour, and are left to the model.
        with suppress(ColourError):
            named = [
                w for at, w in enumerate(bare) if at in tints or (w == "and" and at - 1 in tints)
            ]
            colours = parse_colours(" ".join(named))
        subject = " ".join(word for word in bare if not _NUMBER.fullmatch(word))
        tagged = self._terms_at([at for at in self._tags if at not in tints])
        return [Reading(terms, colours, subject) for terms in dict.fromkeys([tagged, ()])]

    def misunderstanding(self, db: Database) -> HuemapError:
        text = " ".join(self._words_but(self._tags))
        message = f"cannot tell the colours from the keywords in {text!r}"
        try:
            parse_colours(text)
        except ColourError as error:
            message = str(error)
        near = {
            close: None
            for term in keywords.terms_of(text)[:_AMBIGUOUS_WORDS]
            for close in difflib.get_close_matches(term, keywords.terms_like(db, term), 2, 0.8)
            if close != term
        }
        if near:
            message += f" Keywords like it: {', '.join(near)}"
        elif len(text) > 2 and message.startswith("unknown"):
            message += (
                " (No photo has it as a keyword; `huemap subject enable` finds things by name.)"
            )
        return HuemapError("unknown-words", message)

    def _words_but(self, places: list[int]) -> list[str]:
        return [word for at, word in enumerate(self._words) if at not in places]

    def _terms_at(self, places: list[int]) -> tuple[str, ...]:
        return tuple(term for at in places for term in self._terms[at])


def _is_joint(word: str) -> bool:
    return keywords.terms_of(word) in ([], ["and"], ["&"])
