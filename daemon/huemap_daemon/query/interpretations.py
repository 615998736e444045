"""The ways to take the words of a search: as colours, as names, or as a subject for the model."""

import itertools
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from huemap_core.imaging import PICTURE_SUFFIXES
from huemap_core.retrieval.colour_text import ColourError, ColourQuery, parse_colours
from huemap_daemon.query.search_text import Alternative, Kind, Word
from huemap_daemon.storage.catalog.words import Field
from huemap_daemon.storage.tokens import phrase_of, tokens_of

# Words that could be a colour or a name are tried both ways, up to this many of them.
_AMBIGUOUS_WORDS = 6
_MOST_INTERPRETATIONS = 4
_SHARE_OR_HEX = re.compile(r"#\w+|(?=\w*\d)[0-9a-f]{6}|[\d.,]*\s*%")
# Unlike "sky" or "forest", these can mean nothing but a colour.
_PLAIN_COLOUR = re.compile(
    "dark|light|pale|bright|deep|black|white|gr[ae]y|red|orange|yellow|green|blue|purple|pink|brown"
    "|teal|cyan|magenta|turquoise|beige|navy|maroon|sepia|monochrome|colou?rful"
)
# As in IMG_12, DSC042 and 2031, but not in 4x4 or 1950s.
_SERIAL_NUMBER = re.compile(r"_|[^\W\d]-?\d{3}|\d{4}(?!s)")
_POSSESSIVE = re.compile(r"(?<=\w)['’]s\W*$", re.IGNORECASE)


class Term(NamedTuple):
    """A term is a phrase that a photo's words must have, or else a period for its date."""

    phrase: str
    field: Field
    period: tuple[datetime, datetime] | None = None


class Interpretation(NamedTuple):
    """An interpretation ranks the photos with all its terms by subject and colours, or by date."""

    terms: tuple[Term, ...]
    colours: ColourQuery | None = None
    subject: str | None = None


class Interpreter:
    """An interpreter decides what each word of one alternative means, by what the library has."""

    def __init__(self, words: Alternative, exists: Callable[[Term], bool], field: Field) -> None:
        """`exists` tells whether any photo has a term, and `field` is where words may be found."""
        self.words, self._exists = words, exists
        meaningful = [at for at, word in enumerate(words) if word.kind is not Kind.FILLER]
        self._colours = [at for at in meaningful if words[at].kind is Kind.COLOUR]
        self._names = [at for at in meaningful if at not in self._colours]
        self.is_all_colours = bool(self._colours) and not self._names
        # "The" alone finds the band, but not every caption.
        is_chatter = not meaningful and any(tokens_of(word.text) for word in words)
        self._field = Field.LABELS if self.is_all_colours or is_chatter else field
        self._names = self._names if meaningful else list(range(len(words)))

    def unknown_words(self) -> list[Word]:
        """Return the words that are no colour, and that no photo has."""
        return [self.words[at] for at in self._names if not self._is_known(at)]

    @property
    def colour_text(self) -> str | None:
        """This is the text if it is all colours, and could as well stand in a name."""
        text = " ".join(self.words[at].text for at in self._colours)
        return text if self.is_all_colours and "#" not in text and "%" not in text else None

    def without_model(self) -> list[Interpretation]:
        """Return those in which each word is a colour or is found in the library.

        Raises `ColourError` if the colours make no sense however they are taken.
        """
        if self.unknown_words():
            return []
        either = [at for at in self._colours if self._is_known(at)]
        either = either if len(either) <= _AMBIGUOUS_WORDS else []
        found, errors = [], []
        for count in range(len(either) + 1):
            for as_names in itertools.combinations(either, count):
                try:
                    colours = self._colours_at([at for at in self._colours if at not in as_names])
                except ColourError as error:
                    errors.append(error)
                else:
                    found.append(Interpretation(self._terms_at([*self._names, *as_names]), colours))
        if not found:
            raise errors[0]
        # Beside other words, as in "Amber birthday", a match of the very words is the surest.
        return (found if self.is_all_colours else [found[-1], *found[:-1]])[:_MOST_INTERPRETATIONS]

    def with_model(self) -> list[Interpretation]:
        """Return the subject among the photos that have the known words, and among all.

        Dates, quoted words and files' names only narrow the search, and the model never sees them.
        """
        bare = [word.text.lower().rstrip(",") for word in self.words]
        if any(os.fsencode(os.path.splitext(text)[1]) in PICTURE_SUFFIXES for text in bare):
            return []
        exact = [
            at
            for at in self._names
            if self.words[at].kind in (Kind.QUOTED, Kind.DATE) or _SERIAL_NUMBER.search(bare[at])
        ]
        numbers = [at for at in self._colours if _SHARE_OR_HEX.fullmatch(bare[at])]
        tints = [at for at in self._colours if at in numbers or _PLAIN_COLOUR.fullmatch(bare[at])]
        things = [at for at in (*self._names, *self._colours) if at not in (*exact, *tints)]
        if not things or not all(map(self._is_known, exact)):
            return []
        colours = None
        with suppress(ColourError):  # the model then makes what it can of them
            colours = self._colours_at(tints)
        said = [at for at in range(len(bare)) if at not in (*exact, *numbers)]
        subject = " ".join(bare[at] for at in said if at <= max((*things, *tints)))
        narrowings = (
            self._terms_at([*exact, *filter(self._is_known, things)]),
            self._terms_at(exact),
        )
        return [Interpretation(terms, colours, subject) for terms in dict.fromkeys(narrowings)]

    def _colours_at(self, places: Sequence[int]) -> ColourQuery | None:
        return parse_colours(" ".join(self.words[at].text for at in places)) if places else None

    def _is_known(self, at: int) -> bool:
        return all(map(self._exists, self._terms_at([at])))

    def _terms_at(self, places: Sequence[int]) -> tuple[Term, ...]:
        terms = []
        for word in (self.words[at] for at in sorted(places)):
            parts = [word.text]
            if word.kind not in (Kind.QUOTED, Kind.DATE):
                # "Places/Rome" finds Places/Italy/Rome, and "Anna's" finds Anna.
                parts = (
                    list(filter(tokens_of, re.split("[/|]", _POSSESSIVE.sub("", word.text))))
                    or parts
                )
            terms += [Term(phrase_of(part), self._field, word.period) for part in parts]
        return tuple(terms)
