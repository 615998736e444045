"""Full-size files as cameras and phones write them, of scenes that are only small pictures."""

import io
import sys
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import exiv2
import numpy as np
import pillow_heif
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageOps

from edits import jpeg

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from core.imaging.picture_files import Blob, strip, tiff

Pixels = NDArray[np.uint8]

FIRST_DAY = datetime(2019, 1, 1)
# Detail finer than this, in pixels, is too small to show in a preview.
GRAIN_SIGMA = 2.5
DATE = "%Y:%m:%d %H:%M:%S"


class Camera(NamedTuple):
    """A camera is a real photo, whose size, grain, compression and EXIF its shots take."""

    path: Path
    size: tuple[int, int]
    grain: NDArray[np.int8]
    compression: dict[str, object]


@cache
def camera_of(path: Path) -> Camera:
    with Image.open(path) as photo:
        pixels = np.asarray(photo)
        grain = cv2.subtract(pixels, cv2.GaussianBlur(pixels, None, GRAIN_SIGMA), dtype=cv2.CV_8S)
        tables = {"qtables": photo.quantization, "subsampling": {1: 0, 2: 2}[photo.layer[0][1]]}
        return Camera(path, photo.size, grain, tables)


@cache
def scenes(data: Path) -> list[Path]:
    """Return the photos that no table was fitted on, in an order that mixes their kinds."""
    found = sorted([*(data / "wang").iterdir(), *(data / "holidays").glob("*00.jpg")])
    return [found[at] for at in np.random.default_rng(0).permutation(len(found))]


def view_of(scene: Path, size: tuple[int, int], random: Generator, shake: float = 0) -> Pixels:
    """Frame the scene. A hand that shakes moves each corner by about this share of a side."""
    with Image.open(scene) as photo:
        small = np.asarray(ImageOps.fit(photo.convert("RGB"), (512, 512 * size[1] // size[0])))
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
    corners = 0.05 + 0.9 * square + random.normal(0, shake, (4, 2))
    sides = np.array(small.shape[1::-1])
    warp = cv2.getPerspectiveTransform(np.float32(corners * sides), np.float32(square * sides))
    moved = cv2.warpPerspective(small, warp, sides, borderMode=cv2.BORDER_REFLECT)
    return cv2.resize(moved, size, interpolation=cv2.INTER_CUBIC)


def exposed(camera: Camera, view: Pixels) -> Image.Image:
    return Image.fromarray(cv2.add(view, camera.grain, dtype=cv2.CV_8U))


def time_of(number: int, frame: int = 0) -> datetime:
    return FIRST_DAY + timedelta(hours=7 * number, seconds=frame)


def camera_jpeg(camera: Camera, picture: Image.Image, taken: datetime) -> bytes:
    file = io.BytesIO()
    picture.save(file, "JPEG", **camera.compression)
    return with_exif_of(camera.path, file.getvalue(), picture, taken)


def with_exif_of(source: Path, content: bytes, picture: Image.Image, taken: datetime) -> bytes:
    exiv2.LogMsg.setLevel(exiv2.LogMsg.Level.mute)
    template, image = exiv2.ImageFactory.open(str(source)), exiv2.ImageFactory.open(content)
    template.readMetadata()
    fields = template.exifData()
    fields["Exif.Image.Orientation"] = 1
    fields["Exif.Photo.DateTimeOriginal"] = taken.strftime(DATE)
    thumbnail = exiv2.ExifThumb(fields)
    thumbnail.erase()
    small = picture.resize((160, 160 * picture.height // picture.width), reducing_gap=1)
    thumbnail.setJpegThumbnail(jpeg(small))
    image.setExifData(fields)
    image.writeMetadata()
    return bytes(image.data())


def phone_heic(picture: Image.Image, taken: datetime) -> bytes:
    """Tiles of 512 px and a thumbnail of 320, as an iPhone writes them."""
    exif = Image.Exif()
    exif.update({271: "Apple", 272: "iPhone XR", 305: "17.1"})
    exif.get_ifd(0x8769)[0x9003] = taken.strftime(DATE)
    file, quickly = io.BytesIO(), {"preset": "ultrafast", "x265:pools": "none"}
    pillow_heif.from_pillow(picture).save(
        file, quality=55, tile_size=512, thumbnails=[320], exif=exif.tobytes(), enc_params=quickly
    )
    return file.getvalue()


def raw_dng(picture: Image.Image, print_: bytes, taken: datetime) -> bytes:
    """Like most RAW files, it holds a thumbnail, the camera's JPEG and the sensor's data."""
    pixels = np.asarray(picture)
    sensor = pixels[..., 1].astype("<u2") ** 2
    mosaic = strip(sensor, 32803) | {254: 0, 33421: (2, 2), 33422: bytes((0, 1, 1, 2))}
    small = np.asarray(picture.resize((256, 256 * picture.height // picture.width), reducing_gap=1))
    first = {254: 1, 271: "Maker", 272: "Model", 330: mosaic, 50706: bytes((1, 4, 0, 0))}
    first[0x8769] = {0x9003: taken.strftime(DATE)}
    preview = {254: 1, 256: picture.width, 257: picture.height, 258: (8, 8, 8), 259: (7,)}
    preview |= {262: (6,), 273: Blob(print_), 277: (3,), 278: picture.height, 279: len(print_)}
    return tiff(strip(small) | first, preview)
