"""`huemap unique`: an empty list means that the folder holds nothing of its own."""

import os
import shutil
from pathlib import Path

import pytest
from PIL import Image

from harness import AWKWARD_NAMES, PatientClient, detailed, save, scene
from huemap_protocol import HuemapError


@pytest.fixture(scope="module")
def client(shared_home):
    with PatientClient() as client:
        client.index(shared_home.photos)
        yield client


@pytest.fixture
def folders(shared_home, client):
    """A folder with files of every kind, and an exact backup of it."""
    photos, backup = shared_home.photos / "Photos", shared_home.photos / "Backup"
    for seed, name in enumerate(AWKWARD_NAMES):
        save(scene(seed), photos / "2020" / name, format="JPEG")
    for name in ("notes.txt", ".hidden", "cut.jpg", ".picasaoriginals/a.jpg", "2020/film.mov"):
        write(photos / name, name.encode() * 5000)
    shutil.copytree(photos, backup)
    yield photos, backup
    for each in shared_home.photos.iterdir():
        shutil.rmtree(each)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def verdicts(client, folder):
    return {os.path.relpath(file.path, folder): file.verdict for file in client.unique(folder)}


def test_an_exact_backup_holds_nothing_of_its_own(shared_home, client, folders):
    _, backup = folders
    assert shared_home.run("unique", backup).stdout == ""
    found = shared_home.json("unique", backup)
    assert (found["matches"], found["checked"]) == ([], len(AWKWARD_NAMES) + 5)


def test_every_file_without_a_twin_is_listed_and_sorted(shared_home, client, folders):
    photos, backup = folders
    save(scene(50), backup / "only.jpg")
    shutil.copy(backup / "only.jpg", backup / "only again.jpg")
    for seed, (large, small) in enumerate([(backup, photos), (photos, backup)]):
        save(detailed(seed), large / f"{seed}.jpg", quality=95)
        save(detailed(seed).resize((600, 450), Image.LANCZOS), small / f"{seed}.jpg")
    write(backup / ".git" / "config", b"mine")
    # This byte lies between the blocks of the fingerprint.
    with (backup / "2020" / "film.mov").open("r+b") as film:
        film.seek(10_000)
        film.write(b"!")
    os.mkfifo(backup / "pipe")
    client.wait()
    assert verdicts(client, backup) == {
        "only.jpg": "only here",
        "only again.jpg": "only here",
        "0.jpg": "better here",
        "1.jpg": "lesser here",
        **dict.fromkeys([".git/config", "2020/film.mov", "pipe"], "not a picture"),
    }
    listed = shared_home.run("unique", backup, "-0").stdout.split("\0")[:-1]
    assert listed == sorted(str(backup / name) for name in verdicts(client, backup))


@pytest.mark.parametrize("twin", ["link", "hard link", "in the trash", "in a program's library"])
def test_what_only_seems_to_be_a_twin(client, folders, twin):
    photos, backup = folders
    own = Path(save(scene(60), backup / "a.jpg"))
    if twin == "link":
        (photos / "a.jpg").symlink_to(own)
    elif twin == "hard link":
        # The link is another file than this second copy, but still goes with the folder's first.
        os.link(own, photos / "a.jpg")
    else:
        place = ".Trash-1000/files" if twin == "in the trash" else "My.photoslibrary/originals"
        write(photos / place / "a.jpg", own.read_bytes())
    shutil.copy(own, backup / "b.jpg")
    assert set(verdicts(client, backup)) == {"a.jpg", "b.jpg"}


def test_a_part_that_is_offline_is_an_error_and_offers_no_twin(shared_home, client, folders):
    photos, backup = folders
    disk = backup / "disk"
    shutil.copy(save(scene(70), disk / "a.jpg"), photos / "a.jpg")
    client.index(disk)
    assert verdicts(client, photos) == {}
    disk.rename(shared_home.folder / "away")
    assert "disk is offline" in shared_home.error("unique", backup)
    assert verdicts(client, photos) == {"a.jpg": "only here"}
    client.remove(disk)


def test_a_folder_that_cannot_be_checked_is_an_error(shared_home, client, folders):
    for folder, cause in [
        (shared_home.folder, "not in a watched folder"),
        (folders[1] / "missing", "no such folder"),
        (folders[1] / "notes.txt", "not a directory"),
    ]:
        with pytest.raises(HuemapError, match=cause):
            client.unique(folder)
