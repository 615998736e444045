"""Videos: each container and codec, the choice of the frame, and files that are not right."""

import errno
import io
import random
import time
from contextlib import suppress
from datetime import datetime
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageEnhance

from clips import RATE, film, pan, repeated, song
from harness import BLUE, ORANGE, RED, TEAL, scene, xmp
from huemap_core.imaging import UnreadableError, open_preview, read_pixels, render
from huemap_core.imaging.footage import footage_of
from huemap_core.imaging.formats import format_of
from huemap_core.imaging.metadata import read_metadata

KINDS = [
    ("mp4", "libx264", "mp4"),
    ("mp4", "libsvtav1", "mp4"),
    ("mov", "libx265", "mov"),
    ("mov", "mjpeg", "mov"),
    ("m4v", "libx264", "mp4"),
    ("3gp", "mpeg4", "3gp"),
    ("mkv", "libx265", "mkv"),
    ("webm", "libvpx-vp9", "webm"),
    ("avi", "mpeg4", "avi"),
    ("avi", "mjpeg", "avi"),
    ("avi", "libx264", "avi"),
    ("mts", "libx264", "mts"),
]
SIZE = 160, 120
BLACK = Image.new("RGB", SIZE)


class Counting(io.FileIO):
    used = 0
    fails_after = float("inf")

    def read(self, size=-1):
        if self.used > self.fails_after:
            raise OSError(errno.EIO, "Input/output error")
        self.used += len(data := super().read(size))
        return data


def read(path):
    with open(path, "rb") as file:
        return read_pixels(file)


def distance(path, picture):
    shown = open_preview(read(path).preview)
    return np.abs(shown - np.asarray(picture.resize(shown.shape[1::-1]), float)).mean()


def colour(path):
    return open_preview(read(path).preview).mean(axis=(0, 1))


@pytest.mark.parametrize(("suffix", "codec", "kind"), KINDS)
def test_the_picture_is_the_typical_frame_and_a_cut_off_file_is_refused(
    tmp_path, suffix, codec, kind
):
    main, title, end = (scene(seed, size=SIZE) for seed in (1, 2, 3))
    frames = [BLACK] * 10 + [title] * 10 + [main] * 50 + [end] * 10
    path = film(frames, tmp_path / f"a.{suffix}", codec, sound=suffix in ("mp4", "mov", "mts"))
    decoded, data = read(path), Path(path).read_bytes()
    assert (decoded.width, decoded.height) == SIZE and format_of(io.BytesIO(data)) == kind
    assert footage_of(decoded.preview).duration == pytest.approx(8, abs=0.15)
    assert distance(path, main) < 8
    assert Image.open(io.BytesIO(render(io.BytesIO(data), None))).size == SIZE
    for share in (0.31, 0.9):
        with pytest.raises(UnreadableError, match="the file ends early"):
            read_pixels(io.BytesIO(data[: int(len(data) * share) | 1]))
    dice = random.Random(1)
    for _ in range(8):
        damaged = bytearray(data)
        for _ in range(40):
            damaged[dice.randrange(len(data))] = dice.randrange(256)
        with suppress(UnreadableError):
            read_pixels(io.BytesIO(damaged))
        read_metadata(io.BytesIO(damaged))


def test_a_clip_whose_only_key_frame_is_black_shows_what_follows_its_fade(tmp_path):
    main = scene(1, size=(1920, 1080))
    fade = [ImageEnhance.Brightness(main).enhance(max(0, step) / 10) for step in range(-10, 10)]
    assert distance(film(fade + [main] * 25, tmp_path / "a.mp4", key_every=999), main) < 12


def test_a_scene_in_the_middle_loses_to_one_that_fills_the_rest(tmp_path):
    main, other = scene(1, size=SIZE), scene(2, size=SIZE)
    assert distance(film([main] * 38 + [other] * 10 + [main] * 32, tmp_path / "a.mp4"), main) < 8


def test_a_plain_clip_keeps_its_colour(tmp_path):
    frames = [BLACK] * 25 + [Image.new("RGB", SIZE, TEAL)] * 15
    assert colour(film(frames, tmp_path / "a.mp4")) == pytest.approx(TEAL, abs=5)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("is_mirrored", [False, True])
