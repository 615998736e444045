"""Keywords and people's names, as photo managers write them."""

import re
from collections.abc import Iterable

from huemap_core.imaging.metadata.fields import Fields

Keyword = tuple[str, ...]
"""A path in a hierarchy, such as ("Places", "Italy", "Rome")."""

_LISTS = {  # each with the mark between its levels
    "Xmp.lr.hierarchicalSubject": "|",
    "Xmp.digiKam.TagsList": "/",
    "Xmp.mediapro.CatalogSets": "|",
    "Xmp.MicrosoftPhoto.LastKeywordXMP": "/",
    "Xmp.acdsee.keywords": "|",
    "Xmp.dc.subject": "|",
}
_TREE_NODE = re.compile(r"Xmp\.mwg-kw\.Keywords/(Hierarchy.*)/Keyword")
_BOOKKEEPING = ("darktable", "_Digikam_Internal_Tags_")  # hierarchies that no user made
_IPTC_KEYWORD_BYTES = 64
_NAMED_REGION = re.compile(
    r"(Xmp\.(?:mwg-rs|acdsee-rs)\.Regions/.*)/Name|(Xmp\.MP\.RegionInfo/.*)/PersonDisplayName"
)
_REGIONS_OF_THINGS = ("Focus", "BarCode")


def keywords_in(fields: Fields) -> tuple[Keyword, ...]:
    """Merge the keywords of all the fields that programs keep them in."""
    keywords: list[Keyword] = []
    spelt = set()
    for key, mark in _LISTS.items():
        for text in fields.texts(key):
            # digiKam's list cannot tell "AC/DC" from a hierarchy; Lightroom's, read first, can.
            if text not in spelt:
                keywords.append(tuple(text.split(mark)))
                spelt.add("/".join(keywords[-1]))
    keywords += _leaves_of_tree(fields)
    # IPTC is the poorer copy: it cuts a keyword short, and may have lost its accents.
    levels = {level for path in keywords for level in path}
    known = {level.encode()[:_IPTC_KEYWORD_BYTES].decode(errors="ignore") for level in levels}
    known |= {level.encode("latin-1", "replace").decode("latin-1") for level in levels}
    flat = fields.texts("Iptc.Application2.Keywords")
    flat += fields.first("Exif.Image.XPKeywords").split(";")
    known |= spelt
    # Some programs write the whole list into one value, with commas.
    new = [word for word in flat if word not in known and not known >= {*re.split(", ?", word)}]
    return tidy_keywords(keywords + [(word,) for word in new])


def people_in(fields: Fields) -> tuple[str, ...]:
    """Return the names of the people shown, and of the marked faces and pets."""
    names = fields.texts("Xmp.iptcExt.PersonInImage")
    for region, name in fields.matching(_NAMED_REGION):
        if fields.first(f"{region[1] or region[2]}/Type") not in _REGIONS_OF_THINGS:
            names.append(name)
    return tuple(dict.fromkeys(names))


def tidy_keywords(keywords: Iterable[Keyword]) -> tuple[Keyword, ...]:
    """Keep each keyword once, less programs' own and those that repeat part of a hierarchy."""
    stripped = (tuple(filter(None, map(str.strip, path))) for path in keywords)
    paths = dict.fromkeys(filter(None, stripped))
    repeats = {(level,) for path in paths if len(path) > 1 for level in path}
    return tuple(
        path
        for path in paths
        if path not in repeats and not (len(path) > 1 and path[0] in _BOOKKEEPING)
    )


def _leaves_of_tree(fields: Fields) -> list[Keyword]:
    """Return the paths through the Metadata Working Group's tree of keywords."""
    names = {tuple(node[1].split("/")): name for node, name in fields.matching(_TREE_NODE)}
    parents = {place[:-1] for place in names}
    return [
        tuple(names.get(place[:depth], "") for depth in range(1, len(place) + 1))
        for place in names
        if place not in parents
    ]
