"""Real mounts that come and go, in a mount namespace that only the daemon shares."""

import os
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

from harness import HUEMAP, ORANGE, TEAL, eventually, paths, save, scene
from huemap_daemon.scanning import mounts
from huemap_daemon.scanning.mounts import parse_mounts
from huemap_protocol import HuemapError, requests
from mount_namespace import Namespace


@pytest.fixture
def namespace(home, tmp_path):
    """`disk` and `other` are file systems of their own, with a teal and an orange `a.jpg`."""
    if not shutil.which("unshare"):
        pytest.skip("unshare is not installed")
    save(scene(1, TEAL), tmp_path / "teal" / "a.jpg")
    save(scene(2, ORANGE), tmp_path / "orange" / "a.jpg")
    namespace = Namespace(tmp_path)
    if not namespace.tries("mkdir disk other && mount -t tmpfs x disk && mount -t tmpfs x other"):
        pytest.skip("this user may not mount in a namespace")
    namespace.run("cp teal/a.jpg disk && cp orange/a.jpg other")
    yield namespace
    namespace.close()


def state(client):
    status = client.status()
    return status.photos, status.offline


def test_a_second_view_of_a_disk_is_no_twin_and_its_empty_mount_point_is_no_answer(
    home, client, namespace
):
    namespace.run("cp disk/a.jpg disk/b.jpg && mkdir -p photos/backup/disk photos/view")
    namespace.run("mount --bind disk photos/backup/disk && mount --bind disk photos/view")
    namespace.start_daemon()
    client.index(home.photos)
    found = client.unique(home.photos / "backup")
    assert [(Path(file.path).name, bool(file.doubted_uri)) for file in found] == [
        ("a.jpg", True),
        ("b.jpg", True),
    ]
    namespace.run("umount photos/backup/disk")
    with pytest.raises(HuemapError, match="offline"):
        client.unique(home.photos / "backup")


@pytest.mark.parametrize("point", ["photos", "photos/below"])
def test_an_unplugged_disk_is_offline_and_returns_with_no_decode(home, client, namespace, point):
    photo = str(home.folder / point / "a.jpg")
    namespace.run(f"mkdir -p {point} && mount --bind disk {point}")
    namespace.start_daemon()
    client.index(home.photos)
    client.pause()

    namespace.run(f"umount {point}")
    eventually(lambda: state(client) == (1, 1))
    client.wait()
    (match,) = client.search("teal")
    assert (match.path, match.offline) == (photo, True)
    assert client.ask(requests.Render(match.id)).frames[0].startswith(b"\xff\xd8")
    assert paths(client.similar(photo)) == []

    namespace.run(f"rmdir {point}")
    client.stop()
    namespace.start_daemon()
    client.wait()
    assert state(client) == (1, 1)

    namespace.run(f"mkdir {point} && mount --bind disk {point}")
    eventually(lambda: state(client) == (1, 0))
    assert client.wait().pending == 0
    assert home.daemon.children() == []
    namespace.run(f"cp orange/a.jpg {point}/b.jpg")
    eventually(lambda: client.search("orange"))


@pytest.mark.parametrize("while_stopped", [False, True])
def test_a_disk_is_followed_to_another_mount_point(home, client, namespace, while_stopped):
    namespace.run("mount --bind disk photos")
    namespace.start_daemon()
    client.index(home.photos)
    client.tag("holiday", home.photos / "a.jpg")
    client.stop() if while_stopped else client.pause()
    namespace.run("umount photos && mkdir photos1 && mount --bind disk photos1")
    namespace.start_daemon()
    status = client.wait()
    moved = str(home.folder / "photos1" / "a.jpg")
    assert [(root.path, root.offline) for root in status.roots] == [
        (str(Path(moved).parent), False)
    ]
    assert [(match.path, match.offline) for match in client.search("holiday")] == [(moved, False)]
    assert not while_stopped or home.daemon.children() == []
    client.remove(home.folder / "photos1")
    assert client.status().roots == []


def test_another_disk_is_not_mistaken_for_the_root(home, client, namespace):
    namespace.run("mount --bind disk photos")
    namespace.start_daemon()
    client.index(home.photos)
    namespace.run("umount photos && mount --bind other photos")
    (root,) = client.wait().roots
    assert root.offline and "not mounted" in root.problem
    assert (len(client.search("teal")), len(client.search("orange"))) == (1, 0)

    client.index(home.photos)
    assert [match.offline for match in client.search("orange")] == [False]
    namespace.run("umount photos && mount --bind disk photos")
    client.wait()
    assert [match.offline for match in (*client.search("teal"), *client.search("orange"))] == [
        False,
        True,
    ]


def test_cards_that_take_turns_keep_their_own_keywords(home, client, namespace):
    namespace.run("mkdir photos/card && mount --bind disk photos/card")
    namespace.start_daemon()
    client.index(home.photos)
    client.tag("first", home.photos / "card" / "a.jpg")
    namespace.run("umount photos/card && touch other/a.jpg && mount --bind other photos/card")
    client.wait()
    client.tag("second", home.photos / "card" / "a.jpg")
    client.untag("first", home.photos / "card" / "a.jpg")
    assert [[match.offline for match in client.search(w)] for w in ("first", "second")] == [
        [True],
        [False],
    ]


