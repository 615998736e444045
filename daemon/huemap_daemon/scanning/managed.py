"""Folders that another program manages. Deleting a file from one damages that program's library."""

import os
import re

from huemap_daemon.storage import paths

# The libraries of Apple Photos, iPhoto, Aperture, Capture One and Lightroom.
_BUNDLE = (
    rb"(?:\.(?:(?:migrated)?(?:photos?|ap)library|cocatalog|lrlibrary)"
    rb"|/iphoto library[^/]*)/"
)
_IN_BUNDLE = re.compile(_BUNDLE, re.IGNORECASE)
_BUNDLE_TOP = re.compile(_BUNDLE + rb"\Z", re.IGNORECASE)
# Lightroom keeps its originals one level further down, in a folder named after the account.
_ORIGINALS = re.compile(rb"originals|masters|[0-9a-f]{32}", re.IGNORECASE)
# A camcorder's card lists its clips in other folders, as do the libraries of iMovie and Final Cut.
_VIDEO_LIBRARY = re.compile(rb"/bdmv/|\.(?:imovielibrary|fcpbundle)/", re.IGNORECASE)
_CAPTURE_ONE_DATABASES = (b".cosessiondb", b".cocatalogdb")


def is_in_bundle(path: bytes) -> bool:
    return _IN_BUNDLE.search(path) is not None


def holds_only_derivatives(folder: bytes, name: bytes) -> bool:
    """Return whether an entry is a part of such a library other than its originals."""
    return _BUNDLE_TOP.search(folder) is not None and not _ORIGINALS.fullmatch(name)


def is_managed(folder: bytes) -> bool:
    """Look at the folder and those above it, since a root may lie inside another's library."""
    if is_in_bundle(folder) or _VIDEO_LIBRARY.search(folder):
        return True
    # Capture One keeps the adjustments of a folder's photos in this subfolder.
    if os.path.isdir(folder + b"CaptureOne"):
        return True
    while folder:
        if _is_annex(folder) or _is_capture_one_session(folder):
            return True
        folder = paths.parent(folder)
    return False


def _is_annex(folder: bytes) -> bool:
    return os.path.isdir(folder + b".git/annex")


def _is_capture_one_session(folder: bytes) -> bool:
    return os.access(folder, os.R_OK) and any(
        name.lower().endswith(_CAPTURE_ONE_DATABASES) for name in os.listdir(folder)
    )
