"""Turns the colours of a query into the terms of its cost, as the scan reads them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from huemap_core.features import colour_shares, palette
from huemap_core.features.lab import LAB_STEP, LAB_ZERO, rgb_of
from huemap_core.features.naming import NAMES, TONES, name_shares
from huemap_core.retrieval.colour_text import MOST_COLOURS, Colour
from huemap_core.retrieval.colour_words import Region

# Costs, where a score is 1 / (1 + cost).
SHARE_WEIGHT = 2.0  # of missing all the area that was asked for
PRESENCE_WEIGHT = 0.5  # of colours that fill only a quarter of the subject
HEX_EXACTNESS = 1.3  # of a mean colour one radius away from a hex value
NAME_EXACTNESS = 0.15  # the same for a name, which any shade inside its region satisfies
MISSING_WEIGHT = 0.4  # of having none of a colour, however small its share
MISSING_BELOW = 0.4  # the part of its share under which a colour starts to be missing
LEAST_ASKED = 0.1  # errors in tiny shares are weighed as if this much had been asked for

# Below these, a picture plainly lacks a colour and is left out.
LEAST_PRESENT = 0.003
LEAST_OF_MAIN_SHARE = 0.1
LEAST_OF_MOOD = 0.15  # and of the area, for a tone

FADED = 3.0  # the squared distance, in radii, at which a swatch stops counting towards a region
RIVALS = MOST_COLOURS - 1

TERM = np.dtype(
    [
        ("is_region", np.bool_),  # measured in the palette, not read from the colour shares
        ("is_share", np.bool_),  # too much is as bad as too little
        ("place", np.uint32),  # where that feature holds the amounts
        *((name, np.float32) for name in ("wanted", "least", "weight", "exactness")),
        # The rest is in Lab bytes. M scales an offset to radii of lightness, chroma and hue.
        ("centre", np.float32, 3),
        *((name, np.float32) for name in ("l", "ca", "cb", "ha", "hb")),
        ("rivals", np.float32, (3, RIVALS)),  # r · offset ≥ 1 where another region is nearer
    ],
    align=True,
)


def terms_of(colours: Sequence[Colour]) -> NDArray[Any]:
    """Return one `TERM` for each colour."""
    shares = [colour.share for colour in colours if colour.share is not None]
    asked = max(LEAST_ASKED, sum(shares))
    terms = np.zeros(len(colours), TERM)
    for term, colour in zip(terms, colours, strict=True):
        meaning, share = colour.meaning, colour.share
        if share is None:
            part = 1 / (len(colours) - len(shares))
            term["wanted"], term["weight"] = part, PRESENCE_WEIGHT * part
            term["least"] = LEAST_PRESENT
        else:
            part = share / asked
            term["is_share"], term["wanted"], term["weight"] = True, share, SHARE_WEIGHT / asked
            term["least"] = LEAST_OF_MAIN_SHARE * share if share == max(shares) else 0

        if isinstance(meaning, Region):
            term["is_region"] = True
            by_subject = share is None and not meaning.exact
            term["place"] = palette.SUBJECT if by_subject else palette.AREA
            term["exactness"] = part * (HEX_EXACTNESS if meaning.exact else NAME_EXACTNESS)
            _shape(term, meaning, [each.meaning for each in colours])
        elif meaning in colour_shares.MOODS:
            term["place"] = colour_shares.MOOD + colour_shares.MOODS.index(meaning)
            term["wanted"], term["least"] = 1, LEAST_OF_MOOD
        elif share is not None:
            term["place"] = colour_shares.AREA + NAMES.index(meaning)
            term["wanted"] += _also_named(meaning, colours)
        elif meaning in TONES:
            term["place"], term["least"] = colour_shares.AREA + NAMES.index(meaning), LEAST_OF_MOOD
        else:
            term["place"] = colour_shares.SUBJECT + NAMES.index(meaning)
    return terms


def _also_named(name: str, colours: Sequence[Colour]) -> float:
    """The area asked of regions that go by this name too: "30% navy 20% blue" is half blue."""
    return sum(
        colour.share * float(name_shares(rgb_of(colour.meaning.centre))[0, NAMES.index(name)])
        for colour in colours
        if colour.share and isinstance(colour.meaning, Region)
    )


def _shape(term: Any, region: Region, meanings: Sequence[str | Region]) -> None:
    """Describe a region, and the planes halfway between it and the query's other regions."""
    centre = np.array(region.centre)
    term["centre"] = centre / LAB_STEP + LAB_ZERO
    axes = region.axes * LAB_STEP
    term["l"] = axes[0, 0]
    (term["ca"], term["cb"]), (term["ha"], term["hb"]) = axes[1:, 1:]
    others = [each.centre for each in meanings if isinstance(each, Region)]
    for k, apart in enumerate(other - centre for other in others if other != region.centre):
        term["rivals"][:, k] = 2 * apart * LAB_STEP / (apart @ apart)
