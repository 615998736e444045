"""Names, captions and other metadata for a generated library, as varied as a real one's.

Words follow Zipf's law, so a few are very common and most are rare. Of the photos, 40% have
keywords, 25% people, 30% a caption and 10% a title, and half of the names start with "IMG".
"""

import functools
import itertools
import random
from collections.abc import Iterator
from datetime import datetime, timedelta

from huemap_core.imaging.metadata import MergedMetadata

YEARS = range(2005, 2025)
COMMON_WORDS = [
    "family",
    "beach",
    "holiday",
    "car",
    "garden",
    "mountain",
    "city",
    "dog",
    "party",
    "birthday",
    "北京旅行",
]
PEOPLE = ["Anna", "Grandma", "Zoë", "Tom", "Amber", "Łukasz", "Mei", "Olive", "Jürgen", "Priya"]
PLACES = [
    "Cornwall",
    "Italy",
    "München",
    "Home",
    "Paris",
    "Kraków",
    "Lakes",
    "東京",
    "Wedding",
    "Christmas",
]
CAMERAS = [
    ("Apple", "iPhone 13"),
    ("Canon", "Canon EOS 6D"),
    ("Google", "Pixel 6"),
    ("NIKON CORPORATION", "NIKON D300"),
    ("SONY", "ILCE-6400"),
]
_VOCABULARY = 50_000
_SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
_JOINING_WORDS = ["the", "the", "the", "of", "in", "at", "with", "a", "and", "on"]


@functools.cache
def rare_words() -> list[str]:
    dice = random.Random(0)
    return ["".join(dice.choices(_SYLLABLES, k=dice.randint(3, 4))) for _ in range(_VOCABULARY)]


@functools.cache
def _zipf(head: tuple[str, ...], size: int) -> tuple[list[str], list[float]]:
    words = [*head, *rare_words()[:size]]
    return words, list(itertools.accumulate(1 / (rank + 1) for rank in range(len(words))))


def _draw(dice: random.Random, head: list[str], size: int, count: int) -> list[str]:
    words, weights = _zipf(tuple(head), size)
    return list(dict.fromkeys(dice.choices(words, cum_weights=weights, k=count)))


def folder_name(number: int) -> str:
    dice = random.Random(-number - 1)
    (place,), (word,) = _draw(dice, PLACES, 500, 1), _draw(dice, COMMON_WORDS, 2000, 1)
    return f"{YEARS[number % len(YEARS)]}/{place} {word} {number}"


def photos_in(number: int, count: int) -> Iterator[tuple[str, MergedMetadata]]:
    """Yield the name and the metadata of each photo in the folder of this number."""
    dice = random.Random(number)
    moment = datetime(YEARS[number % len(YEARS)], 1, 1) + timedelta(days=dice.randrange(350))
    make, model = dice.choice(CAMERAS)
    first = dice.randrange(9999 - count)
    pattern = dice.choices(
        [
            "IMG_{n:04}",
            "IMG_{t:%Y%m%d_%H%M%S}",
            "IMG-{t:%Y%m%d}-WA{n:04}",
            "DSC{n:05}",
            "PXL_{t:%Y%m%d_%H%M%S}123",
            "Screenshot from {t:%Y-%m-%d %H-%M-%S}",
            "{words} {n}",
        ],
        [30, 12, 8, 25, 12, 5, 8],
    )[0]
    for shot in range(first, first + count):
        moment += timedelta(seconds=dice.randint(1, 900))
        words = " ".join(_draw(dice, COMMON_WORDS, _VOCABULARY, 2))
        caption = _draw(dice, COMMON_WORDS, _VOCABULARY, dice.randint(2, 10))
        caption = [each for word in caption for each in (word, dice.choice(_JOINING_WORDS))]
        keywords = _draw(dice, COMMON_WORDS, 2000, dice.randint(1, 5))
        yield (
            pattern.format(n=shot, t=moment, words=words) + ".jpg",
            MergedMetadata(
                keywords=tuple((word,) for word in keywords) if dice.random() < 0.4 else (),
                people=tuple(_draw(dice, PEOPLE, 200, 2)) if dice.random() < 0.25 else (),
                title=words.title() if dice.random() < 0.1 else "",
                caption=" ".join(caption[:-1]).capitalize() if dice.random() < 0.3 else "",
                rating=dice.choices(range(6), [70, 5, 5, 10, 7, 3])[0],
                make=make,
                model=model,
                taken=moment,
                date=moment,
                date_source="metadata",
            ),
        )
