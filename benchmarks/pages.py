"""How well a photo is found from a page that shows it: `python benchmarks/pages.py DATA`.

The library is `wang` and `holidays`, in a real daemon. Each page is 1920 × 1080 pixels of text.
"""

import argparse
import statistics
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from product import daemon_in, report, scratch_folder

WIDTH, HEIGHT = 1920, 1080
Box = tuple[float, float, float, float]


def text_page(random: np.random.Generator) -> Image.Image:
    paper, points = int(random.choice([255, 246, 28])), int(random.integers(14, 26))
    page = Image.new("RGB", (WIDTH, HEIGHT), (paper,) * 3)
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(points)
    for top in range(30, HEIGHT - 40, round(1.5 * points)):
        line = "".join(random.choice(list("etaoinshrdlucmfwyp    "), 2 * WIDTH // points))
        draw.text((40, top), line, (255 - paper,) * 3, font)
    return page


def page_with(
    photo: Image.Image, share: float, random: np.random.Generator, *, headline: bool = False
) -> tuple[Image.Image, Box]:
    """Return a page of which the photo fills a share, or as much as fits, and where it lies."""
    scale = min(
        (share * WIDTH * HEIGHT / (photo.width * photo.height)) ** 0.5,
        0.95 * HEIGHT / photo.height,
        0.95 * WIDTH / photo.width,
    )
    width, height = round(scale * photo.width), round(scale * photo.height)
    left, top = int(random.integers(WIDTH - width)), int(random.integers(HEIGHT - height))
    page = text_page(random)
    page.paste(photo.resize((width, height), Image.Resampling.LANCZOS), (left, top))
    if headline:
        middle, font = (left + width / 2, top + height / 2), ImageFont.load_default(width // 9)
        ImageDraw.Draw(page).text(middle, "Summer is here", "white", font, "mm", stroke_width=2)
    return page, (left / WIDTH, top / HEIGHT, (left + width) / WIDTH, (top + height) / HEIGHT)


def main(data: Path, count: int) -> None:
    random = np.random.default_rng(2027)
    files = sorted([*(data / "wang").iterdir(), *(data / "holidays").iterdir()])
    found: dict[str, list[bool]] = {}
    seconds, strays = [], 0
    with scratch_folder() as folder, daemon_in(folder / "home") as client:
        client.add([data / "wang", data / "holidays"])
        client.wait()
        query = folder / "page.png"

        def note(what: str, file: Path, paths: list[str]) -> None:
            found.setdefault(what, []).append(paths[:1] == [str(file)])

        for number in random.choice(len(files), count, replace=False):
            file = files[number]
            photo = Image.open(file).convert("RGB")
            page, box = page_with(photo, 0.1, random)
            page.save(query, compress_level=1)
            started = time.perf_counter()
            matches = [match.path for match in client.copies(query)]
            seconds.append(time.perf_counter() - started)
            strays += len({*matches} - {str(file)})
            note("a tenth of the page, unaided", file, matches)
            for name, ask in ("copies", client.copies), ("similar", client.similar):
                note(f"`{name}` with its rectangle", file, [m.path for m in ask(query, crop=box)])
            square = ImageOps.fit(photo, (min(photo.size),) * 2)
            for what, (page, _) in {
                "large, under a headline": page_with(photo, 0.45, random, headline=True),
                "a tenth, cropped square": page_with(square, 0.1, random),
            }.items():
                page.save(query, compress_level=1)
                note(what, file, [match.path for match in client.copies(query)])
    for what, hits in found.items():
        target = 0.97 if "rectangle" in what else 0.9 if "unaided" in what else None
        report(f"comes first: {what}", statistics.mean(hits), at_least=target)
    report("other photos listed, a page", strays / count)
    report("ms for a page, median", 1000 * statistics.median(seconds), at_most=300)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pages", type=int, default=100)
    arguments = parser.parse_args()
    main(arguments.data.resolve(), arguments.pages)
