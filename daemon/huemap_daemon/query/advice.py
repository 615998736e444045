"""What a search tells its user besides matches: the words that found nothing, and what to try."""

import re
from collections.abc import Sequence

from huemap_core.retrieval.colour_text import (
    ColourError,
    UnknownColourError,
    is_colour_name,
    parse_colours,
)
from huemap_daemon.query.search_text import Alternative, Kind, Word
from huemap_daemon.query.spelling import corrections
from huemap_daemon.query.view import LibraryView
from huemap_daemon.storage.catalog import words
from huemap_daemon.storage.catalog.words import Field
from huemap_daemon.storage.tokens import phrase_of, tokens_of
from huemap_protocol import HuemapError

_MOST_SUGGESTIONS = 3
_MOST_CORRECTED_WORDS = 2
_PLAIN_WORD = re.compile(r"[^\W\d_]{3,}")


def nothing_found(unknown: Sequence[Word], view: LibraryView) -> str:
    names = ", ".join(dict.fromkeys(f"'{word.bare}'" for word in unknown))
    return f"nothing found for {names}{'' if view.complete() else ' yet: indexing is not finished'}"


def unknown_words_error(
    text: str, unknown: Sequence[Word], view: LibraryView, field: Field, offer_model: bool
) -> HuemapError:
    """Name the unknown words, and the texts that the user may have meant."""
    message, suggestions = nothing_found(unknown, view), _corrected(text, unknown, view, field)
    if suggestions:
        message += f"; did you mean {' or '.join(suggestions)}?"
    elif offer_model and all(_PLAIN_WORD.fullmatch(word.bare) for word in unknown):
        message += "; `huemap subject enable` lets Huemap find things by what they look like"
    return HuemapError("unknown-words", message, [word.bare for word in unknown], suggestions)


def check_colours(alternative: Alternative) -> None:
    """Raise `ColourError` for a text that is meant as colours, such as "#e0702" or "60 teal"."""
    text = " ".join(word.text for word in alternative)
    if "#" in text or "%" in text or re.match(r"\d\d? ", text):
        try:
            parse_colours(text)
        except UnknownColourError:
            return
        except ColourError:
            if all(w.kind is not Kind.NAME or w.text[0] in "#-.0123456789" for w in alternative):
                raise


def colours_in_names(colours: Sequence[str], view: LibraryView) -> list[str]:
    """Return, in quotes, those of the colours that some name, title or caption has as words."""
    with view.library.read() as db:
        return [
            f'"{text}"'
            for text in colours
            if words.found_phrases(db, [phrase_of(text)], Field.OTHERS)
        ]


def _corrected(text: str, unknown: Sequence[Word], view: LibraryView, field: Field) -> list[str]:
    """Return the text with every unknown word mended, in a few ways, if each is a slip."""
    texts, slips = [text], list(dict.fromkeys(unknown))
    for word in slips if len(slips) <= _MOST_CORRECTED_WORDS else ():
        tokens = tokens_of(word.text)
        candidates = corrections(tokens[0]) if len(tokens) == 1 else []
        meant = [c for c in candidates if word.kind is not Kind.QUOTED and is_colour_name(c)]
        with view.library.read() as db:
            meant += words.found_phrases(db, candidates, field)
        place = re.compile(rf"(?<!\w){re.escape(word.bare)}(?!\w)")
        texts = [place.sub(each, old) for old in texts for each in dict.fromkeys(meant)]
    return [each for each in texts if each != text][:_MOST_SUGGESTIONS]
