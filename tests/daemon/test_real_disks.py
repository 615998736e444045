"""Real file systems, as images on loop devices, that are unplugged and plugged in again."""

import os
import shutil

import pytest

from harness import ORANGE, TEAL, eventually, paths, save, scene
from mount_namespace import Namespace

# The commands that make each kind and that mount it. exFAT is served through FUSE.
KINDS = {
    "ext4": ("mkfs.ext4 -q", "mount"),
    "btrfs": ("mkfs.btrfs -q", "mount"),
    "exfat": ("mkfs.exfat", "mount.exfat-fuse"),
}


class Disks:
    """There is no udev in the namespace, so this keeps its links in a private /dev."""

    def __init__(self, namespace, kind):
        self._run = namespace.run
        self._make, self._mount = KINDS[kind]
        self._run(
            "mkdir dev && mount -t tmpfs x dev && mkdir -p dev/disk/by-uuid dev/shm"
            " && cp -a /dev/null /dev/urandom /dev/fuse /dev/loop-control dev"
            " && for n in $(seq 0 63); do mknod dev/loop$n b 7 $n; done && mount --move dev /dev"
        )

    def make(self, name):
        """Makes a disk with the files of the folder of that name."""
        self._run(f"truncate -s 128M {name}.img && {self._make} {name}.img")
        self.plug(name, "new")
        self._run(f"cp -r {name}/. new")
        self.unplug("new")

    def plug(self, name, point):
        # Once it is mounted, detaching the device makes it go away with its mount.
        self._run(
            f"device=$(losetup --find --show {name}.img) && mkdir -p {point}"
            " && ln -s $device /dev/disk/by-uuid/$(blkid -p -s UUID -o value $device)"
            f" && {self._mount} $device {point}; status=$?; losetup -d $device; [ $status = 0 ]"
        )

    def unplug(self, point):
        self._run(
            f"device=$(findmnt -n -o SOURCE {point})"
            f" && until umount {point}; do sleep 0.1; done && rmdir {point}"
            " && find /dev/disk/by-uuid -lname $device -delete"
        )


@pytest.fixture
def namespace(home, tmp_path):
    if os.geteuid() or not os.path.exists("/dev/loop-control"):
        pytest.skip("loop devices need root")
    namespace = Namespace(tmp_path, as_real_root=True)
    yield namespace
    # A FUSE server would keep the namespace, and with it the loop device.
    namespace.tries("umount --lazy --quiet new media/* elsewhere")
    namespace.close()


@pytest.mark.parametrize("kind", KINDS)
def test_a_disk_keeps_its_photos_and_keywords_wherever_it_returns(home, client, namespace, kind):
    for program in (command.split()[0] for command in KINDS[kind]):
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
    save(scene(1, TEAL), home.folder / "ours/DCIM/a.jpg")
    save(scene(2, ORANGE), home.folder / "theirs/DCIM/a.jpg")
    disks = Disks(namespace, kind)
    disks.make("ours")
    disks.make("theirs")
    disks.plug("ours", "media/card")
    namespace.start_daemon()
    client.index(home.folder / "media/card/DCIM")
    client.tag("holiday", home.folder / "media/card/DCIM/a.jpg")
    (photo,) = client.search("holiday")

    def expect(path, offline):
        wanted = [(photo.id, str(home.folder / path), offline)]
        eventually(lambda: [(m.id, m.path, m.offline) for m in client.search("teal")] == wanted)
        assert client.wait().photos == 1
        assert paths(client.search("holiday")) == [str(home.folder / path)]

    disks.unplug("media/card")
    expect("media/card/DCIM/a.jpg", offline=True)

    # Another disk takes its place, so that ours returns as another device, in another folder.
    disks.plug("theirs", "media/card")
    expect("media/card/DCIM/a.jpg", offline=True)
    disks.plug("ours", "media/card1")
    expect("media/card1/DCIM/a.jpg", offline=False)

    disks.unplug("media/card1")
    disks.plug("ours", "elsewhere")
    namespace.run("mv elsewhere/DCIM/a.jpg elsewhere/DCIM/b.jpg")
    expect("elsewhere/DCIM/b.jpg", offline=False)
