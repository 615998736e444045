"""A library that is large enough to be prefiltered, as its config has it."""

import numpy as np

from harness import ORANGE, eventually, paths, save, scene


def test_a_prefiltered_library_answers_alike_through_change_and_damage(home, client):
    files = [
        save(scene(seed, size=(64, 48)), home.photos / "old" / f"{seed}.jpg") for seed in range(530)
    ]
    client.index(home.photos)

    def answers():
        return [
            paths(client.similar(files[0])),
            *(paths(client.search(t)) for t in ("teal", "red")),
        ]

    exact, prefilter = answers(), home.places.cache / "sieve"
    assert not prefilter.exists()
    home.configure(f"exact_up_to = 50\nroots = [{str(home.photos)!r}]")
    eventually((prefilter / "checksums.json").exists)
    assert answers() == exact

    client.stop()
    content = (prefilter / "palettes.npy").read_bytes()
    (prefilter / "palettes.npy").write_bytes(content[:200].ljust(len(content), b"\0"))
    assert answers() == exact
    damaged = (prefilter / "checksums.json").stat().st_mtime_ns
    eventually(lambda: any(each.stat().st_mtime_ns > damaged for each in prefilter.glob("*.json")))

    newer = save(scene(0, ORANGE), home.photos / "new.jpg")
    client.wait()
    assert paths(client.search("orange", limit=1)) == [newer]
    for file in files[1:500]:
        (home.photos / file).unlink()
    client.wait()
    assert paths(client.search("orange", limit=1)) == [newer]
    eventually(lambda: not prefilter.exists())


def test_nothing_of_a_removed_folder_is_left_in_the_prefilter_or_the_visual_words(home, client):
    for seed in range(530):
        save(scene(seed, size=(64, 48)), home.photos / "stays" / f"{seed}.jpg")
    save(scene(0, ORANGE), home.photos / "goes" / "private.jpg")
    home.configure("exact_up_to = 50")
    client.index(home.photos / "goes")
    client.index(home.photos / "stays")
    eventually((home.places.cache / "sieve").exists)

    def traces():
        """Of the first row."""
        palette = np.load(home.places.cache / "sieve" / "palettes.npy")[0, :, 0]
        return palette.any(), np.load(home.places.cache / "words" / "covered.npy")[0]

    assert traces() == (True, True)
    client.remove(home.photos / "goes")
    assert traces() == (False, False)