def test_a_video_is_turned_as_players_turn_it(tmp_path, degrees, is_mirrored):
    stored = scene(1, size=SIZE)
    shown = stored.rotate(degrees, expand=True)
    shown = shown.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if is_mirrored else shown
    path = film([stored] * 2, tmp_path / "a.mov", turn=(degrees, is_mirrored))
    assert (read(path).width, read(path).height) == shown.size and distance(path, shown) < 8


def test_wide_pixels_are_made_square(tmp_path):
    wide = {"sample_aspect_ratio": Fraction(3, 2), "options": {"flags": "+ildct+ilme"}}
    decoded = read(film([scene(1, size=SIZE)] * 30, tmp_path / "a.mts", **wide))
    assert (decoded.width, decoded.height) == (240, 120)


@pytest.mark.parametrize(
    ("size", "matrix", "marks"),
    [(SIZE, "itu601", {}), (SIZE, "itu709", {"colorspace": 1}), ((1280, 720), "itu709", {})],
)
def test_colours_follow_the_stated_or_the_usual_matrix(tmp_path, size, matrix, marks):
    options = {"x264-params": "colormatrix=" + ("bt709" if marks else "undef")}
    frames = [Image.new("RGB", size, RED)]
    path = film(frames, tmp_path / "a.mp4", matrix=matrix, options=options, **marks)
    assert colour(path) == pytest.approx(RED, abs=4)


@pytest.mark.parametrize("transfer", [16, 18], ids=["PQ", "HLG"])
def test_a_phones_hdr_becomes_srgb(tmp_path, transfer):
    wanted = (190, 110, 40)
    # The equations of BT.2087 and BT.2100, with white where BT.2408 puts it.
    to_bt2020 = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
    light = to_bt2020 @ ((np.array(wanted) / 255 + 0.055) / 1.055) ** 2.4
    if transfer == 16:
        y = (light * 0.0203) ** (2610 / 16384)
        signal = ((0.8359375 + 18.8515625 * y) / (1 + 18.6875 * y)) ** 78.84375
    else:
        e = 12 * 0.265 * light
        signal = np.where(e <= 1, e**0.5 / 2, 0.17883277 * np.log(abs(e - 0.28466892)) + 0.55991073)
    frame = Image.new("RGB", SIZE, tuple(np.rint(signal * 255).astype(int).tolist()))
    marks = {"pix_fmt": "yuv420p10le", "colorspace": 9, "color_primaries": 9, "color_trc": transfer}
    path = film([frame] * 2, tmp_path / "a.mov", "libx265", matrix="bt2020", **marks)
    assert colour(path) == pytest.approx(wanted, abs=9)


def test_a_recording_that_states_no_length_is_measured(tmp_path):
    frames = pan(scene(1), 5 * RATE, SIZE)
    path = film(frames, tmp_path / "a.webm", "libvpx-vp9", muxing={"live": "1"})
    assert footage_of(read(path).preview).duration == pytest.approx(5, abs=0.15)


@pytest.mark.parametrize(
    ("name", "muxing"),
    [
        ("a.mp4", None),
        ("a.mp4", {"movflags": "frag_keyframe+empty_moov"}),
        ("a.mkv", None),
        ("a.mkv", {"live": "1"}),
        ("a.mts", None),
    ],
)
def test_little_of_a_large_file_is_read(tmp_path, name, muxing):
    clip = film(pan(scene(1), RATE, SIZE), tmp_path / "clip.mp4")
    repeated(clip, tmp_path / name, 80, 100_000, muxing)
    with Counting(tmp_path / name) as file:
        decoded = read_pixels(file)
        read_metadata(file)
    (tmp_path / name).unlink()
    assert file.used < 20e6
    assert footage_of(decoded.preview).duration == pytest.approx(80, rel=0.05)


@pytest.fixture
def in_tokyo(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "JST-9")
        time.tzset()
        yield
    time.tzset()


UTC_DATE = {"creation_time": "2019-07-06T20:30:00Z"}
APPLE_DATE = {**UTC_DATE, "com.apple.quicktime.creationdate": "2019-07-06T22:30:00+0200"}


