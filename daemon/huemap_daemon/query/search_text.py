"""The ways in which a search's text can be read: as colours, as keywords, as a subject."""

import difflib
import itertools
import re
from contextlib import suppress
from typing import NamedTuple

from huemap_core.retrieval.colour_text import (
    ColourError,
    ColourQuery,
    UnknownColourError,
    parse_colours,
)
from huemap_daemon.storage.catalog import keywords
from huemap_daemon.storage.database import Database
from huemap_protocol import HuemapError

# Words that could be a colour or a keyword are tried both ways, up to this many of them.
_AMBIGUOUS_WORDS = 6
_MOST_INTERPRETATIONS = 4
_NUMBER = re.compile(r"#\w+|(?=\w*\d)[0-9a-f]{6}|[\d.,]*%")
# Unlike "sky" or "forest", these can mean nothing but a colour.
_PLAIN_COLOUR = re.compile(
    "dark|light|pale|bright|deep|black|white|gr[ae]y|red|orange|yellow|green|blue|purple|pink|brown"
    "|teal|cyan|magenta|turquoise|beige|navy|maroon|sepia|monochrome|colou?rful"
)


class Interpretation(NamedTuple):
    """It asks for the photos with all these terms, ranked by subject and by colours."""

    terms: tuple[str, ...]
    colours: ColourQuery | None
    subject: str | None = None


class SearchText:
    """This is a search's text, split into words, some of which the library has as keywords."""

    def __init__(self, db: Database, text: str) -> None:
        self._words = re.sub(r",(?!\d)", ", ", re.sub(r"\s+%", "%", text)).split()
        self._terms = [keywords.terms_of(word) for word in self._words]
        known = keywords.known_terms(db, itertools.chain(*self._terms))
        self._tags = [at for at, own in enumerate(self._terms) if own and known.issuperset(own)]

    def as_colours_and_keywords(self) -> list[Interpretation]:
        """Read each word as a colour or a keyword, in every way, the most colours first."""
        found = []
        either = self._tags if len(self._tags) <= _AMBIGUOUS_WORDS else []
        for count in range(len(either), -1, -1):
            for as_colours in itertools.combinations(either, count):
                tags = [at for at in self._tags if at not in as_colours]
                rest = self._words_but(tags)
                with suppress(ColourError):
                    only_tags = tags and all(map(_is_conjunction, rest))
                    colours = None if only_tags else parse_colours(" ".join(rest))
                    found.append(Interpretation(self._terms_at(tags), colours))
        return found[:_MOST_INTERPRETATIONS]

    def as_subject(self) -> list[Interpretation]:
        """Read it as a subject, with and without its keywords. Colours alone are no subject."""
        bare = [word.lower().rstrip(",") for word in self._words]
        tints = [
            at for at, w in enumerate(bare) if _NUMBER.fullmatch(w) or _PLAIN_COLOUR.fullmatch(w)
        ]
        if all(map(_is_conjunction, self._words_but(tints))):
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
        return [Interpretation(terms, colours, subject) for terms in dict.fromkeys([tagged, ()])]

    def error(self, db: Database) -> HuemapError:
        text = " ".join(self._words_but(self._tags))
        message = f"cannot tell the colours from the keywords in {text!r}"
        is_unknown = False
        try:
            parse_colours(text)
        except ColourError as error:
            message, is_unknown = str(error), isinstance(error, UnknownColourError)
        near = {
            close: None
            for term in keywords.terms_of(text)[:_AMBIGUOUS_WORDS]
            for close in difflib.get_close_matches(term, keywords.terms_like(db, term), 2, 0.8)
            if close != term
        }
        if near:
            message += f" Keywords like it: {', '.join(near)}"
        elif len(text) > 2 and is_unknown:
            message += (
                " (No photo has it as a keyword; `huemap subject enable` finds things by name.)"
            )
        return HuemapError("unknown-words", message)

    def _words_but(self, places: list[int]) -> list[str]:
        return [word for at, word in enumerate(self._words) if at not in places]

    def _terms_at(self, places: list[int]) -> tuple[str, ...]:
        return tuple(term for at in places for term in self._terms[at])


def _is_conjunction(word: str) -> bool:
    return keywords.terms_of(word) in ([], ["and"], ["&"])
