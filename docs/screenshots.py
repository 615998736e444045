"""Make the manual's pictures, from landscapes that are painted here.

python docs/screenshots.py
"""

import colorsys
import os
import shutil
import signal
import tempfile
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw
from playwright.sync_api import Page, sync_playwright

from huemap_plugins.gallery import launch
from huemap_protocol import Client, Places

FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PICTURES = Path(__file__).with_name("pictures")
# This shows the scratch folder as a home folder.
AS_HOME = """(scratch) => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) texts.currentNode.data = texts.currentNode.data.replace(scratch, "~");
}"""
PHOTOS = 432
SIZES = ((384, 256), (384, 256), (344, 258), (416, 234), (256, 340))
# Each light's zenith, horizon, sun and nearest ground.
LIGHTS = {
    "noon": ("#1f64c8", "#bfe0f7", "#ffffff", "#1f4a2a"),
    "alpine": ("#1650b4", "#8fc4f0", "#ffffff", "#14305a"),
    "meadow": ("#62a8e0", "#e4f0c8", "#fffbe0", "#3f7a16"),
    "forest": ("#86b890", "#e0edb8", "#fffbd8", "#0b3018"),
    "lagoon": ("#1596b8", "#b8f0e6", "#ffffff", "#075a58"),
    "mist": ("#a9bccb", "#f1f0ea", "#ffffff", "#4a6068"),
    "dunes": ("#78aed6", "#fbe3b8", "#fff6dc", "#b4561c"),
    "gold": ("#e39a3c", "#ffe08a", "#fffbe0", "#54300e"),
    "sunset": ("#8c2c48", "#ff8c2e", "#ffe9a0", "#260a12"),
    "dawn": ("#8676c4", "#ffbcb0", "#fff0d8", "#40285a"),
    "dusk": ("#221c5c", "#d8608c", "#ffc8a0", "#0e0a24"),
    "night": ("#050c28", "#1f4c86", "#dfeaff", "#030814"),
}

Field = NDArray[np.floating]
Random = np.random.Generator


def noise(random: Random, shape: tuple[int, int], cells: tuple[int, int], rough: float) -> Field:
    """Fractal noise, about -1 to 1: each octave has twice the cells and `rough` of the height."""
    total = np.zeros(shape, np.float32)
    for octave in range(6):
        grid = random.uniform(-1, 1, [count << octave for count in cells]).astype(np.float32)
        total += rough**octave * cv2.resize(grid, shape[::-1], interpolation=cv2.INTER_CUBIC)
    return total


def mix(under: Field, over: Field, share: Field | float) -> Field:
    weight = np.asarray(np.clip(share, 0, 1), np.float32)
    return under + (over - under) * weight[..., None]


def light(random: Random) -> list[Field]:
    """One of the lights, tinged with another and turned a little in hue."""
    table = np.array([[ImageColor.getrgb(c) for c in each] for each in LIGHTS.values()]) / 255
    (one, other), turn = random.choice(table, 2), random.normal(0, 0.025)
    blend = mix(one, other, 0.5 * random.random() ** 1.3)
    shades = (colorsys.rgb_to_hsv(*colour) for colour in blend)
    return [np.array(colorsys.hsv_to_rgb((h + turn) % 1, s, v), np.float32) for h, s, v in shades]


def firs(random: Random, ridge: Field, height: int, tallest: float) -> Field:
    """A mask of trees that stand on the ridge."""
    mask = Image.new("L", (2 * len(ridge), 2 * height))
    pen = ImageDraw.Draw(mask)
    for x in random.integers(len(ridge), size=random.integers(10, 90)):
        foot, tall = 2 * height * ridge[x] + 4, 2 * height * tallest * random.uniform(0.4, 1)
        for tier in np.linspace(0, 0.8, 6):
            half, low = 0.2 * tall * (1 - tier), foot - tier * tall
            pen.polygon([(2 * x - half, low), (2 * x + half, low), (2 * x, low - tall / 3)], 255)
    return np.asarray(mask.reduce(2), np.float32) / 255


