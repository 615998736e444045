"""Kill the daemon at random moments of indexing and tagging, and see what is lost.

python benchmarks/kills.py
"""

import argparse
import random
import threading
import time
from pathlib import Path

import psutil

from edits import write_library
from huemap_protocol import Client, HuemapError
from product import daemon_in, report, scratch_folder

PHOTOS_A_KILL = 10
LONGEST_LIFE_SECONDS = 0.6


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
        if "huemap_daemon.indexing.workers.main" in (process.info["cmdline"] or ())
        and (process.info["environ"] or {}).get("HUEMAP_HOME") == str(home)
    ]


def kills(scratch: Path, count: int) -> None:
    root, home, dice = scratch / "killed", scratch / "home-killed", random.Random(1)
    waiting = write_library(scratch / "waiting", range(count * PHOTOS_A_KILL))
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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    with scratch_folder() as folder:
        kills(folder, parser.parse_args().kills)
