"""Titles and captions. A file can hold several of each, in other fields or other languages."""

import re

from huemap_core.imaging.metadata.fields import Fields

MAX_CHARACTERS = 4000  # twice what IPTC allows a caption

_MOST_TEXTS = 32
_TITLES = (
    "Xmp.dc.title",
    "Iptc.Application2.ObjectName",
    "Exif.Image.XPTitle",
    "Xmp.acdsee.caption",
    "Png.Title",
    "Xmp.photoshop.Headline",
    "Iptc.Application2.Headline",
)
_CAPTIONS = (  # first as the Metadata Working Group ranks them
    "Exif.Image.ImageDescription",
    "Xmp.dc.description",
    "Iptc.Application2.Caption",
    "Xmp.tiff.ImageDescription",
    "Exif.Image.XPComment",
    "Exif.Image.XPSubject",
    "Xmp.acdsee.notes",
    "Png.Description",
)
# Some programs keep the user's caption here, but camera apps keep their settings, as code.
_COMMENTS = ("Xmp.exif.UserComment", "Exif.Photo.UserComment")
_CODE = re.compile(r"[=;{}<>_\\|\ufffd]|:\s*-?\d+\b(?<!:\d\d)|^\S*\d\S*$")
# What cameras write in place of a caption, besides their own names.
_PLACEHOLDER_WORDS = frozenset(
    [
        "camera",
        "default",
        "digital",
        "dsc",
        "exif",
        "image",
        "jpeg",
        "picture",
        "pictures",
        "still",
        "untitled",
    ]
)
_PLACE_ON_CARD = re.compile(r"DCIM[\\/\d]")


def title_in(fields: Fields, camera: str) -> str:
    return _joined(fields.texts(*_TITLES), camera)


def caption_in(fields: Fields, camera: str) -> str:
    comments = [text for text in fields.texts(*_COMMENTS) if not _CODE.search(text)]
    return _joined(fields.texts(*_CAPTIONS), camera) or _joined(comments, camera)


def _joined(texts: list[str], camera: str) -> str:
    """Put each text that a person wrote on a line, the most trusted first, without repeats."""
    own = [text[:MAX_CHARACTERS] for text in texts[:_MOST_TEXTS]]
    own = [text for text in dict.fromkeys(own) if not _is_placeholder(text, camera)]
    kept = [text for text in own if not any(_is_poor_copy(text, other) for other in own)]
    return "\n".join(kept)[:MAX_CHARACTERS]


def _is_placeholder(text: str, camera: str) -> bool:
    words = set(_words(text))
    # On a picture from an iPhone, "Apple" is still a caption.
    is_formula = text.isupper() or len(words) > 1 or bool(words & _PLACEHOLDER_WORDS)
    is_cameras = is_formula and words <= _PLACEHOLDER_WORDS.union(_words(camera))
    return is_cameras or bool(_PLACE_ON_CARD.match(text))


def _is_poor_copy(text: str, other: str) -> bool:
    """Tell whether an older field only repeats a newer one, cut short or with "?" for accents."""
    fits = all(a in (b, "?") for a, b in zip(text, other, strict=False))
    return fits and len(text) <= len(other) and text != other


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())