def landscape(random: Random) -> Image.Image:
    width, height = SIZES[random.integers(len(SIZES))]
    shape, (zenith, horizon, sun, ground) = (height, width), light(random)
    y, x = np.indices(shape, np.float32) / height
    skyline, has_lake = random.uniform(0.4, 0.62), random.random() < 0.45
    shore = skyline + 0.1 if has_lake else 0.92

    picture = mix(zenith, horizon, (y / skyline) ** 1.4)
    from_sun = np.hypot(x - random.uniform(0, width / height), y - random.uniform(0.15, skyline))
    picture = mix(picture, sun, 0.7 * np.exp(-from_sun * 7) + 0.9 * np.exp(-((from_sun * 36) ** 4)))
    clouds = noise(random, shape, (6, 3), 0.55) + random.uniform(-0.7, 0.1)
    picture = mix(picture, mix(horizon, sun, 0.4), 0.7 * np.tanh(clouds))

    ranges, peaks = random.integers(3, 6), random.uniform(0.04, 0.15)
    for nearness in np.linspace(0, 1, ranges):
        outline = noise(random, (1, width), (1, 4), 0.5 - 0.12 * nearness)[0]
        ridge = skyline + (shore - skyline) * nearness - peaks * (1 - 0.6 * nearness) * outline
        depth = y - ridge + 0.04
        rock = mix(mix(horizon, zenith, 0.55), ground, 0.25 + 0.75 * nearness)
        relief = noise(random, shape, (5, 7), 0.62)
        face = rock * (1 + (0.5 + nearness) * np.gradient(relief, axis=1))[..., None]
        face = mix(face, horizon, depth * 2 * (1 - nearness))
        cover = np.clip(depth * height, 0, 1)
        if nearness > 0.6 and random.random() < 0.55:
            cover = np.maximum(cover, firs(random, ridge - 0.04, height, 0.16 * nearness**2))
        picture = mix(picture, face, cover)

    if has_lake:
        ripples = noise(random, shape, (40, 3), 0.4) * (y - shore) * 22
        sources = ((x * height + ripples), (2 * shore - y) * height)
        mirrored = cv2.remap(picture.astype(np.float32), *sources, cv2.INTER_LINEAR, None, 1)
        water = mix(np.asarray(cv2.blur(mirrored, (2, 3))), mix(zenith, ground, 0.4), 0.25)
        picture = mix(picture, water, (y - shore) * height)
    return Image.fromarray(np.clip(picture * 255, 0, 255).astype(np.uint8))


def save(page: Page, name: str, ready: str) -> None:
    page.wait_for_selector(ready, state="attached")
    page.wait_for_load_state("networkidle")
    page.screenshot(path=PICTURES / f"{name}.jpg", quality=80, animations="disabled")


def paint(page: Page, colour: str, down: float) -> None:
    page.get_by_role("button", name=colour, exact=True).click()
    box = page.locator(".pad").bounding_box()
    page.mouse.move(box["x"] + 0.2 * box["width"], y := box["y"] + down * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + 0.8 * box["width"], y, steps=8)
    page.mouse.up()


def shoot(page: Page, address: str, client: Client, backup: Path) -> None:
    for name, view, ready in (
        ("wall", "wall", ".wall[aria-busy=false]"),
        ("map", "map", ".blocks[aria-busy=false]"),
        ("colours", "search?q=50%25 blue 25%25 green", ".tile .loaded"),
    ):
        page.goto(address + view)
        save(page, name, ready)
    page.goto(f"{address}sketch")
    for colour, down in ("purple", 0.15), ("orange", 0.45), ("black", 0.85):
        paint(page, colour, down)
    page.wait_for_timeout(1000)
    save(page, "sketch", ".tile .loaded")
    client.add(backup)
    client.wait()
    page.goto(f"{address}duplicates")
    page.get_by_role("button", name="Tick the proved extras").click()
    page.wait_for_selector("input:checked")
    page.evaluate(AS_HOME, str(backup.parent))
    save(page, "review", "input:checked")


def make_copies(photos: Path, backup: Path) -> None:
    backup.mkdir()
    for name in ("IMG_0003.jpg", "IMG_0011.jpg"):
        shutil.copy2(photos / name, backup)
        with Image.open(photos / name) as photo:
            photo.reduce(2).save(backup / f"small {name}")
            photo.crop((20, 20, photo.width - 60, photo.height - 30)).save(backup / f"crop {name}")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        os.environ["HUEMAP_HOME"] = f"{scratch}/home"
        photos, backup = Path(scratch, "Pictures"), Path(scratch, "Backup")
        photos.mkdir()
        for seed in range(PHOTOS):
            landscape(np.random.default_rng(seed)).save(photos / f"IMG_{seed:04}.jpg", quality=92)
        make_copies(photos, backup)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page(viewport={"width": 1280, "height": 760}, color_scheme="dark")
        with Client() as client:
            gallery = launch.running_gallery(Places.of_user())
            try:
                client.add(photos)
                client.wait()
                shoot(page, gallery.address, client, backup)
            finally:
                os.kill(gallery.pid, signal.SIGTERM)
                client.stop()


if __name__ == "__main__":
    main()