def test_the_place_that_a_disk_has_left_can_be_added_anew(home, client, namespace):
    namespace.run("mount --bind disk photos")
    namespace.start_daemon()
    client.index(home.photos)
    namespace.run("umount photos && mkdir photos1 && mount --bind disk photos1")
    client.wait()
    namespace.run("mount --bind other photos")
    status = client.index(home.photos)
    assert (status.photos, status.offline, len(status.roots)) == (2, 0, 2)


def test_a_disk_that_is_away_while_the_cache_is_lost_is_indexed_on_its_return(
    home, client, namespace
):
    home.configure(f'roots = ["{home.photos}"]')
    namespace.start_daemon()
    assert client.wait().photos == 0
    namespace.run("mount --bind disk photos")
    eventually(lambda: state(client) == (1, 0))


def test_an_empty_folder_in_the_place_of_the_root_is_not_a_deletion(home, client, tmp_path):
    save(scene(1), home.photos / "a.jpg")
    client.index(home.photos)
    away = home.photos.rename(tmp_path / "away")
    home.photos.mkdir()
    client.wait()
    assert state(client) == (1, 1)
    away.rename(home.photos)
    eventually(lambda: state(client) == (1, 0))


@pytest.mark.parametrize("while_stopped", [False, True])
def test_a_root_that_another_program_makes_anew_is_not_a_deletion(home, client, while_stopped):
    for seed in range(3):
        save(scene(seed), home.photos / f"{seed}.jpg")
    client.index(home.photos)
    client.stop() if while_stopped else None
    away = home.photos.rename(home.folder / "away")
    save(scene(9), home.photos / "0.jpg")
    assert "another folder" in client.wait().roots[0].problem
    assert state(client) == (3, 3)
    shutil.rmtree(home.photos)
    shutil.copytree(away, home.photos)
    client.wait()
    assert state(client) == (3, 0)


@pytest.mark.parametrize("to", ["the same disk", "below a new folder", "another disk"])
def test_adding_the_new_place_of_a_moved_root_drops_the_old_one(home, client, namespace, to):
    save(scene(3), home.photos / "trip" / "b.jpg")
    (home.photos / "broken.jpg").write_text("not a picture")
    namespace.start_daemon()
    client.index(home.photos)
    client.tag("mine", home.photos / "trip" / "b.jpg")
    added, place = {
        "the same disk": ("new", "new"),
        "below a new folder": ("teal", "teal/new"),
        "another disk": ("disk", "disk/new"),
    }[to]
    namespace.run(f"mv photos {place}")
    assert home.run("add", home.folder / added, "--wait").stderr == ""
    assert paths(client.status().roots) == [str(home.folder / added)]
    assert paths(client.search("mine")) == [str(home.folder / place / "trip" / "b.jpg")]
    assert client.status().offline == 0 and "photos" not in config_entries(home)


def config_entries(home):
    return [Path(root).name for root in tomllib.loads(home.places.config_file.read_text())["roots"]]


def test_adding_the_backup_of_an_unplugged_disk_drops_nothing(home, client, namespace):
    namespace.run("mkdir disk/top && cp -p disk/a.jpg disk/top && cp -p disk/a.jpg teal")
    namespace.run("mount --bind disk photos")
    namespace.start_daemon()
    client.index(home.photos / "top")
    namespace.run("umount photos")
    assert len(client.index(home.folder / "teal").roots) == 2 and state(client) == (2, 1)


def test_a_root_that_becomes_a_link_is_not_a_deletion(home, client, tmp_path):
    save(scene(1), home.photos / "a.jpg")
    client.index(home.photos)
    home.photos.symlink_to(home.photos.rename(tmp_path / "bigger disk"))
    assert "huemap add" in client.wait().roots[0].problem
    assert state(client) == (1, 1)


def test_a_folder_that_cannot_be_listed_keeps_its_photos(home, client, namespace):
    locked = home.photos / "locked"
    save(scene(1), locked / "deep" / "a.jpg")
    # Without its capabilities, root too is held to the permissions.
    namespace.run(f"setpriv --bounding-set -all {shlex.quote(HUEMAP)} status")
    client.index(home.photos)
    locked.chmod(0)
    (root,) = client.wait().roots
    assert state(client) == (1, 1)
    assert root.problem == f"cannot read {locked}: permission denied"
    locked.chmod(0o755)
    eventually(lambda: state(client) == (1, 0) and client.status().roots[0].problem is None)


def test_a_root_that_hangs_holds_up_no_other(home, client, namespace, tmp_path):
    home.configure("file_stall_seconds = 1")
    save(scene(3), tmp_path / "nas" / "a.jpg")
    namespace.start_daemon()
    client.index(home.photos, tmp_path / "nas")
    # A FUSE mount that nobody serves blocks whoever looks into it.
    options = "fd=7,rootmode=40000,user_id=0,group_id=0"
    if not namespace.tries(
        f"test -w /dev/fuse && exec 7<>/dev/fuse && mount -i -t fuse -o {options} x nas"
    ):
        pytest.skip("FUSE is not available")
    photo = save(scene(1, TEAL), home.photos / "a.jpg")
    status = client.wait()
    assert [root.problem for root in status.roots] == [None, "its disk does not answer"]
    assert status.photos == 2 and paths(client.search("teal"))[0] == photo
    client.remove(tmp_path / "nas")
    assert client.status().photos == 1


