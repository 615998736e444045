"""Searches by words and filters, at a million photos with realistic names and captions.

    python benchmarks/words.py DATA FOLDER --photos 1000000

The library is built once, in FOLDER, and takes 4 GB. Its photos are on a disk that is away, so no
files are written. Their metadata is from `photo_names.py`. The first features are computed for
20,000 pictures and repeated, there are no later ones, and each preview is a tiny stand-in.
"""

import itertools
import os
import random
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import cv2
import numpy as np

from desktop import private_bus, time_searches
from huemap_core.imaging import DecodedPhoto
from huemap_core.retrieval.copies import EncodingInfo
from huemap_daemon.app.config import ConfigFile
from huemap_daemon.indexing.workers.tasks import with_records
from huemap_daemon.storage.catalog import connection, files, folders, roots
from huemap_daemon.storage.catalog.metadata import MetadataTask
from huemap_daemon.storage.catalog.work import DecodeResult
from huemap_protocol import Client, HuemapError, Places, requests
from large_library import (
    PHOTOS_A_FOLDER,
    arguments_for,
    at_rest,
    library_in,
    record,
    sources,
    variant,
)
from photo_names import COMMON_WORDS, PEOPLE, PLACES, YEARS, folder_name, photos_in, rare_words
from product import daemon_in, report, scratch_folder, seconds_of

ROOT, VOLUME = b"/media/away/Pictures/", "1A2B-3C4D:/"
COMPUTED = 20_000
SIZES = [(4032, 3024)] * 6 + [(3024, 4032)] * 3 + [(6000, 4000), (1080, 1080), (9000, 2000)]
COLOURS = ["teal", "red", "navy", "dark green", "#e07020", "60% blue", "amber", "beige"]
WORDS = {
    "a rare word": rare_words()[1000:1008],
    "a common word": COMMON_WORDS[:8],
    "the commonest words": ["img", "jpg", "dsc", "family", "pxl", '"the"', "wa", "screenshot"],
    "a person or a place": [*PEOPLE[:4], *PLACES[:4]],
    "inside Chinese": ["北京", "旅行", "京", "東京", "北京旅", "行", "京旅", "北"],
    "a file's name": [f"IMG_{number}.jpg" for number in range(2031, 2039)],
    "a year": [str(year) for year in YEARS[:8]],
    "a sentence": [f"that {w} photo from Cornwall in 2019" for w in COMMON_WORDS[:8]],
}
DESKTOP_TEXTS = ["cornwall", "img", "2019", "北京", "zoe 2019", "teal beach", "navy or amber"]
FILTERS = {
    "--shape": [{"shape": shape} for shape in ("landscape", "portrait", "square", "panorama")],
    "--min-size": [{"min_size": side} for side in (1000, 4000, 5000, 8000)],
    "--type": [{"type": names} for names in ("photo", "jpeg,png", "raw", "jpeg")],
    "--rating": [{"rating": stars} for stars in (1, 3, 4, 5)],
    "--camera": [{"camera": text} for text in ("canon", "iphone", "o", "ILCE")],
}


def records_of_variants(data: Path) -> list[bytes]:
    dice, records = np.random.default_rng(0), []
    while len(records) < COMPUTED:
        jpegs = (cv2.imencode(".jpg", variant(sources(data), dice)[..., ::-1]) for _ in range(25))
        decoded = [DecodeResult(DecodedPhoto(jpeg.tobytes(), 0, 0, None)) for _, jpeg in jpegs]
        records += [each.record for each in with_records(decoded)]
    return records


