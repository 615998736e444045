"""The quality of the SOM with refractoriness: `python refractory.py DATA_FOLDER [PART...]`.

The parts are classifier, composed, corel and varied. Searches go through a real daemon.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from huemap_core.features.canvas import Canvas
from huemap_core.features.regions.segments import SIDE, segment
from huemap_protocol import Client
from product import daemon_in, report, scratch_folder, seconds_until
from refractory_photos import (
    JPEG_QUALITY,
    NATURAL_SCENES,
    Pixels,
    Recipe,
    composed,
    msrc_labelled,
    precision_recall_f,
    preview_of,
    right_answers,
    shifted_view,
    split_photos,
)

PAPER_F = {"layout": 0.862, "scenery": 0.731, "objects": 0.866}
DRAWS = 3  # of 30 scenes each, from the scored half
DEPTH = 60  # matches asked for; no key has more than 23 right answers
MOSTLY_BUILT = 0.25  # of a photo's area, from which it counts as a man-made scene
# The search for copies, which is slow among so many twins, is not awaited.
STAGES = "glimpse", "pixels", "keywords", "features", "regions"
BURSTS, FRAMES, SCREEN = 24, 30, 20


@contextmanager
def library_of(pictures: Sequence[Pixels]) -> Iterator[tuple[Client, list[Path]]]:
    """Each picture is a file named by its number."""
    with scratch_folder() as folder, daemon_in(folder / "home") as client:
        (folder / "photos").mkdir()
        paths = [folder / "photos" / f"{number}.jpg" for number in range(len(pictures))]
        for picture, path in zip(pictures, paths, strict=True):
            Image.fromarray(picture).save(path, quality=JPEG_QUALITY)
        client.add([folder / "photos"])
        client.wait(searchable=True)
        seconds_until(lambda: not any(map(client.status().stages.get, STAGES)), glance=0.2)
        yield client, paths


def first_screen(client: Client, key: Path, by: str, varied: bool = False) -> NDArray[np.int64]:
    matches = client.similar([key], by=by, varied=varied, limit=SCREEN)
    return np.array([int(Path(match.path).stem) for match in matches])


def scores_of(
    client: Client, keys: list[Path], by: str | None, strict: bool
) -> NDArray[np.float64]:
    """(keys, photos), 0 where a photo is no match."""
    scores = np.zeros((len(keys), len(keys)))
    for row, key in zip(scores, keys, strict=True):
        for match in client.similar([key], by=by, strict=strict, limit=DEPTH):
            row[int(Path(match.path).stem)] = match.score
    return scores


def object_mask(pixels: Pixels) -> NDArray[np.bool_]:
    regions = segment(Canvas(pixels))
    return regions.is_object[regions.labels].reshape(SIDE, SIDE)


def measure_classifier(data: Path) -> None:
    photos = split_photos(data, held_out=True)
    right, labelled = np.zeros(2), np.zeros(2)
    for pixels, truth in (msrc_labelled(path) for path, theme in photos if "msrc" in theme):
        mask = object_mask(pixels).astype(np.uint8)
        found = cv2.resize(mask, pixels.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)
        right += (truth * np.dstack([1 - found, found])).sum((0, 1))
        labelled += truth.sum((0, 1))
    report("balanced accuracy, held-out MSRC pixels", (right / labelled).mean(), at_least=0.88)

    scenes = [photo for photo in photos if photo.theme.startswith("scenes")]
    areas = np.array([object_mask(preview_of(path)).mean() for path, _ in scenes])
    natural = np.array([photo.theme in NATURAL_SCENES for photo in scenes])
    built = areas >= MOSTLY_BUILT
    report(
        "balanced accuracy, held-out scenes",
        (built[~natural].mean() + 1 - built[natural].mean()) / 2,
    )
    report("area taken for objects, natural scenes", areas[natural].mean())
    report("area taken for objects, man-made scenes", areas[~natural].mean())


def measure_composed(data: Path) -> None:
    for draw in range(DRAWS):
        print(f"draw {draw + 1} of {DRAWS}")
        measure_draw(*composed(data, 1, draw))


def measure_draw(pictures: list[Pixels], recipes: list[Recipe]) -> None:
    """The default ranking has no thresholds, so it gets the cut that is best on these photos."""
    with library_of(pictures) as (client, paths):
        look = scores_of(client, paths, None, strict=False)
        for request, target in PAPER_F.items():
            right = right_answers(recipes, request)
            fired = scores_of(client, paths, request, strict=True) > 0
            precision, recall, f = precision_recall_f(fired, right)
            by_look = max(
                precision_recall_f(look > cut, right)[2] for cut in np.arange(0, 1, 0.002)
            )
            report(
                f"{request}: F (precision {precision:.3f}, recall {recall:.3f})", f, at_least=target
            )
            report(f"{request}: F less the default's {by_look:.3f}", f - by_look, at_least=0)


def measure_corel(data: Path) -> None:
    """The held-out third. Its keywords nearly give away the theme, and look was fitted on it."""
    photos = [photo for photo in split_photos(data, held_out=True) if "corel" in photo.theme]
    themes = np.array([photo.theme for photo in photos])
    rows = (line.split("\t") for line in (data / "corel/keywords.tsv").read_text().splitlines())
    words = {name: listed.split(",") for name, _, listed in rows}
    with library_of([preview_of(photo.path) for photo in photos]) as (client, paths):

        def precision(by: str) -> float:
            found = np.array([first_screen(client, key, by) for key in paths[::2]])
            return float((themes[found] == themes[::2, None]).mean())

        for by in ("look", *PAPER_F):
            report(f"corel precision@{SCREEN}, {by}, no keywords", precision(by))
        tagged = defaultdict(list)
        for photo, path in zip(photos, paths, strict=True):
            for word in filter(None, words[photo.path.name]):
                tagged[word].append(path)
        for word, having in tagged.items():
            client.tag(word, having)
        for by in PAPER_F:
            report(f"corel precision@{SCREEN}, {by}, with keywords", precision(by))


def measure_varied(data: Path) -> None:
    random = np.random.default_rng(0)
    scenes = [preview_of(path) for path in sorted(data.glob("holidays/*00.jpg"))[:BURSTS]]
    frames = [shifted_view(scene, random) for scene in scenes for _ in range(FRAMES)]
    with library_of(frames) as (client, paths):
        for by in ("look", "colour", *PAPER_F):
            plain, varied = (
                np.mean(
                    [
                        len({*first_screen(client, key, by, each) // FRAMES})
                        for key in paths[::FRAMES]
                    ]
                )
                for each in (False, True)
            )
            what = (
                f"{by}: scenes in the first {SCREEN}, varied ({varied:.1f}) to plain ({plain:.1f})"
            )
            report(what, float(varied / plain), at_least=2)


PARTS = {
    "classifier": measure_classifier,
    "composed": measure_composed,
    "corel": measure_corel,
    "varied": measure_varied,
}

if __name__ == "__main__":
    for part in sys.argv[2:] or PARTS:
        PARTS[part](Path(sys.argv[1]))
