"""How good the matches are, through a real daemon with default settings.

python benchmarks/quality.py DATA
"""

import argparse
import itertools
import statistics
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from huemap_protocol import Client, Matches
from product import daemon_in, report, scratch_folder

FIRST = 20
MARKED = 10
MIXED_COLOURS = {
    "red": "#e50000",
    "orange": "#f97306",
    "yellow": "#ffff14",
    "green": "#15b01a",
    "teal": "#029386",
    "blue": "#0343df",
    "purple": "#7e1e9c",
    "white": "#ffffff",
    "black": "#000000",
}
SHARES = [(20, 80), (40, 60), (60, 40), (80, 20), (60, 20, 20), (20, 60, 20), (40, 40, 20)]
SHADE_STEP = 5

Label = Callable[[Path], object]


@contextmanager
def library(
    folder: Path, daemon: Callable[[Path], AbstractContextManager[Client]] = daemon_in
) -> Iterator[Client]:
    with scratch_folder() as home, daemon(home) as client:
        client.add(folder)
        client.wait()
        yield client


def files_in(matches: Matches) -> list[Path]:
    return [Path(path) for match in matches for path in (match.path, *match.companions)]


def average_precision(hits: Sequence[bool], relevant: int) -> float:
    """A relevant photo that is not listed counts as never found."""
    ranks = np.flatnonzero(hits) + 1
    return float(np.sum(np.arange(1, len(ranks) + 1) / ranks) / relevant)


def precision(found: list[Path], label: Label, wanted: object) -> float:
    return sum(label(path) == wanted for path in found[:FIRST]) / FIRST


def wang_class(path: Path) -> int:
    return int(path.stem) // 100


def wang_precision(client: Client, folder: Path, **options: str) -> float:
    return statistics.mean(
        precision(files_in(client.similar(photo, **options)), wang_class, wang_class(photo))
        for photo in folder.iterdir()
    )


def holidays_map(client: Client, folder: Path, **options: str) -> float:
    photos, scores = sorted(folder.iterdir()), []
    for query in (photo for photo in photos if photo.stem.endswith("00")):
        scene = {photo for photo in photos if photo.name[:4] == query.name[:4]} - {query}
        found = files_in(client.similar(query, limit=len(photos), **options))
        scores.append(average_precision([path in scene for path in found], len(scene)))
    return statistics.mean(scores)


def ebay_map(client: Client, folder: Path) -> float:
    colours = {photo: photo.name.split("-")[1] for photo in folder.iterdir()}
    return statistics.mean(
        average_precision(
            [colours[path] == name for path in files_in(client.search(name, limit=len(colours)))],
            list(colours.values()).count(name),
        )
        for name in set(colours.values())
    )


def feedback_gain(client: Client, folder: Path) -> float:
    rows = (line.split("\t") for line in (folder / "keywords.tsv").read_text().splitlines())
    themes = {folder / name: theme for name, theme, *_ in rows}
    gains = []
    for query in sorted(themes)[::4]:
        first = files_in(client.similar(query, limit=MARKED + FIRST))
        like = [path for path in first[:MARKED] if themes[path] == themes[query]]
        unlike = [path for path in first[:MARKED] if path not in like]
        second = files_in(client.similar([query, *like], unlike=unlike))
        after, before = (precision(f, themes.get, themes[query]) for f in (second, first[MARKED:]))
        gains.append(after - before)
    return statistics.mean(gains)


def make_mixtures(folder: Path, dice: np.random.Generator) -> dict[str, Path]:
    """Bands of colours; each query is a few points off the shares of its own picture."""
    queries = {}
    for shares in SHARES:
        for names in itertools.combinations(MIXED_COLOURS, len(shares)):
            picture, left = Image.new("RGB", (400, 300)), 0
            for at in dice.permutation(len(names)):
                picture.paste(MIXED_COLOURS[names[at]], (4 * left, 0, 4 * (left + shares[at]), 300))
                left += shares[at]
            slip = int(dice.integers(-4, 5))
            asked = np.add(shares, [slip, -slip, 0][: len(shares)])
            text = " ".join(f"{share}% {name}" for share, name in zip(asked, names, strict=True))
            queries[text] = folder / f"{len(queries)}.jpg"
            picture.save(queries[text], quality=90)
    return queries


def make_shades(folder: Path, dice: np.random.Generator) -> dict[str, Path]:
    """Grainy fields of colours on a lattice 5 ΔE wide, around each of some random colours."""
    queries = {}
    for base in dice.uniform(0.15, 0.85, (20, 1, 1, 3)).astype(np.float32):
        for step in itertools.product((-SHADE_STEP, 0, SHADE_STEP), repeat=3):
            lab = cv2.cvtColor(base, cv2.COLOR_RGB2Lab) + np.float32(step)
            rgb = 255 * cv2.cvtColor(lab, cv2.COLOR_Lab2RGB)
            if rgb.min() > 0 and rgb.max() < 255:
                path = queries[f"#{np.rint(rgb).astype(np.uint8).tobytes().hex()}"] = (
                    folder / f"{len(queries)}.png"
                )
                grainy = np.clip(np.rint(rgb + dice.normal(0, 2, (120, 160, 3))), 0, 255)
                Image.fromarray(grainy.astype(np.uint8)).save(path)
    return queries


def share_first(make: Callable[[Path, np.random.Generator], dict[str, Path]]) -> float:
    with scratch_folder() as folder:
        queries = make(folder, np.random.default_rng(2027))
        with library(folder) as client:
            firsts = {text: files_in(client.search(text, limit=1)) for text in queries}
    return statistics.mean(firsts[text] == [path] for text, path in queries.items())


def main(data: Path) -> None:
    with library(data / "wang") as client:
        report("wang, precision@20", wang_precision(client, data / "wang"), at_least=0.96)
        for by in ("look", "colour"):
            report(f"wang, precision@20 by {by}", wang_precision(client, data / "wang", by=by))
    with library(data / "holidays") as client:
        report("holidays, mAP", holidays_map(client, data / "holidays"), at_least=0.91)
    with library(data / "ebay") as client:
        report("ebay, mAP over 11 colour names", ebay_map(client, data / "ebay"), at_least=0.72)
    with library(data / "corel") as client:
        gain = feedback_gain(client, data / "corel")
        report("corel, gain in precision@20 from one round of feedback", gain, at_least=0.1)
    report("mixtures: the nearest comes first", share_first(make_mixtures), at_least=0.95)
    report("shades 5 ΔE apart: the nearest comes first", share_first(make_shades), at_least=0.95)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    main(parser.parse_args().data.resolve())
