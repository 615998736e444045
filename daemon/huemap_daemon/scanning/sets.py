"""What belongs to a photo. Its *set* is the photo and all that hangs on its name in its folder."""

import re
from collections import defaultdict
from collections.abc import Iterable

from huemap_daemon.scanning.names import is_picture, is_vector, is_video
from huemap_daemon.storage.catalog.pairs import stem_of

# darktable keeps further versions of a.jpg in a_01.jpg.xmp, a_02.jpg.xmp and so on.
_DARKTABLE_VERSION = re.compile(rb"(.+)_\d{2,}(\.[^.]+)", re.DOTALL)
# An iPhone keeps the first adjustments of IMG_1234 in IMG_O1234.AAE.
_APPLE_ADJUSTMENTS = re.compile(rb"(?<=\Aimg_)o(?=\d+\.aae\Z)")
# Google Takeout describes a(1).jpg in a.jpg(1).json or a.jpg.supplemental-metadata(1).json.
_TAKEOUT_COUNTER = re.compile(rb"(.*?)(\(\d+\))?", re.DOTALL)
_TAKEOUT_INFIX = b".supplemental-metadata"
# Takeout cuts a JSON file's name off at this length, before it adds the counter and the suffix.
_TAKEOUT_LENGTH = 46
# a-edited.jpg shares the JSON file of a.jpg. The word is in the language of the account.
_TAKEOUT_EDIT = re.compile(rb"(.+)-[^\d().-]+((?:\(\d+\))?\.[^.]+)", re.DOTALL)
_SEPARATOR = re.compile(rb"[^0-9a-z\x80-\xff]|\Z")


class PhotoSets:
    """This sorts one folder's names into sets. Letter case matters only to settle a tie."""

    def __init__(self, names: Iterable[bytes]) -> None:
        self._by_name: dict[bytes, list[bytes]] = defaultdict(list)
        self._by_stem: dict[bytes, list[bytes]] = defaultdict(list)
        self._sets: dict[bytes, list[bytes]] = {}
        self._sidecars: dict[bytes, list[bytes]] = defaultdict(list)
        self._by_takeout_name: dict[bytes, list[bytes]] | None = None
        photos, others = list[bytes](), list[bytes]()
        for name in names:
            (photos if is_picture(name) and not name.startswith(b".") else others).append(name)
            self._sets[name] = [name]
        # A video or a drawing is a photo, but like any file it can hang on another's name too.
        hanging = {name: None for name in photos if is_video(name) or is_vector(name)}
        self._index([name for name in photos if name not in hanging])
        for name in hanging:
            self._join(name, self._named_in(name))
        if hanging:
            self._index(list(hanging))
        # The longer name is the more particular one: a.jpg.xmp goes before a.xmp.
        for name in sorted(others, key=lambda name: (-len(name), name)):
            described = self._described_by(name)
            for photo in described:
                self._sidecars[photo].append(name)
            self._join(name, described or self._named_in(name))
        if self._sidecars:
            self._share_takeout_sidecars(photos)

    def __contains__(self, name: bytes) -> bool:
        return name in self._sets

    def set_of(self, name: bytes) -> list[bytes]:
        """Return the names in a file's set, its own among them."""
        return self._sets[name]

    def sidecars_of(self, photo: bytes) -> list[bytes]:
        """Return the XMP and JSON files that describe a photo, the most particular first."""
        return self._sidecars.get(photo, [])

    def _index(self, photos: list[bytes]) -> None:
        for photo in photos:
            name = photo.lower()
            self._by_name[name].append(photo)
            for stem in {name.rpartition(b".")[0], stem_of(photo)}:
                self._by_stem[stem].append(photo)
        for stem, namesakes in self._by_stem.items():
            # An editor's a.jpg.psd has the whole name of a.jpg as its stem.
            if len(namesakes) > 1 or stem in self._by_name:
                self._join(namesakes[0], namesakes + self._by_name.get(stem, []))

    def _described_by(self, sidecar: bytes) -> list[bytes]:
        base, _, suffix = sidecar.lower().rpartition(b".")
        if suffix not in (b"xmp", b"json"):
            return []
        found = self._by_name.get(base)
        if not found and suffix == b"json":
            found = self._takeout_names().get(base)
        if not found and suffix == b"xmp" and (version := _DARKTABLE_VERSION.fullmatch(base)):
            found = self._by_name.get(version[1] + version[2])
        if not found:
            found = [p for p in self._by_stem.get(base, []) if p.rfind(b".") == len(base)]
        exact = [photo for photo in found if sidecar.startswith(photo.rpartition(b".")[0])]
        return exact or found

    def _named_in(self, name: bytes) -> list[bytes]:
        """Return the photos whose name or stem begins this one, by the longest such beginning."""
        # macOS keeps the attributes of a.jpg in ._a.jpg, and other programs hide a file by a dot.
        bare = _APPLE_ADJUSTMENTS.sub(b"", name.lower().removeprefix(b"._").removeprefix(b"."))
        for separator in reversed(list(_SEPARATOR.finditer(bare))):
            start = bare[: separator.start()]
            if start in self._by_name:
                return self._by_name[start]
            if separator[0] in (b".", b"") and start in self._by_stem:
                return self._by_stem[start]
        return []

    def _takeout_names(self) -> dict[bytes, list[bytes]]:
        """Return the photos by each name that Takeout may give their JSON, without its suffix."""
        if self._by_takeout_name is None:
            self._by_takeout_name = defaultdict(list)
            for name, photos in self._by_name.items():
                for base in _takeout_bases(name):
                    self._by_takeout_name[base] += photos
        return self._by_takeout_name

    def _share_takeout_sidecars(self, photos: list[bytes]) -> None:
        for photo in photos:
            if photo not in self._sidecars and (edit := _TAKEOUT_EDIT.fullmatch(photo.lower())):
                for original in self._by_name.get(edit[1] + edit[2], [])[:1]:
                    shared = [s for s in self.sidecars_of(original) if s.lower().endswith(b".json")]
                    self._sidecars[photo] = shared
                    self._join(photo, shared)

    def _join(self, name: bytes, others: Iterable[bytes]) -> None:
        for other in others:
            small, large = sorted((self._sets[name], self._sets[other]), key=len)
            if small is not large:
                large += small
                self._sets.update(dict.fromkeys(small, large))


def _takeout_bases(photo: bytes) -> set[bytes]:
    stem, dot, suffix = photo.rpartition(b".")
    parts = _TAKEOUT_COUNTER.fullmatch(stem)
    assert parts
    # A counter may be Takeout's own, or part of the name that the photo was uploaded under.
    readings = [(parts[1] + dot + suffix, parts[2] or b"")]
    if len(stem) <= _TAKEOUT_LENGTH:
        readings.append((photo, b""))
    return {
        cut + counter
        for name, counter in readings
        for whole in (name, name + _TAKEOUT_INFIX)
        for cut in (whole, whole[:_TAKEOUT_LENGTH], _first_characters(whole, _TAKEOUT_LENGTH))
    }


def _first_characters(name: bytes, count: int) -> bytes:
    return name.decode(errors="surrogateescape")[:count].encode(errors="surrogateescape")
