"""The trash, through the gallery's requests: nothing is lost, and Undo gives all back."""

import json
import os
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harness import AWKWARD_NAMES, PatientClient, detailed, eventually, save, scene, xmp
from huemap_plugins.gallery.trash import moving
from huemap_protocol import path_of, replies, uri_of


class Tab:
    """This sends what the page does."""

    def __init__(self, gallery):
        self.gallery = gallery
        self.trash = Path(gallery.environment["XDG_DATA_HOME"]) / "Trash"

    def post(self, path, message):
        reply = self.gallery.request(f"api/{path}", json.dumps(message).encode())
        assert reply.status == 200, reply.body
        return json.loads(reply.body)

    def cards(self):
        groups = self.post("ask", {"type": "review", "limit": 100})["groups"]
        return {Path(path_of(m["uri"])): m for group in groups for m in group["matches"]}

    def plan(self, files, cards=None, with_set=False):
        cards = cards or self.cards()
        ticks = [
            {
                "id": card["id"],
                "stamp": card["stamp"],
                "identical": card.get("spare") == "identical",
                "companions": [
                    f["stamp"] for f in card.get("rest_of_set", []) if with_set and f["stamp"]
                ],
            }
            for card in map(cards.get, files)
        ]
        request = {"type": "plan_trash", "ticks": ticks}
        while progress := (reply := self.post("trash/plan", request)).get("progress"):
            request["resume"] = progress["resume"]
        return reply

    def run(self, plan, direction="move"):
        while not (outcome := self.post(f"trash/{direction}", plan["batch"]))["finished"]:
            pass
        return outcome


@pytest.fixture(scope="module")
def client(shared_gallery):
    with PatientClient() as client:
        client.index(shared_gallery.home.photos)
        yield client


@pytest.fixture
def tab(shared_gallery):
    return Tab(shared_gallery)


@pytest.fixture
def top(shared_gallery, client, tab, request):
    """A folder of this test's own, in an otherwise empty library."""
    (folder := shared_gallery.home.photos / request.node.name).mkdir()
    yield folder
    shutil.rmtree(folder)
    shutil.rmtree(tab.trash, ignore_errors=True)


def twins(top, *names, seed=1):
    return [Path(save(scene(seed), top / name, format="JPEG")) for name in names]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def reasons(files):
    return [each["reason"] for each in files]


def test_undo_restores_the_batch_with_its_keywords_also_after_a_restart(top, client, tab):
    kept, *going = twins(top, "a.jpg", *(f"{d}/{n}" for d in "xy" for n in AWKWARD_NAMES))
    client.wait()
    client.tag("mine", going[0])
    before, plan = contents(top), tab.plan(going)
    assert (plan["files"], plan["bytes"]) == (len(going), len(going) * kept.stat().st_size)
    assert contents(top) == before
    assert tab.run(plan)["files"] == len(going) and list(contents(top)) == [kept]
    notes = [note.read_text().split("\n")[1] for note in (tab.trash / "info").iterdir()]
    assert {path_of(note.replace("Path=", "file://")) for note in notes} == set(map(str, going))
    client.wait()
    (top / "y").rmdir()
    tab.gallery.end()
    assert tab.post("trash/undoable", None)[0]["files"] == len(going)
    assert tab.run(plan, "undo")["skipped"] == []
    assert contents(top) == before and not contents(tab.trash)
    client.wait()
    eventually(lambda: client.keywords(going[0]) and not client.keywords(kept))


def test_undo_overwrites_nothing_and_takes_no_stranger_from_the_trash(top, client, tab):
    _, taken, emptied = twins(top, "a.jpg", "b.jpg", "c.jpg")
    client.wait()
    tab.run(plan := tab.plan([taken, emptied]))
    taken.write_bytes(b"new")
    (tab.trash / "files" / "c.jpg").write_bytes(b"trashed later")
    assert len(tab.run(plan, "undo")["skipped"]) == 2
    assert taken.read_bytes() == b"new" and not emptied.exists()
    taken.unlink()
    assert tab.run(plan, "undo")["files"] == 1 and taken.exists()


def test_two_tabs_cannot_take_the_last_file(top, client, tab):
    files = twins(top, "a.jpg", "b.jpg")
    client.wait()
    assert (
        reasons(tab.plan(files)["refused"])
        == ["every file of its group is ticked, and one must stay"] * 2
    )
    with ThreadPoolExecutor() as threads:
        outcomes = threads.map(tab.run, [tab.plan([file]) for file in files])
    assert sorted(outcome["files"] for outcome in outcomes) == [0, 1]
    assert len(contents(top)) == 1


