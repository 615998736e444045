"""The words that a word may be a slip for."""

import string

_SHORTEST = 4  # of three letters, nearly every word is one slip from another
_LONGEST = 20
_VOWELS = "aeiouy"


def corrections(word: str) -> list[str]:
    """Return all that one slip explains: two letters swapped, one too many or few, a wrong vowel.

    The first letter and the consonants are taken as meant, so "beach" is no slip for "peach".
    """
    if not (_SHORTEST <= len(word) <= _LONGEST and word.isalpha()):
        return []
    splits = [(word[:at], word[at:]) for at in range(1, len(word) + 1)]
    letters = dict.fromkeys(word + string.ascii_lowercase)
    slips = [
        *(head + tail[1] + tail[0] + tail[2:] for head, tail in splits if len(tail) > 1),
        *(head + letter + tail for head, tail in splits for letter in letters),
        *(head + tail[1:] for head, tail in splits),
        *(head + v + tail[1:] for head, tail in splits if tail[:1] in {*_VOWELS} for v in _VOWELS),
    ]
    return [slip for slip in dict.fromkeys(slips) if slip != word]