def build(data: Path, home: Path, photos: int) -> None:
    records, library = itertools.cycle(records_of_variants(data)), library_in(home)
    stand_in = cv2.imencode(".jpg", np.zeros((16, 16), np.uint8))[1].tobytes()
    encoding, dice = EncodingInfo("jpeg", 90, True), random.Random(0)
    with library.edit() as db:
        roots.add(db, ROOT, ROOT)
        roots.set_identity(db, ROOT, roots.RootIdentity(VOLUME, "1"))
    for numbers in np.array_split(range(photos // PHOTOS_A_FOLDER), photos // 5000 + 1):
        with library.edit() as db:
            for number in numbers.tolist():
                path = ROOT + os.fsencode(folder_name(number)) + b"/"
                folder = folders.ensure(db, path, VOLUME)
                for text, merged in photos_in(number, PHOTOS_A_FOLDER):
                    name, own = os.fsencode(text), dice.randbytes(12)
                    stat = dice.randrange(10**7), dice.randrange(10**18), 0
                    photo = files.arrive(db, folder, name, stat, b"")
                    decoded = DecodedPhoto(stand_in + own, *dice.choice(SIZES), None)
                    result = DecodeResult(decoded, own, "jpeg", encoding, next(records))
                    record(db, MetadataTask(photo, path, name, stat, b""), result, merged)
            db.execute("DELETE FROM backlog")
    library.compact()
    ConfigFile(Places.under(home).config_file).change_roots(add=[ROOT], drop=lambda _: False)


def time_queries(client: Client) -> None:
    def timed(kind: str, queries: list[Callable[[], object]], target: float | None = 20) -> None:
        """The daemon keeps a word's photos for the next page, so each query starts from none."""
        times = []
        for query in queries * 2:
            for day in range(1, 34):
                client.search(after=f"2100-01-01T00:{day:02}")
            times.append(1000 * seconds_of(query))
        report(f"{kind}, ms (slowest {max(times):.0f})", float(np.median(times)), at_most=target)

    def search(text: str, **filters: object) -> Callable[[], object]:
        def ask() -> None:
            with suppress(HuemapError):
                client.search(text, **filters)  # type: ignore[arg-type]

        return ask

    for kind, texts in WORDS.items():
        timed(kind, [search(text) for text in texts])
        timed(
            "    with a colour", [search(f"{c} {t}") for c, t in zip(COLOURS, texts, strict=True)]
        )
    for kind, scopes in FILTERS.items():
        timed(kind, [search("", **scope) for scope in scopes])
        timed(
            "    with a colour", [search(c, **s) for c, s in zip(COLOURS, scopes * 2, strict=True)]
        )
    timed("no text and no filter", [search("")] * 4)
    timed("a colour or another", [search(f"{a} or {b}") for a, b in itertools.pairwise(COLOURS)])
    timed("an unknown word", [search(text) for text in ("firefox", "cornwal", "terminal", "tael")])
    timed("the years, cameras and types", [lambda: client.ask(requests.Facets())], None)


def bytes_of_words(home: Path) -> int:
    """Count the tables of the full-text index, and the new columns here and in the index."""
    cache = Places.under(home).cache
    with closing(connection.open_reader(cache)) as db:
        (tables,) = db.execute(
            """SELECT sum(pgsize) FROM dbstat WHERE aggregate = TRUE
            AND (name LIKE '%words_%' AND name NOT LIKE '%keywords%' OR name LIKE '%documents%'
                OR name = 'common_words')"""
        ).fetchone()
        (columns,) = db.execute(
            """SELECT sum(length(CAST(title || caption || people || date_source AS BLOB)) + 16)
            FROM photos"""
        ).fetchone()
    arrays = (cache / "index/photos" / name for name in ("type", "rating", "camera", "document"))
    return int(tables + columns + sum(file.stat().st_size for file in arrays))


if __name__ == "__main__":
    arguments = arguments_for(__doc__)
    home = arguments.folder.resolve() / f"words-{arguments.photos}"
    if not Places.under(home).config_file.exists():
        build(arguments.data, home, arguments.photos)
    with daemon_in(home) as client:
        photos = at_rest(client)
        print(f"HUEMAP_HOME={home}: {photos:,} photos")
        time_queries(client)
        with scratch_folder() as scratch, private_bus(scratch) as bus:
            time_searches(bus, DESKTOP_TEXTS)
    report("the words and the metadata, bytes a photo", bytes_of_words(home) / photos, at_most=1000)
