"""The rankings that read embeddings, at a million photos, beside a FAISS flat scan.

    python benchmarks/embeddings_at_scale.py DATA FOLDER --photos 1000000

It adds to the library of `words.py`. The network sees only the public photos. Each picture gets the
regions of one of them, and embeddings that mix that photo's with two others'.
"""

from collections.abc import Iterator
from pathlib import Path

import faiss
import numpy as np

import words
from huemap_core.features import compute_features
from huemap_core.features.regions import REGION_FEATURES, embedding
from huemap_daemon.indexing.features import BUILT_IN
from huemap_daemon.storage.catalog import pictures
from huemap_daemon.storage.record_schema import REGIONS
from huemap_protocol import Client, Places, requests
from large_library import arguments_for, at_rest, library_in, sources
from product import daemon_in, median_ms, report
from scale import exact_scans, warm_the_catalog

CHUNK = 50_000
QUERIES = 40
MIXTURE = np.array([1, 0.6, 0.4], np.float32)


def mixed_records(data: Path) -> Iterator[bytes]:
    real, dice = compute_features(sources(data), REGION_FEATURES), np.random.default_rng(0)
    (stage,) = (stage for stage in BUILT_IN if stage.name == REGIONS)
    while True:
        records = np.zeros(CHUNK, stage.schema.dtype)
        parents = dice.integers(len(sources(data)), size=(CHUNK, len(MIXTURE)))
        for name, column in real.items():
            is_mixed = column.dtype == np.int8
            records[name] = (
                embedding.in_bytes(MIXTURE @ column[parents]) if is_mixed else column[parents[:, 0]]
            )
        yield from (record.tobytes() for record in records)


def add_embeddings(data: Path, home: Path) -> np.ndarray:
    """Return all the embeddings."""
    library, records = library_in(home), mixed_records(data)
    lacking = library.snapshot.ids[~library.snapshot.tables[REGIONS].present].tolist()
    for start in range(0, len(lacking), CHUNK):
        with library.edit() as db:
            for picture in lacking[start : start + CHUNK]:
                pictures.store_record(db, picture, REGIONS, next(records))
    with library.edit() as db:
        db.execute("DELETE FROM backlog")
    library.compact()
    return library.snapshot.tables[REGIONS].columns[embedding.WHOLE]


def measure(client: Client, vectors: np.ndarray) -> None:
    # FAISS gets 128 numbers a picture, as in `scale.py`, though the default compares 256.
    flat = faiss.IndexFlatL2(128)
    flat.add(vectors[:, :128].astype(np.float32))
    faiss.omp_set_num_threads(1)
    ids = [match.id for match in client.search(limit=3 * QUERIES)]

    def ask(at: int, likes: int = 1, **options: object) -> set[str]:
        request = requests.Similar(ids[at : at + likes], ids[at + 2 :][: likes - 1], **options)
        return {match.id for match in client.ask(request)}

    def flat_ms() -> float:
        return median_ms(lambda row: flat.search(flat.reconstruct(row)[None], 20), range(11))

    # Other examples bring the index into memory, where FAISS has its vectors too.
    for at in range(QUERIES + 2, 3 * QUERIES):
        ask(at)
    for what, likes in ("similar", 1), ("similar A B --unlike C", 2):
        ms = median_ms(lambda at, likes=likes: ask(at, likes), range(QUERIES))
        report(f"{what} ({ms:.1f} ms) / FAISS flat", ms / flat_ms(), at_most=0.25)
    for by, strict in ("layout", False), ("scenery", False), ("objects", False), ("objects", True):
        ms = median_ms(lambda at, b=by, s=strict: ask(at, by=b, strict=s), range(QUERIES))
        report(f"similar --by {by}{' --strict' * strict}, ms", ms, at_most=20)
    found = [ask(at) for at in range(QUERIES)]
    with exact_scans(client):
        share = np.mean([len(each & ask(at)) / len(each) for at, each in enumerate(found)])
    report("similar: share of the exact best 20", float(share), at_least=0.99)


if __name__ == "__main__":
    arguments = arguments_for(__doc__)
    home = arguments.folder.resolve() / f"words-{arguments.photos}"
    if not Places.under(home).config_file.exists():
        words.build(arguments.data, home, arguments.photos)
    embeddings = add_embeddings(arguments.data, home)
    with daemon_in(home) as client:
        at_rest(client)
        warm_the_catalog(home)
        measure(client, embeddings)
