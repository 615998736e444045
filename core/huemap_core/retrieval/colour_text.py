"""Reads search text such as "teal", "#e07020" or "60% dark blue, 20% orange"."""

import re
from dataclasses import dataclass
from functools import cache

from huemap_core.features.colour_shares import MOODS
from huemap_core.features.naming import BASIC_NAMES, NAMES
from huemap_core.retrieval.colour_words import MODIFIERS, Region, hex_region, named_region, swatches

MOST_COLOURS = 5
LONGEST_TEXT = 500
LONGEST_NAME = 6  # words: "blue with a hint of purple"
ROUNDING = 1e-6

_TOKEN = re.compile(r"(?<![\w#.])-?(?:\d+\.?\d*|\.\d+)\s*%|#?\w+|[^\s/-]")
_HEX = re.compile(r"#?([0-9a-f]{6})|#([0-9a-f]{3})")
_SEPARATORS = {",", ";", "and", "&", "+"}
_RESPELLINGS = {
    "gray": "grey",
    "colorful": "colourful",
    "per cent": "%",
    "percent": "%",
    "'": "",
    "’": "",
    '"': " ",
}
_MONOCHROME = re.compile(r"black ?(and|&) ?white|b ?&? ?w|monochrome|greyscale")


class ColourError(ValueError):
    """The text is not a colour search. `str()` gives the reason in one line."""


class UnknownColourError(ColourError):
    """A word is no colour, and does not look like a share or a hex value either."""


@dataclass(frozen=True)
class Colour:
    """This is one colour of a query: a name that pictures are measured by, or a region."""

    meaning: str | Region
    share: float | None
    """Of the picture's area, in 0..1; None asks only that the colour be present."""


@dataclass(frozen=True)
class ColourQuery:
    """A query holds one to five colours, all of which a match should have."""

    colours: tuple[Colour, ...]


def parse_colours(text: str) -> ColourQuery:
    """The query that the text stands for. Raises `ColourError` if it is anything else."""
    if len(text) > LONGEST_TEXT:
        raise ColourError(f"the search text is longer than {LONGEST_TEXT} characters")
    tokens = _tokens(text)
    if _MONOCHROME.fullmatch(" ".join(tokens)):
        return ColourQuery((Colour("black and white", None),))

    shares: dict[str | Region, float | None] = {}
    for meaning, share in _with_shares(tokens):
        earlier = shares.get(meaning)
        shares[meaning] = earlier if share is None else share + (earlier or 0)
        if meaning in MOODS and share is not None:
            raise ColourError(f"{meaning} describes a whole picture, so it takes no share")
    if not shares:
        raise ColourError("name a colour, such as teal or #e07020")
    if len(shares) > MOST_COLOURS:
        raise ColourError(f"a search takes up to {MOST_COLOURS} colours, not {len(shares)}")
    total = sum(share or 0 for share in shares.values())
    if total > 1 + ROUNDING:
        raise ColourError(f"the shares add up to {100 * total:g}%, which is more than 100%")
    return ColourQuery(tuple(Colour(*each) for each in shares.items()))


def is_colour_name(word: str) -> bool:
    """Return whether one word in lower case names a colour."""
    return _RESPELLINGS.get(word, word) in _vocabulary()


def _tokens(text: str) -> list[str]:
    text = text.casefold()
    for variant, spelling in _RESPELLINGS.items():
        text = text.replace(variant, spelling)
    return _TOKEN.findall(text)


def _with_shares(tokens: list[str]) -> list[tuple[str | Region, float | None]]:
    """Pair colours with shares. Between separators, shares all come before or all come after."""
    phrases: list[list[str | Region | float]] = [[]]
    at = 0
    while at < len(tokens):
        token, length = tokens[at], 1
        if token in _SEPARATORS:
            phrases.append([])
        elif len(token) > 1 and token.endswith("%"):
            phrases[-1].append(_share(token))
        else:
            meaning, length = _colour(tokens[at:])
            phrases[-1].append(meaning)
        at += length

    pairs: list[tuple[str | Region, float | None]] = []
    for phrase in filter(None, phrases):
        trailing = isinstance(phrase[-1], float)
        share: float | None = None
        found = []
        for item in reversed(phrase) if trailing else phrase:
            if not isinstance(item, float):
                found.append((item, share))
                share = None
            elif share is None:
                share = item
            else:
                break
        if share is not None:
            raise ColourError(f"the share {100 * share:g}% has no colour: write it as in 60% teal")
        pairs += reversed(found) if trailing else found
    return pairs


def _share(token: str) -> float:
    share = float(token[:-1]) / 100
    if share < 0:
        raise ColourError(f"a share cannot be negative, as {100 * share:g}% is")
    return share


def _colour(tokens: list[str]) -> tuple[str | Region, int]:
    """The meaning of the longest colour that the tokens start with, and how many it takes."""
    modifiers = 0
    while True:
        name, length = _longest_name(tokens[modifiers:])
        following = _longest_name(tokens[modifiers + 1 :])[0] if name in MODIFIERS else None
        if following not in swatches() and following not in MODIFIERS:
            break
        modifiers += 1

    if name is None:
        return _hex(tokens[0]), 1
    if not modifiers and (name in NAMES or name in MOODS):
        return name, length
    if name in MODIFIERS:
        return name, modifiers + length
    region = named_region(name)
    for word in reversed(tokens[:modifiers]):
        region = region.modified(word)
    return region, modifiers + length


def _longest_name(tokens: list[str]) -> tuple[str | None, int]:
    for length in range(min(LONGEST_NAME, len(tokens)), 0, -1):
        name = _vocabulary().get("".join(tokens[:length]))
        if name and name != "black and white":  # beside other colours, it is two more
            return name, length
    return None, 0


def _hex(token: str) -> Region:
    if match := _HEX.fullmatch(token):
        return hex_region(match[1] or "".join(2 * digit for digit in match[2]))
    if token.startswith("#"):
        raise ColourError(f"{token!r} is not a hex colour: write six digits, as in #e07020")
    if token.isdecimal():
        raise ColourError(f"{token!r} is not a colour: write a share with its sign, as in 60% teal")
    raise UnknownColourError(f"unknown colour {token!r}")


@cache
def _vocabulary() -> dict[str, str]:
    """Every name, by its letters alone: "skyblue" and "sky-blue" are "sky blue"."""
    spaced_last = sorted(swatches(), key=lambda name: " " in name)  # of two spellings, it wins
    names = (*spaced_last, *BASIC_NAMES, *MODIFIERS, *MOODS)
    return {"".join(_tokens(name)): name for name in names}
