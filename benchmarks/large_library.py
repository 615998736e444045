"""Build a large library for timing, from crops, recolourings and mixtures of the public photos.

    python benchmarks/large_library.py DATA FOLDER --photos 100000

FOLDER/100000/photos gets a real tree of small JPEGs, and FOLDER/100000/home is a HUEMAP_HOME whose
catalog already holds them. Each file is its own preview, and its features are computed from its
pixels. Those of the later stages are computed for the first 50,000 and repeated for the rest, and
no copies are linked. Names and metadata are from `photo_names.py`, and only in the catalog.
"""

import argparse
import functools
import itertools
import multiprocessing
import os
import time
from pathlib import Path

import cv2
import numpy as np
import psutil
from numpy.typing import NDArray

from huemap_core.imaging import DecodedPhoto, open_preview, read_pixels
from huemap_core.imaging.metadata import MergedMetadata
from huemap_core.retrieval.copies import EncodingInfo
from huemap_daemon.app.config import ConfigFile
from huemap_daemon.app.housekeeping import GRACE_SECONDS
from huemap_daemon.app.wiring import UPKEEP_SECONDS
from huemap_daemon.indexing.features import BUILT_IN
from huemap_daemon.indexing.workers.tasks import with_records
from huemap_daemon.scanning.mounts import MountTable, mount_of
from huemap_daemon.storage.catalog import files, folders, metadata, pictures, work
from huemap_daemon.storage.catalog.metadata import MetadataResult, MetadataTask
from huemap_daemon.storage.catalog.work import DecodeResult, PhotoTask
from huemap_daemon.storage.database import Database
from huemap_daemon.storage.fingerprint import fingerprint_at, stat_of
from huemap_daemon.storage.library import Library
from huemap_daemon.storage.paths import as_folder
from huemap_daemon.storage.record_schema import FIRST_STAGE
from huemap_protocol import Client, Places, make_private
from photo_names import folder_name, photos_in

SETS = ("wang", "holidays", "scenes", "corel", "msrc/photos", "ebay")
PHOTOS_A_FOLDER = 200
COMPUTED = 50_000
SIZES = ((256, 192), (256, 171), (256, 171), (192, 256), (256, 144))

Pixels = NDArray[np.uint8]


@functools.cache
def sources(data: Path) -> list[Pixels]:
    found = []
    for path in sorted(path for name in SETS for path in (data / name).rglob("*")):
        if path.suffix.lower() in (".jpg", ".jpeg", ".png"):
            with path.open("rb") as file:
                found.append(open_preview(read_pixels(file).preview)[..., :3])
    return found


def crop(source: Pixels, size: tuple[int, int], random: np.random.Generator) -> Pixels:
    height, width = source.shape[:2]
    scale = min(width / size[0], height / size[1]) * random.uniform(0.55, 1)
    across, down = int(size[0] * scale), int(size[1] * scale)
    left, top = random.integers(width - across + 1), random.integers(height - down + 1)
    return np.asarray(cv2.resize(source[top : top + down, left : left + across], size), np.uint8)


def variant(photos: list[Pixels], random: np.random.Generator) -> Pixels:
    size = SIZES[random.integers(len(SIZES))]
    picture = crop(photos[random.integers(len(photos))], size, random)
    if random.random() < 0.4:
        horizon = int(size[1] * random.uniform(0.3, 0.7))
        picture[:horizon] = crop(photos[random.integers(len(photos))], size, random)[:horizon]
    recolouring = np.eye(3) * random.uniform(0.75, 1.25) + random.normal(0, 0.06, (3, 3))
    return np.asarray(cv2.transform(picture, recolouring), np.uint8)


