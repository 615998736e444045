"""A real daemon in a scratch home, and pictures to feed it."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
from PIL import Image, ImageDraw

from huemap_protocol import Client, Places, make_private, process, requests, scope_of

HUEMAP = str(Path(sys.executable).with_name("huemap"))
# Generous, since workers run at idle priority and a first run compiles its kernels.
PATIENCE_SECONDS = 120

AWKWARD_NAMES = [
    "two words.jpg",
    'it\'s "quoted".jpg',
    "line\nbreak.jpg",
    "$(touch pwned) `id` $HOME.jpg",
    "100% #1 ?a=b&c.jpg",
    "<b>bold<img src=x onerror=alert(1)>.jpg",
    "-rf.jpg",
    "\x1b[31mescape.jpg",
    "żółć 写真.jpg",
    os.fsdecode(b"latin-\xe9\xff.jpg"),
]

TEAL, ORANGE, RED, BLUE = (0, 135, 135), (240, 125, 20), (210, 20, 25), (25, 60, 215)


def eventually(condition, seconds=PATIENCE_SECONDS):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


def scene(seed, colour=None, size=(320, 240)):
    """A picture of overlapping shapes, in shades of one colour if one is given."""
    random = np.random.default_rng(seed)

    def shade():
        if colour is None:
            return tuple(random.integers(0, 256, 3).tolist())
        return tuple(np.clip(np.add(colour, random.integers(-14, 15)), 0, 255).tolist())

    picture = Image.new("RGB", size, shade())
    draw = ImageDraw.Draw(picture)
    for _ in range(12):
        corner = random.random(2) * size
        box = [*corner - size * random.random(2) / 4, *corner + size * random.random(2) / 4]
        (draw.ellipse if random.random() < 0.5 else draw.rectangle)(box, shade())
    return picture


def detailed(seed):
    """A large picture with about as many edges as a photo."""
    picture = Image.new("RGB", (1200, 900))
    for tile in range(9):
        picture.paste(scene(seed * 9 + tile, size=(400, 300)), (tile % 3 * 400, tile // 3 * 300))
    return picture


def save(picture, path, **options):
    """Returns the path as matches give it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path, **options)
    return str(path)


def xmp(*keywords):
    items = "".join(f"<rdf:li>{keyword}</rdf:li>" for keyword in keywords)
    return f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
    <rdf:Description xmlns:digiKam="http://www.digikam.org/ns/1.0/">
    <digiKam:TagsList><rdf:Seq>{items}</rdf:Seq></digiKam:TagsList>
    </rdf:Description></rdf:RDF></x:xmpmeta>""".encode()


def paths(matches):
    return [match.path for match in matches]


class Home:
    """Everything under one folder. Clients find it through HUEMAP_HOME, which the fixture sets."""

    def __init__(self, folder):
        self.folder = folder
        self.places = Places.under(folder / "home")
        self.photos = folder / "photos"
        self.photos.mkdir()
        self.environment = {"HUEMAP_HOME": str(folder / "home")}

    def run(self, *arguments, status=0, **options):
        done = subprocess.run(
            [HUEMAP, *map(str, arguments)],
            env={**os.environ, **self.environment},
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=PATIENCE_SECONDS,
            **options,
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json").stdout)

    def error(self, *arguments):
        """The one line with which a command fails."""
        (line,) = self.run(*arguments, status=1).stderr.splitlines()
        return line

    def configure(self, text):
        self.places.config.mkdir(parents=True, exist_ok=True)
        self.places.config_file.write_text(text)

    def open_library(self):
        """The library in this process, for a test of one of the daemon's parts."""
        from huemap_daemon.indexing.features import BUILT_IN
        from huemap_daemon.storage.library import Library

        schemas = [stage.schema for stage in BUILT_IN]
        return Library(make_private(self.places.cache), schemas, on_damage=lambda: None)

    @property
    def daemon(self):
        pid = process.lock_holder(self.places.lock)
        return psutil.Process(pid) if pid else None

    def close(self):
        if daemon := self.daemon:
            with suppress(psutil.NoSuchProcess):
                daemon.kill()


class PatientClient(Client):
    def wait(self, **options):
        return super().wait(**{"timeout": PATIENCE_SECONDS, **options})

    def index(self, *folders):
        self.add(folders)
        return self.wait()

    def everything(self, **filters):
        """Each file that the library shows, with its match."""

        def listed():
            nodes, scope = self.ask(requests.MapNodes(level=1)).nodes, scope_of(**filters)
            listings = (
                requests.NodePhotos(1, n.row, n.column, limit=10_000, scope=scope) for n in nodes
            )
            matches = [match for listing in listings for match in self.ask(listing)]
            return [(path, match) for match in matches for path in (match.path, *match.companions)]

        # The map may be laid out anew between two nodes' listings.
        if len(dict(files := listed())) < len(files):
            files = listed()
        assert len(dict(files)) == len(files), "a file is shown twice"
        return dict(files)
