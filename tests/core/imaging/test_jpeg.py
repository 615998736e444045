"""Flawed JPEGs that viewers show whole are read; those that lack pixels are not."""

import contextlib

import pytest

from core.imaging.picture_files import (
    exif,
    read,
    saved,
    textured,
    with_segment,
)
from huemap_core.imaging import (
    UnreadableError,
)
from huemap_core.imaging.profiles import adobe_rgb_profile

CODINGS = [{}, {"progressive": True}, {"restart_marker_blocks": 4}, {"optimize": True}]
WHOLE = saved(textured())


@pytest.mark.parametrize("options", CODINGS)
@pytest.mark.parametrize(
    "ending", [b"", b"\xff", b"\xff\xd9\0\0\0\x18ftypmp42" + bytes(9000)], ids=len
)
def test_the_end_marker_may_be_missing_or_followed_by_a_video(options, ending):
    whole = saved(textured(), **options)
    assert read(whole[:-2] + ending) == read(whole)


@pytest.mark.parametrize("options", CODINGS)
def test_a_cut_at_any_place_is_noticed(options):
    whole = saved(textured(96, 64), **options)
    # Between two scans of a progressive file the picture is whole, if coarse.
    cuts = [
        n
        for n in range(3, len(whole) - 20, 7)
        if not {b"\xff\xc4", b"\xff\xda"} & {whole[k : k + 2] for k in range(n - 2, n + 3)}
    ]
    accepted = []
    for cut in cuts:
        with contextlib.suppress(UnreadableError):
            accepted.append((cut, read(whole[:cut]).width))
    assert accepted == []


def test_a_download_that_left_zeros_ends_early():
    whole = saved(textured(640, 480))
    with pytest.raises(UnreadableError, match="ends early"):
        read(whole[: len(whole) // 2] + bytes(len(whole)))


@pytest.mark.parametrize(
    ("marker", "body"),
    [
        (0xE1, b"Exif\0\0II*\0\xff\xff\xff\xff"),
        (0xE1, exif({274: (0,), 34665: {36867: "0000:00:00 00:00:00"}})),
        (0xE1, b"http://ns.adobe.com/xap/1.0/\0<x:xmpmeta"),
        (0xE2, b"ICC_PROFILE\0\1\1" + adobe_rgb_profile()[:100]),
        (0xE2, b"MPF\0nonsense"),
        (0xED, b"Photoshop 3.0\08BIM\4\4"),
        (0xFE, b"a comment"),
    ],
    ids=range(7),
)
def test_odd_metadata_changes_nothing(marker, body):
    assert read(with_segment(WHOLE, marker, body)) == read(WHOLE)


def test_stray_bytes_between_segments_are_passed_over():
    at = WHOLE.index(b"\xff\xdb")
    assert read(WHOLE[:at] + bytes(700) + b"\xff\xff" + WHOLE[at:]) == read(WHOLE)
