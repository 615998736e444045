"""What a video costs to read, and whether a frame of a clip finds that clip.

python benchmarks/videos.py DATA [cost] [size] [search]
"""

import io
import random
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageEnhance

from huemap_core.imaging import read_pixels
from huemap_core.imaging.metadata import read_metadata
from product import daemon_in, report, scratch_folder

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from clips import film, pan, repeated

FULL_HD = 1920, 1080
CLIPS = 60
RATE = 10


class Counting(io.FileIO):
    """This counts the bytes that the disk is asked for."""

    used = 0

    def readinto(self, buffer):  # type: ignore[no-untyped-def]
        self.used += (count := super().readinto(buffer))
        return count


def read(path: Path) -> tuple[float, float]:
    """Return the processor's seconds and the megabytes that both reading stages take."""
    with Counting(path) as raw:
        started, file = time.process_time(), io.BufferedReader(raw)
        read_pixels(file)
        read_metadata(file)
        return time.process_time() - started, raw.used / 1e6


def cost(data: Path, scratch: Path) -> None:
    """Each clip is a second of a pan over a camera's photo, with noise, ten times over."""
    random = np.random.default_rng(1)
    with Image.open(sorted((data / "camera").glob("*.jpg"))[0]) as photo:
        shots = [np.asarray(frame) for frame in pan(photo, 6, FULL_HD, 0.97)]
    noisy = (shot + random.normal(0, 3, shot.shape[:2])[..., None] for shot in shots)
    frames = [Image.fromarray(frame.clip(0, 255).astype(np.uint8)) for frame in noisy]
    hdr = {"pix_fmt": "yuv420p10le", "color_primaries": 9, "color_trc": 18}
    for name, codec, settings in (
        ("H.264.mp4", "libx264", {"options": {"crf": "18"}}),
        ("HEVC HDR.mov", "libx265", {"options": {"crf": "20"}, **hdr}),
        ("VP9.mp4", "libvpx-vp9", {"options": {"crf": "24", "b": "0"}}),
        ("AV1.mp4", "libsvtav1", {"options": {"crf": "24"}}),
        ("Motion JPEG.mov", "mjpeg", {}),
    ):
        clip = film(frames, scratch / f"short {name}", codec, rate=6, **settings)
        repeated(clip, scratch / name, 10)
        with av.open(clip) as opened:
            key = next(opened.demux(video=0)).size / 1e3
        seconds = min(read(scratch / name)[0] for _ in range(3))
        report(f"1080p {name}, key frames of {key:.0f} kB: processor s", seconds, at_most=0.3)
    one = film(frames + frames[::-1] * 7, scratch / "one.mp4", rate=5, key_every=999)
    report("1080p H.264, one key frame: processor s", read(Path(one))[0], at_most=0.3)


def size(_: Path, scratch: Path) -> None:
    """Each file is 11 minutes at 24 Mbit/s."""
    picture = Image.effect_mandelbrot((320, 240), (-2, -1, 1, 1), 50).convert("RGB")
    clip = film(pan(picture, 30), scratch / "clip.mp4", rate=30, key_every=30)
    fragments = {"movflags": "frag_keyframe+empty_moov"}
    for name, muxing in (
        ("plain.mp4", None),
        ("fragmented.mp4", fragments),
        ("plain.mkv", None),
        ("without an index.mkv", {"live": "1"}),
        ("plain.mts", None),
    ):
        repeated(clip, path := scratch / name, 667, 100_000, muxing)
        report(f"{path.stat().st_size / 1e9:.1f} GB, {name}: MB read", read(path)[1], at_most=20)
        path.unlink()


def search(data: Path, scratch: Path) -> None:
    """A clip pans over a photo that the library lacks, though it has others of that scene."""
    dice, frames = random.Random(2), {}
    sources = dice.sample(sorted((data / "holidays").glob("*00.jpg")), CLIPS)
    (others := scratch / "others").mkdir()
    for path in {*(data / "holidays").glob("*.jpg")} - {*sources}:
        (others / path.name).symlink_to(path)
    for number, source in enumerate(sources):
        with Image.open(source) as photo:
            shots = pan(photo.convert("RGB"), 10 * RATE, (384, 216), dice.uniform(0.6, 0.9))
            shown = list(_faded(shots) if number % 2 else shots)
        key_every = dice.choice([RATE, 2 * RATE, 5 * RATE, 999])
        clip = film(shown, scratch / "clips" / f"{number}.mp4", key_every=key_every)
        with av.open(clip) as opened:
            decoded = list(opened.decode(video=0))
        for at in dice.sample(range(RATE, len(decoded)), 3):
            decoded[at].to_image().save(frame := scratch / f"{number}-{at}.jpg", quality=90)
            frames[frame] = clip, str(others / source.name[:4])
    with daemon_in(scratch / "home") as client:
        client.add([scratch / "clips", others, data / "wang"])
        report("Photos and clips", client.wait().photos)
        first, but_for_scene = [], []
        for frame, (clip, scene) in frames.items():
            found = [match.path for match in client.similar(frame)]
            first.append(found[0] == clip)
            but_for_scene.append(next(path for path in found if not path.startswith(scene)) == clip)
        report("A frame finds its clip first, %", 100 * np.mean(first), at_least=90)
        report(
            "The same, but for other photos of the clip's scene, %", 100 * np.mean(but_for_scene)
        )


def _faded(frames: Iterator[Image.Image]) -> Iterator[Image.Image]:
    for number, frame in enumerate(frames):
        yield ImageEnhance.Brightness(frame).enhance(number / RATE) if number < RATE else frame


if __name__ == "__main__":
    for part in (cost, size, search):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            with scratch_folder() as folder:
                part(Path(sys.argv[1]).resolve(), folder)
