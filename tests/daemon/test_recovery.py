"""Kills, damaged caches and upgrades."""

import json
import os
import random
import shutil
import sqlite3
from contextlib import closing

import psutil
import pytest

from harness import TEAL, eventually, paths, save, scene
from huemap_daemon.storage.catalog import connection
from huemap_protocol import requests


def fill(home, count):
    return [save(scene(seed), home.photos / str(seed % 7) / f"{seed}.jpg") for seed in range(count)]


def answers(client, photos):
    queries = [client.similar(photo) for photo in photos[:10]] + [client.search("green")]
    return [[(match.path, match.picture, match.score) for match in query] for query in queries]


def is_gone(worker):
    try:
        return worker.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_kills_lose_nothing_acknowledged_and_leave_no_worker(home, client):
    photos, dice = fill(home, 900), random.Random(1)
    client.add(home.photos)
    for kill in range(5):
        reached = client.status().photos + dice.randrange(150)
        eventually(lambda: client.status().photos >= min(reached, len(photos)))  # noqa: B023
        client.tag(f"word{kill}", photos[kill])
        daemon = home.daemon
        workers = daemon.children()
        daemon.kill()
        eventually(lambda: all(map(is_gone, workers)))  # noqa: B023
    assert client.wait().skipped == 0
    assert [paths(client.search(f"word{kill}")) for kill in range(5)] == [[p] for p in photos[:5]]
    disturbed = answers(client, photos)
    client.stop()
    shutil.rmtree(home.places.cache)
    client.wait()
    assert answers(client, photos) == disturbed


def scramble(file, start=0):
    size = file.stat().st_size
    with file.open("r+b") as opened:
        opened.seek(start)
        opened.write(random.Random(1).randbytes(max(0, size - start)))


def scramble_catalog(cache, start):
    with closing(sqlite3.connect(cache / connection.FILE_NAME)) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    scramble(cache / connection.FILE_NAME, start)


HARMS = {
    "catalog": lambda cache: scramble_catalog(cache, 0),
    "catalog's last pages": lambda cache: scramble_catalog(cache, 200_000),
    "catalog deleted": lambda cache: [file.unlink() for file in cache.glob("catalog.*")],
    "arrays": lambda cache: [scramble(file) for file in cache.glob("index/*.look")],
    "arrays cut": lambda cache: [os.truncate(file, 10) for file in cache.glob("index/*.look")],
    "checkpoint": lambda cache: scramble(cache / "index" / "checkpoint.json"),
    "maps": lambda cache: [scramble(file, 500) for file in cache.glob("maps/*/weights.npy")],
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_damaged_cache_is_rebuilt_unaided(home, client, harm):
    photos = fill(home, 31)
    client.index(home.photos)
    # A deletion brings the checkpoint forward.
    os.remove(photos.pop())
    client.wait()
    client.tag("mine", photos[0])
    before = answers(client, photos)
    client.stop()
    HARMS[harm](home.places.cache)
    eventually(lambda: client.wait() and answers(client, photos) == before)
    assert paths(client.search("mine")) == photos[:1]
    assert sorted(client.everything()) == sorted(photos)


@pytest.mark.parametrize("query", ["search green", "duplicates --extras", "tag list", "map"])
def test_a_piped_query_says_when_its_answer_is_incomplete(home, client, query):
    fill(home, 300)
    client.index(home.photos)
    assert "incomplete" not in home.run(*query.split()).stderr
    client.stop()
    HARMS["catalog"](home.places.cache)
    client.pause()
    assert "incomplete" in home.run(*query.split()).stderr


def test_a_start_after_a_kill_catches_up_from_the_journal(home, client):
    photos = fill(home, 20)
    client.index(home.photos)
    os.remove(photos.pop())
    client.wait()
    newest = save(scene(1, TEAL), home.photos / "newest.jpg")
    client.wait()
    home.daemon.kill()
    home.places.log.write_text("")
    client.wait()
    assert sorted(client.everything()) == sorted([*photos, newest])
    assert "building the index" not in home.places.log.read_text()


def test_features_are_upgraded_from_previews_while_the_old_ones_answer(home, client, tmp_path):
    photos = fill(home, 1500)
    client.index(home.photos)
    fresh = answers(client, photos)
    client.stop()
    with closing(sqlite3.connect(home.places.cache / connection.FILE_NAME)) as db, db:
        (fields,) = db.execute("SELECT description FROM layouts WHERE id = 1").fetchone()
        older = [[name, version - 1, *shape] for name, version, *shape in json.loads(fields)]
        db.execute("UPDATE layouts SET description = ? WHERE id = 1", [json.dumps(older)])
    # With the photos away, only the previews can serve.
    home.photos.rename(tmp_path / "away")

    client.pause()
    eventually(lambda: client.status().offline == len(photos))
    assert client.status().stages["features"] > len(photos) / 2
    assert not client.search("green").complete
    assert answers(client, photos) == fresh
    client.resume()
    client.wait()
    assert answers(client, photos) == fresh and client.search("green").complete
    assert sum(node.count for node in client.ask(requests.MapNodes()).nodes) == len(photos)
