"""Cutting text into the tokens by which it is stored and searched for.

SQLite's own tokenizers fold only Latin accents, and take a line of Chinese for one word. So tokens
are made here, and FTS5 only splits them at spaces.
"""

import re
import unicodedata
from collections.abc import Iterable

from anyascii import anyascii

# No search for words holds this token.
_BOUNDARY = "\N{PILCROW SIGN}\N{NOT SIGN}"

# Accents, the optional vowels of Hebrew and Arabic, and invisible characters. The marks of other
# scripts are parts of their letters.
_IGNORED = re.compile(
    "[\u00ad\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\u0670\u093c"
    "\u1ab0-\u1aff\u1dc0-\u1dff\u200c\u200d\ufe00-\ufe0f\U0001f3fb-\U0001f3ff]"
)
# In these scripts words are not set apart, so each character is a token and a word is a phrase.
_UNSPACED = re.compile("CJK|IDEOGRAPHIC|HIRAGANA|KATAKANA|HANGUL|THAI|LAO|KHMER|MYANMAR")
_NUMBER_OR_WORD = re.compile(r"0*([0-9]+)|([^ 0-9]+)")
# What people type where the keyboard lacks the letter, besides the bare vowel.
_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "'": "", "’": ""})
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
# A word such as the keyword "+++" is a token too. FTS5 drops ASCII marks, but not full-width ones.
_BARE_PUNCTUATION = re.compile(r"(?<!\S)(?:[^\w\s]|_)+(?!\S)")
_FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x7F)}


class _Folding(dict[int, str]):
    """A table for `str.translate` that works each character out when it is first met."""

    def __missing__(self, code: int) -> str:
        plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        letters = unicodedata.normalize("NFC", _IGNORED.sub("", plain))
        self[code] = folded = "".join(map(_fold_letter, letters))
        return folded


def _fold_letter(letter: str) -> str:
    kind, name = unicodedata.category(letter), unicodedata.name(letter, "")
    if kind == "Nd":
        return str(unicodedata.digit(letter))
    if kind == "So" and letter != "\N{REPLACEMENT CHARACTER}":  # such as ★, or an emoji
        return f" {letter} "
    if kind[0] not in "LMN":
        return " "
    if _UNSPACED.match(name):
        return f" {letter} "
    # Letters such as ł, ø and æ do not decompose.
    return re.sub("[^a-z]", "", anyascii(letter).lower()) if name.startswith("LATIN") else letter


_FOLDING = _Folding()


def tokens_of(text: str) -> list[str]:
    """Return the words and numbers of a text, without letter case, accents or leading zeros."""
    folded = unicodedata.normalize("NFKC", text).translate(_FOLDING)
    return [number or word for number, word in _NUMBER_OR_WORD.findall(folded)]


def stored_tokens(text: str) -> str:
    """Return the tokens of a text, and of the other ways to type it, as FTS5 is given them."""
    lower = unicodedata.normalize("NFC", text).lower()
    spellings = dict.fromkeys(
        [lower, _CAMEL_HUMP.sub(" ", text).lower(), lower.translate(_DIGRAPHS)]
    )
    symbols = map(_symbol_token, _BARE_PUNCTUATION.findall(text))
    return joined_tokens([*(" ".join(tokens_of(each)) for each in spellings), *symbols])


def joined_tokens(texts: Iterable[str]) -> str:
    """Join the tokens of several texts, so that no phrase runs from one into the next."""
    return f" {_BOUNDARY} ".join(dict.fromkeys(filter(None, texts)))


def phrase_of(text: str) -> str:
    """Return the tokens that a text is searched for by. They hold no quotes and no operators."""
    return " ".join(tokens_of(text) or map(_symbol_token, text.split()))


def _symbol_token(word: str) -> str:
    return word.encode(errors="replace").decode().translate(_FULL_WIDTH)