def test_past_the_watch_limit_a_root_is_polled(home, client, namespace):
    home.configure("poll_seconds = 0.5")
    if not namespace.tries("echo 3 > /proc/sys/user/max_inotify_watches"):
        pytest.skip("the watch limit cannot be lowered in a namespace")
    namespace.start_daemon()
    assert client.index(home.photos).roots[0].polled is None
    deep = home.photos / "a" / "b" / "c" / "d"
    deep.mkdir(parents=True)
    eventually(lambda: "max_user_watches" in (client.status().roots[0].polled or ""))
    client.stop()
    namespace.start_daemon()
    assert "max_user_watches" in client.wait().roots[0].polled
    photo = save(scene(1, TEAL), deep / "a.jpg")
    eventually(lambda: paths(client.search("teal")) == [photo])


def test_a_full_disk_is_named_loses_nothing_and_is_recovered_from(home, client, namespace):
    for folder in (home.places.cache, home.places.data, home.places.config):
        folder.mkdir(parents=True)
    namespace.run("mount -t tmpfs -o size=30m x other && mkdir other/cache other/data other/config")
    namespace.run("for d in cache data config; do mount --bind other/$d home/$d; done")
    first = save(scene(0), home.photos / "first.jpg")
    namespace.start_daemon()
    client.index(home.photos)
    client.tag("kept", first)

    namespace.tries("cat /dev/zero > other/filler 2>/dev/null")
    for seed in range(1, 200):
        save(scene(seed), home.photos / f"{seed}.jpg")
    for change in (client.wait, lambda: client.tag("lost", first), lambda: client.add(home.folder)):
        with pytest.raises(HuemapError, match=r"full|No space"):
            change()
    assert paths(client.search("kept")) == [first]

    namespace.run("rm other/filler")
    eventually(lambda: client.status().problem is None)
    status = client.wait()
    assert (status.photos, paths(status.roots)) == (200, [str(home.photos)])
    assert [each.keyword for each in client.keywords()] == ["kept"]


@pytest.mark.parametrize("first_start", [False, True])
@pytest.mark.parametrize("full", ["cache", "cache data state"])
def test_a_start_on_a_full_disk_says_so_and_recovers(home, client, namespace, full, first_start):
    # Clients must reach the socket, so the command runs in the namespace too.
    def fails_with(command):
        is_done = namespace.tries(f"timeout 60 {shlex.quote(HUEMAP)} {command} 2> errors")
        return not is_done and (home.folder / "errors").read_text()

    home.configure(f'roots = ["{home.folder / "teal"}"]')
    namespace.run("mount -t tmpfs -o size=30m x other")
    namespace.run(
        f"for d in {full}; do mkdir other/$d home/$d; mount --bind other/$d home/$d; done"
    )
    try:
        assert first_start or not (fails_with("wait") or fails_with("stop"))
        namespace.tries("cat /dev/zero > other/filler 2>/dev/null")
        save(scene(5), home.folder / "teal" / "new.jpg")
        for _ in range(2):
            assert "the disk is full" in fails_with("wait").lower()
        namespace.run("rm other/filler")
        assert not fails_with("wait")
        namespace.run(f"{shlex.quote(HUEMAP)} search teal | grep a.jpg")
    finally:
        fails_with("stop")


def test_each_device_of_a_btrfs_volume_gives_its_uuid(tmp_path, monkeypatch):
    for name, number in (("sdb1", "8:17"), ("sdc1", "8:33")):
        (device := tmp_path / "1234-abcd" / "devices" / name).mkdir(parents=True)
        (device / "dev").write_text(f"{number}\n")
    monkeypatch.setattr(mounts, "BTRFS_VOLUMES", tmp_path)
    boots = [f"40 1 8:{minor} /@photos /data rw - btrfs none rw".encode() for minor in (17, 33)]
    volumes = [parse_mounts([line], mounts.read_uuids())[0].volume for line in boots]
    assert volumes == ["1234-abcd:/@photos"] * 2


def test_a_volume_is_known_by_its_uuid_wherever_it_is_mounted():
    lines = [
        rb"40 1 8:17 / /media/My\040Disk rw shared:1 - exfat /dev/none1 rw",
        rb"41 1 8:33 / /mnt rw - exfat /dev/none2 rw",
        rb"42 1 0:50 / /nas rw - cifs //server/photos rw",
    ]
    uuids = {os.makedev(8, 17): "1A2B-3C4D", os.makedev(8, 33): "1A2B-3C4D"}
    first, second, share = parse_mounts(lines, uuids)
    assert (first.point, first.volume) == (b"/media/My Disk/", second.volume)
    assert share.volume != first.volume
    assert (first.remote, share.remote) == (False, True)