@pytest.mark.parametrize(
    ("name", "tags", "date"),
    [
        ("a.mp4", UTC_DATE, datetime(2019, 7, 7, 5, 30)),
        ("a.mkv", UTC_DATE, datetime(2019, 7, 7, 5, 30)),
        ("a.mov", APPLE_DATE, datetime(2019, 7, 6, 22, 30)),
        ("a.avi", {"date": "2004-05-06 07:08:09"}, datetime(2004, 5, 6, 7, 8, 9)),
        ("a.mp4", {"creation_time": "1970-01-01T00:00:00Z"}, None),
        ("a.mts", {}, None),
    ],
)
def test_the_date_is_the_containers(tmp_path, in_tokyo, name, tags, date):
    muxing = {"movflags": "use_metadata_tags"} if name == "a.mov" else None
    with open(film([BLACK] * 3, tmp_path / name, tags=tags, muxing=muxing), "rb") as file:
        assert read_metadata(file).taken == date


def test_a_camcorders_date_is_in_its_first_frame(tmp_path):
    data = bytearray(Path(film([BLACK] * 3, tmp_path / "a.mts")).read_bytes())
    # The record takes the place of the encoder's own note.
    record, at = b"MDPM\x02\x18\x02\x20\x11\x08\x19\x27\x14\x05\x59", data.index(b"x264 - core")
    data[at : at + len(record)] = record
    assert read_metadata(io.BytesIO(data)).taken == datetime(2011, 8, 27, 14, 5, 59)


def test_the_camera_the_title_and_embedded_keywords_are_read(tmp_path):
    tags = {"com.apple.quicktime.model": "iPhone 12", "title": "Regatta"}
    path = film([BLACK], tmp_path / "a.mp4", tags=tags, muxing={"movflags": "use_metadata_tags"})
    box = b"uuid" + bytes.fromhex("be7acfcb97a942e89c71999491e3afac") + xmp("Boats")
    data = Path(path).read_bytes()
    # Editors put the box before the end, and FFmpeg reads no further than it must.
    found = read_metadata(io.BytesIO(data + (len(box) + 4).to_bytes(4) + box))
    assert (found.model, found.title, len(found.keywords)) == ("iPhone 12", "Regatta", 1)


def test_sound_alone_and_encryption_are_named(tmp_path):
    song(tmp_path / "song.mp4")
    with pytest.raises(UnreadableError, match="it has sound, but no picture"):
        read(tmp_path / "song.mp4")
    keys = {"encryption_key": "12" * 16, "encryption_kid": "34" * 16}
    muxing = {"encryption_scheme": "cenc-aes-ctr", **keys}
    with pytest.raises(UnreadableError, match="the video is encrypted"):
        read(film([scene(1, ORANGE)] * 3, tmp_path / "a.mp4", muxing=muxing))


@pytest.mark.parametrize("start", [b"", b"\0\0\0\x10ftypisom\0\0\0\0\0\0\0\x08moov\n"])
def test_a_playlist_opens_nothing(tmp_path, listener, start):
    other = film([scene(1, BLUE)] * 3, tmp_path / "other.mts")
    for target in (other, f"{listener}/other.ts"):
        playlists = (
            f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{target}\n#EXT-X-ENDLIST\n",
            f"ffconcat version 1.0\nfile {target.removeprefix(f'{tmp_path}/')}\n",
            f'<MPD profiles="dash:profile"><Period><BaseURL>{target}</BaseURL></Period></MPD>',
        )
        for playlist in playlists:
            (tmp_path / "list.mp4").write_bytes(start + playlist.encode())
            with pytest.raises(UnreadableError):
                read(tmp_path / "list.mp4")


@pytest.mark.parametrize("share", [0.2, 0.8])
def test_a_failing_disk_is_not_a_bad_video(tmp_path, share):
    path = film(pan(scene(1), 80), tmp_path / "a.mp4")
    with Counting(path) as whole, Counting(path) as failing:
        read_pixels(whole)
        failing.fails_after = share * whole.used
        with pytest.raises(OSError, match="Input/output"):
            read_pixels(failing)
