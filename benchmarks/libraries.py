"""The libraries that indexing is timed on. Each is made once, into a folder of its own."""

import io
import multiprocessing
import shutil
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

import shots
from camera_files import with_other_tones
from edits import chat, crop, jpeg, page_of_text
from product import scratch_folder
from shots import camera_jpeg, camera_of, exposed, time_of, view_of

# `shots` has put the tests on the path.
from clips import film, pan, repeated  # isort: skip

Files = Iterator[tuple[str, bytes]]
Maker = Callable[[Path, int], Files]

SUBJECTS = 5
FRAME_SIZE = 1920, 1080
# A mixed library is made of rounds of this many files.
ROUND = 50


def made(data: Path, folder: Path, maker: Maker, count: int) -> list[Path]:
    """Return the files that `maker` gives for the numbers below `count`."""
    if not folder.exists():
        unfinished = folder.with_suffix(".unfinished")
        shutil.rmtree(unfinished, ignore_errors=True)
        with multiprocessing.get_context("fork").Pool() as pool:
            pool.map(partial(_write, data, unfinished, maker), range(count))
        unfinished.rename(folder)
    return sorted(path for path in folder.rglob("*") if path.is_file())


def _write(data: Path, folder: Path, maker: Maker, number: int) -> None:
    cv2.setNumThreads(1)
    for name, content in maker(data, number):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _camera(data: Path, number: int) -> shots.Camera:
    paths = sorted((data / "camera").iterdir())
    return camera_of(paths[number % len(paths)])


def camera_shots(versions: int, data: Path, number: int) -> Files:
    """Every second shot is of one of a few subjects. Its versions differ in tone."""
    random, camera = np.random.default_rng(number), _camera(data, number // 2)
    scene = shots.scenes(data)[number % (2 * SUBJECTS) if number % 2 else number]
    picture = exposed(camera, view_of(scene, camera.size, random, shake=0.015))
    content = camera_jpeg(camera, picture, time_of(number))
    for version in range(versions):
        yield f"{version}/IMG_{number:04}.jpg", with_other_tones(content, version)


def time_lapse(with_exif: bool, is_lapse: bool, data: Path, number: int) -> Files:
    """A small thing crosses a scene whose light fades. Ordinary photos differ in their scene."""
    random = np.random.default_rng(number)
    view = view_of(shots.scenes(data)[0 if is_lapse else number], FRAME_SIZE, random)
    cv2.circle(view, (100 + 3 * number % 1700, 700), 25, (200, 40, 30), cv2.FILLED)
    noise = cv2.randn(np.empty(view.shape, np.int8), (0,) * 3, (3,) * 3)
    picture = Image.fromarray(cv2.addWeighted(view, 1 - number / 2000, noise, 1, 0, dtype=0))
    content = jpeg(picture, 90)
    if with_exif:
        source = sorted((data / "camera").iterdir())[0]
        content = shots.with_exif_of(source, content, picture, time_of(0, 5 * number))
    yield f"frame_{number:04}.jpg", content


def _distinct(data: Path, number: int) -> Image.Image:
    """Return a public photo. Once all are used, negatives and shears of them pass for others."""
    photos = _public_photos(data)
    variant, source = divmod(number, len(photos))
    with Image.open(photos[source]) as photo:
        pixels = np.asarray(photo.convert("RGB"))
    height, width, _ = pixels.shape
    slope = (0, 0.8, -0.8)[variant // 2]
    shear = np.array([[1, slope, -slope * height / 2], [0, 1, 0]], float)
    pixels = cv2.warpAffine(pixels, shear, (width, height), borderMode=cv2.BORDER_WRAP)
    return Image.fromarray(255 - pixels if variant % 2 else pixels)


def distinct_photos(data: Path, number: int) -> Files:
    yield f"{number // 500}/{number}.jpg", jpeg(_distinct(data, number), 90)


def five_crops(data: Path, number: int) -> Files:
    """Each crop has a half to nine tenths of the area. The five lie far apart on the disk."""
    random, photo = np.random.default_rng(number), _distinct(data, number)
    for each in range(5):
        part = crop(photo, random, random.uniform(0.5, 0.9))
        yield f"{each}/{number // 500}/{number}.jpg", jpeg(part, 90)


def mixed_round(data: Path, number: int) -> Files:
    """Make 25 camera files, 10 HEIC, 4 screenshots, a video, 5 backups and 5 messenger copies."""
    random, camera = np.random.default_rng(number), _camera(data, number)
    phone = camera_of(data / "camera/045-iphone-xr.jpg")
    numbers = iter(range(ROUND * number, ROUND * (number + 1)))
    everything = shots.scenes(data)

    def shoot(by: shots.Camera, scene: int, shake: float = 0) -> Image.Image:
        return exposed(by, view_of(everything[scene % len(everything)], by.size, random, shake))

    # These are the frames of each scene: a burst of five, one of three, and single shots.
    for at, frames in enumerate([5, 3] + [1] * 14):
        scene = next(numbers)
        for frame in range(frames):
            picture, taken = shoot(camera, scene, shake=0.003), time_of(scene, frame)
            name, content = f"IMG_{scene:04}{frame}", camera_jpeg(camera, picture, taken)
            yield f"Camera/{number}/{name}.JPG", content
            if at in range(2, 5):
                yield f"Camera/{number}/{name}.DNG", shots.raw_dng(picture, content, taken)
            if at in range(5, 10):
                yield f"Backup/Camera/{number}/{name}.JPG", content
            if at in range(9, 12):
                yield f"WhatsApp/IMG-{taken:%Y%m%d}-WA{scene:04}.jpg", _sent(picture)
    for at in range(10):
        picture = shoot(phone, scene := next(numbers))
        yield f"Phone/IMG_{scene:04}.HEIC", shots.phone_heic(picture, time_of(scene))
        if at < 2:
            yield f"WhatsApp/IMG-{time_of(scene):%Y%m%d}-WA{scene:04}.jpg", _sent(picture)
    for at in range(4):
        lines = [random.bytes(random.integers(4, 16)).hex() for _ in range(12)]
        page = chat(lines) if at % 2 else page_of_text(random)
        yield f"Screenshots/Screenshot {number}-{at}.png", _png(page)
    yield f"Phone/VID_{number:04}.mp4", _video(shoot(phone, next(numbers)))


def _sent(picture: Image.Image) -> bytes:
    return jpeg(picture.resize((1600, 1600 * picture.height // picture.width), reducing_gap=2), 75)


def _png(page: Image.Image) -> bytes:
    page.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def _video(picture: Image.Image) -> bytes:
    """Return ten seconds of H.264 in 1080p, with a key frame each second."""
    with scratch_folder() as scratch:
        second = film(pan(picture, 10, FRAME_SIZE, 0.95), scratch / "second.mp4")
        repeated(second, scratch / "whole.mp4", 10)
        return (scratch / "whole.mp4").read_bytes()


@cache
def _public_photos(data: Path) -> list[Path]:
    sets = ("wang", "holidays", "ebay", "scenes", "msrc", "corel")
    found = [path for name in sets for path in sorted((data / name).rglob("*.jp*g"))]
    return [found[at] for at in np.random.default_rng(0).permutation(len(found))]