@pytest.mark.parametrize("when", ["before the plan", "before the move"])
def test_a_change_of_either_file_stops_its_move(top, client, tab, when):
    pairs = [twins(top, f"{n}/a.jpg", f"{n}/a copy.jpg", seed=n) for n in range(4)]
    client.wait()
    going, cards = [copy for _, copy in pairs], tab.cards()
    plan = when == "before the move" and tab.plan(going)
    for file in (pairs[0][0], pairs[1][1]):
        # An edit that keeps the size and the time.
        was = file.stat()
        file.write_bytes(file.read_bytes()[:-3] + b"\0\xff\xd9")
        os.utime(file, ns=(was.st_atime_ns, was.st_mtime_ns))
    pairs[2][0].unlink()
    pairs[2][0].symlink_to(pairs[2][1])
    tab.run(plan or tab.plan(going, cards))
    assert [file.exists() for file in going] == [True, True, True, False]


def test_a_set_goes_as_far_as_it_has_twins_or_is_ticked(top, client, tab):
    _, copy = twins(top, "Photos/a.jpg", "Backup/a.jpg")
    for folder in ("Photos", "Backup"):
        (top / folder / "a.xmp").write_bytes(xmp("sea"))
    (top / "Backup" / "a.MOV").write_bytes(b"film")
    client.wait()
    shown = {Path(path_of(file["uri"])).name for file in tab.cards()[copy]["rest_of_set"]}
    assert shown == {"a.xmp", "a.MOV"}
    assert tab.plan([copy], with_set=True)["reasons"] == {"identical": 1, "twin": 1, "no twin": 1}
    save(scene(9), raw := top / "Backup" / "a.dng", format="JPEG")
    client.wait()
    # A RAW that stays needs its sidecar.
    assert tab.plan([copy])["reasons"] == {"identical": 1}
    raw.unlink()
    client.wait()
    tab.run(tab.plan([copy]))
    assert os.listdir(top / "Backup") == ["a.MOV"]


def test_the_plan_warns_when_the_better_file_goes(top, client, tab):
    large = Path(save(detailed(0), top / "large.jpg", quality=95))
    small = Path(save(detailed(0).reduce(2), top / "small.jpg"))
    client.wait()
    assert [tab.plan([file])["reasons"] for file in (small, large)] == [
        {"lesser": 1},
        {"better": 1},
    ]


def test_two_identical_small_copies_can_both_go_for_the_large_one(top, client, tab):
    save(detailed(0), top / "large.jpg", quality=95)
    small = [Path(save(detailed(0).reduce(2), top / f"{name}.jpg")) for name in "ab"]
    client.wait()
    assert tab.plan(small)["reasons"] == {"lesser": 2}


def test_a_file_that_a_link_or_a_program_needs_stays(top, client, tab):
    _, *needed = twins(top, "a.jpg", "linked.jpg", "My.photoslibrary/originals/b.jpg")
    (top / "album").symlink_to(needed[0])
    client.wait()
    plan = tab.plan(needed)
    assert (plan["files"], len(plan["refused"])) == (0, 2)


@pytest.mark.parametrize("step", ["plan", "move", "undo", "undoable"])
def test_the_requests_are_guarded_as_all_others_are(top, client, tab, step):
    files = twins(top, "a.jpg", "b.jpg")
    client.wait()
    body, request = json.dumps(tab.plan(files[1:])["batch"]).encode(), tab.gallery.request
    assert request(f"/api/trash/{step}", body).status == 403
    for headers in (
        {"Origin": "null"},
        {"Host": "photos.example"},
        {"Sec_Fetch_Site": "cross-site"},
    ):
        assert request(f"api/trash/{step}", body, **headers).status == 403
    assert request(f"api/trash/{step}").status == 405
    by_path = {"type": "plan_trash", "ticks": [{"id": uri_of(files[1]), "stamp": ""}]}
    if step != "undoable":
        assert (
            request(
                f"api/trash/{step}", json.dumps(by_path if step == "plan" else "../a").encode()
            ).status
            == 400
        )
    assert all(file.exists() for file in files)


def move_of(file, keeper):
    states = [
        (uri_of(p), (s := p.stat()).st_size, s.st_mtime_ns, s.st_ctime_ns) for p in (file, keeper)
    ]
    return replies.Move(*(replies.FileState(*state) for state in states), "identical")


