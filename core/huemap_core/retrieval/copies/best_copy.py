"""Which of several copies is the best: the one that the others came from."""

from typing import NamedTuple

from huemap_core.imaging.metadata import Provenance
from huemap_core.retrieval.copies.encoding import LOSSLESS, EncodingInfo
from huemap_core.retrieval.copies.relation import WHOLE, Change, Relation, Size

# A thumbnail of the whole does not outrank a large crop.
LEAST_DETAIL = 0.5
_FLAWS = {Change.FRAMED: "no frame", Change.GREY: "in colour", Change.BLURRED: "sharper"}


class CopyFile(NamedTuple):
    """This is a file, with what grouping needs to know. Give one of several links to it."""

    path: bytes
    picture: bytes
    """The hash of its preview."""
    content: bytes
    """The same for identical files."""
    size: Size
    encoding: EncodingInfo
    provenance: Provenance = Provenance()
    is_flat: bool = False
    """Its DCT signature is all zeros, so an equal preview does not make a copy."""
    place: tuple[int, ...] = ()
    """It settles a tie: the smaller is the file that a person would keep."""
    id: int = 0
    """The caller knows the file by this."""

    @property
    def is_cameras_own(self) -> bool:
        is_raw = self.encoding.format == "raw"
        return is_raw or (self.encoding.from_camera and not self.provenance.is_edited)


def advantage(first: CopyFile, second: CopyFile, relation: Relation) -> str | None:
    """Return what shows that the second picture was made from the first, if anything does."""
    if relation.descent > 0:
        return f"the other was {'enlarged' if relation.is_resized else 'saved again'} from it"
    if relation.scale > 1 / LEAST_DETAIL:
        return None
    kept, filled = relation.shares
    if kept < WHOLE and kept < filled and Change.UNFRAMED not in relation.changes:
        return "uncropped"
    # An editor can sharpen or tint a photo too.
    if second.is_cameras_own and not first.is_cameras_own:
        return None
    return next((_FLAWS[change] for change in relation.changes if change in _FLAWS), None)


def _qualities(photo: CopyFile) -> dict[str, int]:
    """Weightiest first, each under the reason that it gives."""
    return {
        "the camera's own file": photo.is_cameras_own,
        "most pixels": photo.size[0] * photo.size[1],
        "the RAW file": photo.encoding.format == "raw",
        "the HEIC, and not its export": photo.encoding.format == "heif",
        "has the camera's notes": photo.provenance.has_maker_note,
        "names its camera": bool(photo.provenance.shot),
        "not saved by an editor": not (photo.provenance.is_edited and photo.provenance.shot),
        "lossless": photo.encoding.quality == LOSSLESS,
        "least compressed": photo.encoding.quality,
    }


def rank(photo: CopyFile) -> tuple[list[int], tuple[int, ...], bytes]:
    """Smallest for the best."""
    return [-quality for quality in _qualities(photo).values()], photo.place, photo.path


def reason(best: CopyFile, second: CopyFile, relation: Relation) -> str:
    """Why one comes before the other."""
    if best.content == second.content:
        return "identical files"
    theirs = _qualities(second)
    lead = next((why for why, quality in _qualities(best).items() if quality > theirs[why]), None)
    if best.is_cameras_own and not second.is_cameras_own and lead:
        return lead
    return advantage(best, second, relation) or lead or "as good as the next"
