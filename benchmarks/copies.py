"""How well copies are found, and nothing else, among all the public photos.

    python benchmarks/copies.py DATA [--photos 300] [--seed 2010]

Edits are made of photos that nothing was fitted on. pHash and PDQ search the same library.
"""

import argparse
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import fmean

import imagehash
import numpy as np
import pdqhash  # type: ignore[import-untyped]
from numpy.random import Generator
from PIL import Image

from copies_known import is_known_copy
from edits import EDITS, add_frame, add_logo, jpeg, page_of_text
from huemap_protocol import Client
from product import daemon_in, report, scratch_folder

SCORED = ("wang", "holidays", "ebay")
SETS = (*SCORED, "corel", "scenes", "msrc/photos")
# Each with the distance up to which its users take two pictures for copies.
HASHES: dict[str, tuple[Callable[[Image.Image], np.ndarray], int]] = {
    "pHash": (lambda image: imagehash.phash(image).hash.ravel(), 10),
    "PDQ": (lambda image: pdqhash.compute(np.asarray(image))[0] > 0, 31),
}
REVERSED_SHARE = 3  # one original in so many also has its edits put in the library


Edited = dict[str, list[tuple[Path, Path]]]
"""By edit: each original and its copy."""


def photos_in(data: Path, names: Iterable[str]) -> list[Path]:
    found = (path for name in names for path in (data / name).rglob("*"))
    return sorted(path for path in found if path.suffix.lower() in (".jpg", ".jpeg", ".png"))


def opened(path: Path) -> Image.Image:
    return Image.open(path).convert("RGB")


def saved(image: Image.Image, path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(jpeg(image))
    return path


def matches(client: Client, path: Path) -> list[Path]:
    return [Path(match.path) for match in client.copies(path)]


def is_same(found: Path, original: Path) -> bool:
    return found == original or is_known_copy(found, original)


def make_edits(originals: Sequence[Path], folder: Path, random: Generator) -> Edited:
    edited: Edited = defaultdict(list)
    for (number, original), name in itertools.product(enumerate(originals), EDITS):
        part = "outside" if number % REVERSED_SHARE else "inside"
        copy = saved(EDITS[name](opened(original), random), folder / part / f"{number} {name}.jpg")
        edited[name].append((original, copy))
    return edited


def report_shares(what: str, hits: dict[str, list[bool]]) -> None:
    for name, found in hits.items():
        report(f"{what}, %: {name}", 100 * fmean(found), at_least=85)
    report(f"{what}, %: all", 100 * fmean(itertools.chain(*hits.values())), at_least=98.5)


def originals_of_edits(client: Client, edited: Edited) -> None:
    hits = {
        name: [
            any(is_same(m, original) for m in matches(client, copy)[:1]) for original, copy in pairs
        ]
        for name, pairs in edited.items()
    }
    report_shares("original first", hits)


def hashes_of_edits(library: Sequence[Path], edited: Edited) -> None:
    for method, (hashed, radius) in HASHES.items():
        known = np.packbits([hashed(opened(path)) for path in library], axis=1).view(np.uint64)
        nearest, near = [], []
        for name, pairs in edited.items():
            for original, copy in pairs:
                bits = np.packbits(hashed(opened(copy))).view(np.uint64)
                distances = np.bitwise_count(known ^ bits).sum(axis=1)
                nearest.append(is_same(library[distances.argmin()], original))
                near.append(nearest[-1] and distances.min() <= radius)
            report(f"{method}, original first, %: {name}", 100 * fmean(near[-len(pairs) :]))
        report(f"{method}, original first, %: all", 100 * fmean(near))
        report(f"{method}, original first at any distance, %: all", 100 * fmean(nearest))


def false_matches(client: Client, queries: Sequence[Path], data: Path) -> None:
    wrong = set()
    for query in queries:
        for match in matches(client, query):
            if not is_known_copy(query, match):
                wrong.add(query)
                print(f"    {query.relative_to(data)} matches {match.relative_to(data)}")
    report("photos with a false match, in 1,000", 1000 * len(wrong) / len(queries), at_most=1)
    scenes = sorted(data.glob("holidays/*00.jpg"))
    shots = [any(m.name[:4] == query.name[:4] for m in matches(client, query)) for query in scenes]
    report("holidays queries that match another shot, %", 100 * fmean(shots), at_most=3)


def edits_of_originals(client: Client, edited: Edited, folder: Path) -> None:
    client.add([folder / "inside"])
    client.wait()
    inside = {name: pairs[::REVERSED_SHARE] for name, pairs in edited.items()}
    found = {original: matches(client, original) for original, _ in inside["grey"]}
    report_shares("edit found", {n: [c in found[o] for o, c in each] for n, each in inside.items()})
    groups = enumerate(client.duplicates())
    group_of = {Path(match.path): number for number, group in groups for match in group.matches}
    pairs = itertools.chain(*inside.values())
    together = [group_of.get(copy, -1) == group_of.get(original) for original, copy in pairs]
    report("edits in their original's group of duplicates, %", 100 * fmean(together))


def shared_furniture(client: Client, photos: Sequence[Path], folder: Path) -> None:
    """Different pictures, with one logo in one place, one frame, both, or one layout."""
    dressings = ((add_logo,), (add_frame,), (add_frame, add_logo))
    dressed = []
    for number, photo in enumerate(photos):
        image = opened(photo).resize((384, 256))
        for dress in dressings[number % len(dressings)]:
            image = dress(image, np.random.default_rng(0))
        dressed.append(saved(image, folder / f"{number}.jpg"))
    for number in range(len(photos) // 4):
        page = page_of_text(np.random.default_rng(number))
        dressed.append(saved(page, folder / f"page {number}.jpg"))
    client.add([folder])
    client.wait()
    wrong = [path for path in dressed if client.copies(path, within=folder)]
    report(f"of {len(dressed)} that share a logo, frame or layout, matched", len(wrong), at_most=0)
    print("".join(f"    {path.name}\n" for path in wrong), end="")


def main(data: Path, count: int, random: Generator) -> None:
    library, scored = photos_in(data, SETS), photos_in(data, SCORED)
    scored = [scored[at] for at in random.permutation(len(scored))]
    queries = [library[at] for at in random.permutation(len(library))[: 20 * count]]
    with scratch_folder() as folder, daemon_in(folder / "home") as client:
        client.add([data / name for name in SETS])
        edited = make_edits(scored[:count], folder, random)
        client.wait()
        originals_of_edits(client, edited)
        false_matches(client, queries, data)
        edits_of_originals(client, edited, folder)
        shared_furniture(client, scored[-count:], folder / "dressed")
        hashes_of_edits(library, edited)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--photos", type=int, default=300, help="how many originals to edit")
    parser.add_argument("--seed", type=int, default=2010, help="it chooses the photos and edits")
    arguments = parser.parse_args()
    main(arguments.data.resolve(), arguments.photos, np.random.default_rng(arguments.seed))
