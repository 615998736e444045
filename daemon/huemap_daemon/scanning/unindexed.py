"""Counting, by suffix, the files that Huemap does not index."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from huemap_daemon.scanning.names import is_sidecar
from huemap_daemon.storage import paths

# These are not read, but they only describe a photo or a video: the edits of Apple Photos,
# RawTherapee, ART, DxO, ON1 and Capture One, and a camera's thumbnail and small copy of a film.
_OTHER_SIDECARS = (b".aae", b".pp3", b".arp", b".dop", b".on1", b".cos", b".thm", b".lrv")
_SUFFIX = re.compile(rb"\.([0-9a-z]{1,12})\Z")


def by_suffix(names: Iterable[bytes]) -> Counter[str]:
    """Sidecars are left out. Files with no ordinary suffix count under the empty text."""
    lower = (name.lower() for name in names if not is_sidecar(name))
    suffixes = (_SUFFIX.search(name) for name in lower if not name.endswith(_OTHER_SIDECARS))
    return Counter(suffix[1].decode() if suffix else "" for suffix in suffixes)


class UnindexedFiles:
    """These are one root's counts. They need no storing, since each start lists every folder."""

    def __init__(self) -> None:
        self._by_folder: dict[bytes, Counter[str]] = {}
        # It is replaced and never changed, so any thread may read it.
        self.total = Counter[str]()

    def update(self, trees: Collection[bytes], listed: Mapping[bytes, Counter[str]]) -> None:
        """Take in a comparison's counts. A folder in `trees` that was not listed is gone."""
        total, known = self.total.copy(), self._by_folder
        inside = [folder for folder in known if paths.is_inside(folder, trees)] if trees else []
        for folder in {*inside, *listed} & known.keys():
            total.subtract(known.pop(folder))
        for folder, counts in listed.items():
            if counts:
                known[folder] = counts
                total.update(counts)
        self.total = +total
