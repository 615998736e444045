"""What is written about a photo, in the file and in its sidecars: words, rating, camera and date.
exiv2 parses EXIF, XMP and IPTC. It is C++ that reads untrusted files, so call this in a worker."""

from huemap_core.imaging.metadata.fields import MAX_SIDECAR_MEGABYTES
from huemap_core.imaging.metadata.keywords import Keyword
from huemap_core.imaging.metadata.merging import DateSource, MergedMetadata, merge_metadata
from huemap_core.imaging.metadata.provenance import Provenance, Shot
from huemap_core.imaging.metadata.sources import Metadata, read_metadata, read_takeout, read_xmp

__all__ = [
    "MAX_SIDECAR_MEGABYTES",
    "DateSource",
    "Keyword",
    "MergedMetadata",
    "Metadata",
    "Provenance",
    "Shot",
    "merge_metadata",
    "read_metadata",
    "read_takeout",
    "read_xmp",
]
