"""A phone's HEIC holds a thumbnail that is as large as a preview, and far less work."""

from typing import BinaryIO

from huemap_core.imaging import formats
from huemap_core.imaging.errors import UnreadableError, blaming_content
from huemap_core.imaging.heif_items import lacks_item_data, thumbnails_turn_alike
from huemap_core.imaging.metadata import read_metadata
from huemap_core.imaging.picture import Fit, Picture


def trusted_thumbnail(file: BinaryIO, fit: Fit) -> Picture | None:
    """Return the thumbnail of a whole HEIC that no editor has saved, if it is large enough."""
    try:
        with blaming_content():
            if formats.format_of(file) != "heif" or lacks_item_data(file):
                return None
            provenance = read_metadata(file).provenance
            if not provenance.shot or provenance.is_edited or not thumbnails_turn_alike(file):
                return None
            # This also checks that the two agree in shape.
            picture = formats.thumbnail(file)
    except UnreadableError:
        return None
    return picture if picture and max(picture.image.size) >= max(fit(picture.size)) else None