def fill_folder(
    data: Path, root: Path, number: int
) -> list[tuple[Path, DecodeResult, MergedMetadata]]:
    random = np.random.default_rng(number)
    folder = root / folder_name(number)
    folder.mkdir(parents=True)
    described = {folder / name: merged for name, merged in photos_in(number, PHOTOS_A_FOLDER)}
    results = []
    for path in described:
        picture = variant(sources(data), random)
        jpeg = cv2.imencode(".jpg", picture[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 75])[1].tobytes()
        path.write_bytes(jpeg)
        decoded = DecodedPhoto(jpeg, picture.shape[1], picture.shape[0], None)
        fingerprint = fingerprint_at(os.fsencode(path)) or b""
        results.append(DecodeResult(decoded, fingerprint, "jpeg", EncodingInfo("jpeg", 75, False)))
    batches = (with_records(results[start : start + 25]) for start in range(0, len(results), 25))
    with_features = (decoded for batch in batches for decoded in batch)
    return list(zip(described, with_features, described.values(), strict=True))


def record(db: Database, task: MetadataTask, decoded: DecodeResult, merged: MergedMetadata) -> None:
    """Store a photo that has just arrived as the indexer would have."""
    work.record_decoded(db, PhotoTask(task.id, task.folder + task.name, task.stat), decoded)
    metadata.record(db, task, MetadataResult(merged, merged.keywords))


def library_in(home: Path) -> Library:
    cache = make_private(Places.under(home).cache)
    return Library(cache, [stage.schema for stage in BUILT_IN], on_damage=lambda: None)


def fill_later_stages(library: Library) -> None:
    for stage in BUILT_IN[1:]:
        snapshot = library.snapshot
        lacking = snapshot.ids[snapshot.live & ~snapshot.tables[stage.name].present].tolist()
        with library.read() as db:
            previews = pictures.previews(db, lacking[:COMPUTED]).values()
        with multiprocessing.get_context("fork").Pool() as pool:
            records = itertools.cycle(pool.map(stage.record_of, previews, 256))
        for start in range(0, len(lacking), COMPUTED):
            with library.edit() as db:
                for picture in lacking[start : start + COMPUTED]:
                    pictures.store_record(db, picture, stage.name, next(records))
    with library.edit() as db:
        db.execute("DELETE FROM backlog WHERE stage != ?", [FIRST_STAGE])
    library.compact()


def build(data: Path, target: Path, photos: int) -> Path:
    """Returns the home; one that is there already is reused."""
    home, root = ((target / str(photos)).resolve() / name for name in ("home", "photos"))
    places = Places.under(home)
    if places.config_file.exists():
        fill_later_stages(library_in(home))
        return home
    root.mkdir(parents=True)
    top = as_folder(os.fsencode(root))
    mount = mount_of(MountTable().current(), top)
    cv2.setNumThreads(1)
    sources(data)
    with multiprocessing.get_context("fork").Pool() as pool:
        library = library_in(home)
        numbers = range(photos // PHOTOS_A_FOLDER)
        for made in pool.imap(functools.partial(fill_folder, data, root), numbers):
            with library.edit() as db:
                parent = as_folder(os.fsencode(made[0][0].parent))
                folder = folders.ensure(db, parent, mount.volume)
                for path, decoded, merged in made:
                    name, stat = os.fsencode(path.name), stat_of(path.stat())
                    photo = files.arrive(db, folder, name, stat, mount.file_id_at(parent + name))
                    record(db, MetadataTask(photo, parent, name, stat, b""), decoded, merged)
    fill_later_stages(library)
    ConfigFile(places.config_file).change_roots(add=[top], drop=lambda _: False)
    return home


def at_rest(client: Client) -> int:
    """Wait until the daemon has done all that follows a start or a change. Returns the photos."""
    status = client.wait()
    daemon = psutil.Process(status.pid)
    time.sleep(GRACE_SECONDS + UPKEEP_SECONDS)
    while daemon.cpu_percent(UPKEEP_SECONDS) > 1:
        pass
    return status.photos


def arguments_for(description: str | None) -> argparse.Namespace:
    """Of a benchmark that takes one large library."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--photos", type=int, default=100_000)
    return parser.parse_args()


if __name__ == "__main__":
    arguments = arguments_for(__doc__)
    started = time.monotonic()
    built = build(arguments.data, arguments.folder, arguments.photos)
    print(f"HUEMAP_HOME={built}  (built in {time.monotonic() - started:.0f} s)")