def test_a_keeper_that_goes_during_the_move_brings_the_file_back(tmp_path, monkeypatch):
    keeper, file = twins(tmp_path.resolve(), "a.jpg", "b.jpg")
    monkeypatch.setattr(moving.freedesktop, "XDG_DATA_HOME", bytes(tmp_path))
    monkeypatch.setattr(moving.freedesktop, "HOMETRASH_B", bytes(tmp_path / "Trash"))
    rename = moving.freedesktop.trash_move
    monkeypatch.setattr(moving.freedesktop, "trash_move", lambda *a: (keeper.unlink(), rename(*a)))
    with pytest.raises(moving.NotMovedError):
        moving.to_trash(move_of(file, keeper))
    assert list(contents(tmp_path.resolve())) == [file]


ON_OTHER_DISK = """
import os, sys
from huemap_plugins.gallery.trash import moving
from huemap_protocol import replies, uri_of
found = {path: os.stat(path) for path in sys.argv[1:]}
states = ((uri_of(p), s.st_size, s.st_mtime_ns, s.st_ctime_ns) for p, s in found.items())
try:
    trashed = moving.to_trash(replies.Move(*(replies.FileState(*s) for s in states), "identical"))
    print(trashed.stored_uri)
    moving.restore(trashed)
except moving.NoTrashError as error:
    print(error)
assert os.listdir(os.path.dirname(sys.argv[1])) == ["b.jpg"]
"""


@pytest.mark.parametrize(
    ("mounting", "said"),
    [
        ("mount -t tmpfs none disk", "disk/.Trash-0/files/b.jpg"),
        ("mount -t tmpfs none disk && touch disk/.Trash-0", "has no trash"),
        ("mkdir elsewhere && mount --bind elsewhere disk", "has no trash"),
    ],
)
def test_another_disk_uses_its_own_trash_or_says_that_it_has_none(tmp_path, mounting, said):
    top, unshare = tmp_path.resolve(), ["unshare", "--user", "--map-root-user", "--mount"]
    if subprocess.run([*unshare, "true"], check=False).returncode:
        pytest.skip("no mount namespace can be made here")
    twins(top, "a.jpg")
    script = f'mkdir disk && {mounting} && mkdir disk/x && cp a.jpg disk/x/b.jpg && exec "$@"'
    command = [sys.executable, "-c", ON_OTHER_DISK, top / "disk/x/b.jpg", top / "a.jpg"]
    scratch = {**os.environ, "HOME": str(top), "XDG_DATA_HOME": str(top / "data")}
    output = subprocess.check_output(
        [*unshare, "sh", "-c", script, "sh", *command], cwd=top, env=scratch, text=True
    )
    assert said in output and not contents(top / "data")


@pytest.mark.parametrize("seed", range(int(os.environ.get("HUEMAP_TEST_HISTORIES", 3))))
def test_trashing_at_random_never_loses_a_last_file(top, client, tab, seed):
    dice, shots, sidecars = random.Random(seed), {}, {}
    for shot in range(5):
        picture = detailed(shot).reduce(2)
        for folder in dice.sample("abcd", dice.randint(2, 4)):
            version = dice.choice([picture, picture, picture.reduce(2)])
            shots[file := Path(save(version, top / folder / f"{shot}.jpg"))] = shot
            if dice.random() < 0.4:
                sidecars[file.with_suffix(".xmp")] = xmp(dice.choice("xy"))
    for file, content in sidecars.items():
        file.write_bytes(content)

    def present():
        return {shot for file, shot in shots.items() if file.exists() and not file.is_symlink()}

    def meddle():
        """Change a file as another program might. What that loses is not the gallery's doing."""
        if not (files := [file for file in shots if file.exists()]):
            return
        file, change = dice.choice(files), dice.randrange(3)
        shot = shots.pop(file)
        if change == 0:
            save(scene(dice.randrange(10**6)), file)
        elif change == 1:
            shots[file.rename(file.with_name(f"{shot} moved {dice.random()}.jpg"))] = shot
        else:
            file.unlink()

    batches, trashed = [], {}
    for _ in range(3):
        client.wait()
        cards, plans = tab.cards(), []
        for _ in range(3):
            plans.append(tab.plan([file for file in cards if dice.random() < 0.35], cards))
            if dice.random() < 0.4:
                meddle()
        for tabs in (plans[:2], plans[2:]):
            if dice.random() < 0.5:
                meddle()
            before, alive = contents(top), present()
            with ThreadPoolExecutor() as threads:
                list(threads.map(tab.run, tabs))
            after = contents(top)
            assert present() == alive
            assert all(before[file] in after.values() for file in sidecars if file in before)
            trashed |= {file: before[file] for file in before.keys() - after.keys()}
            batches += tabs
    assert trashed and sorted(contents(tab.trash / "files").values()) == sorted(trashed.values())
    before = contents(top)
    for plan in dice.sample(batches, len(batches)):
        assert tab.run(plan, "undo")["skipped"] == []
    assert contents(top) == before | trashed
