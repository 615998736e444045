"""Kills at random moments, and queries during a burst of files.

python benchmarks/resilience.py DATA
"""

import argparse
import functools
import os
import random
import shutil
import threading
import time
from pathlib import Path

import cv2
import numpy as np
import psutil

from huemap_protocol import Client, HuemapError
from large_library import sources, variant
from product import daemon_in, report, scratch_folder, seconds_of, seconds_until

PHOTOS_A_KILL = 10
LONGEST_LIFE_SECONDS = 0.7


def make_photos(data: Path, folder: Path, count: int) -> list[Path]:
    dice, files = np.random.default_rng(count), []
    for number in range(count):
        files.append(folder / str(number // 500) / f"{number}.jpg")
        files[-1].parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(files[-1]), variant(sources(data), dice), [cv2.IMWRITE_JPEG_QUALITY, 75])
    return files


def answers(client: Client, photos: list[Path]) -> object:
    client.wait()
    lists = [client.similar(photo) for photo in photos[::20]] + [client.search("teal", limit=500)]
    return [[(match.path, match.picture, match.score) for match in found] for found in lists]


def tag_until_killed(photos: list[Path], word: str, acknowledged: set[tuple[Path, str]]) -> None:
    with Client(start=False) as client:
        for photo in photos:
            try:
                client.tag(word, photo)
            except HuemapError:
                return
            acknowledged.add((photo, word))
            time.sleep(0.01)


def workers_of(home: Path) -> list[psutil.Process]:
    return [
        process
        for process in psutil.process_iter(["cmdline", "environ"])
        if "huemap_daemon.workers.main" in (process.info["cmdline"] or ())
        and (process.info["environ"] or {}).get("HUEMAP_HOME") == str(home)
    ]


def kills(data: Path, scratch: Path, count: int) -> None:
    root, home, dice = scratch / "killed", scratch / "home-killed", random.Random(1)
    waiting = make_photos(data, scratch / "waiting", count * PHOTOS_A_KILL)
    root.mkdir()
    photos: list[Path] = []
    acknowledged: set[tuple[Path, str]] = set()
    with daemon_in(home) as client:
        client.add(root)
        for kill in range(count):
            arriving = waiting[kill * PHOTOS_A_KILL : (kill + 1) * PHOTOS_A_KILL]
            photos += [photo.rename(root / photo.name) for photo in arriving]
            daemon = psutil.Process(client.status().pid)
            chosen = dice.sample(photos, min(len(photos), 100))
            tagger = threading.Thread(
                target=tag_until_killed, args=[chosen, f"w{kill}", acknowledged]
            )
            tagger.start()
            time.sleep(dice.uniform(0, LONGEST_LIFE_SECONDS))
            daemon.kill()
            tagger.join()
        time.sleep(1)
        report(f"workers left behind by {count} kills", len(workers_of(home)), at_most=0)
        disturbed = answers(client, photos)
        kept = {(photo, each.keyword) for photo in photos for each in client.keywords(photo)}
    report(
        f"keywords lost, of {len(acknowledged):,} acknowledged", len(acknowledged - kept), at_most=0
    )
    with daemon_in(scratch / "home-calm") as client:
        client.add(root)
        same = answers(client, photos) == disturbed
    report("the results equal those of an undisturbed run (1 is yes)", same, at_least=1)


def burst(data: Path, scratch: Path, count: int) -> None:
    root = Path(shutil.copytree(data / "wang", scratch / "burst"))
    root.chmod(0o700)
    queries, dice = sorted(root.iterdir()), random.Random(1)
    waiting = make_photos(data, scratch / "card", count)
    with daemon_in(scratch / "home-burst") as client:
        client.add(root)
        client.wait()

        def query_ms() -> float:
            time.sleep(0.02)
            similar = functools.partial(client.similar, dice.choice(queries))
            return 1000 * seconds_of(dice.choice([similar, lambda: client.search("teal")]))

        idle = float(np.percentile([query_ms() for _ in range(300)], 99))
        if not os.fork():
            for photo in waiting:
                shutil.copyfile(photo, root / f"new-{photo.name}")
            os._exit(0)
        busy: list[float] = []

        def through_pixels() -> bool:
            busy.extend(query_ms() for _ in range(25))
            status = client.status()
            return status.photos == count + len(queries) and not status.stages["pixels"]

        report(f"a burst of {count:,} files is through pixels, s", seconds_until(through_pixels))
        report("  and through every stage, s more", seconds_of(client.wait))
    report("query time when idle, 99th percentile, ms", idle)
    report("  during the burst", float(np.percentile(busy, 99)), at_most=round(max(5 * idle, 50)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--burst", type=int, default=50_000)
    arguments = parser.parse_args()
    with scratch_folder() as folder:
        if arguments.kills:
            kills(arguments.data, folder, arguments.kills)
        if arguments.burst:
            burst(arguments.data, folder, arguments.burst)
