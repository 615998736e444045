"""What each released format stored still opens, whole.

A folder in `samples` is a home as that version left it, with the databases dumped as SQL. Its three
photos are on a disk that is away, so all that is found comes from what was stored.
"""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from harness import paths
from huemap_protocol import uri_of
from huemap_protocol.requests import Dab, ImportTags

SAMPLES = sorted(Path(__file__).with_name("samples").iterdir())
TEAL_PHOTO, ITS_COPY, ORANGE_PHOTO = (
    f"/mnt/away/{name}.jpg" for name in ("teal", "copy", "orange")
)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_a_stored_home_opens(home, client, sample):
    shutil.copytree(sample, home.places.cache.parent)
    for dump in home.places.cache.parent.rglob("*.sql"):
        with closing(sqlite3.connect(dump.with_suffix(".sqlite"))) as db:
            db.executescript(dump.read_text())
    status = client.wait()
    assert (status.photos, status.offline, status.warnings) == (3, 3, [])
    assert paths(client.search("orange")) == [ORANGE_PHOTO]
    # An import takes back nothing that an earlier version stored.
    for imported in (["Places/Rome", "old town"], []):
        client.ask(ImportTags("digikam", {uri_of(TEAL_PHOTO): imported}))
    assert paths(client.search("rome")) == [TEAL_PHOTO]
    assert paths(client.search("copy", type="jpeg")) == [ITS_COPY]
    for by in (None, "look", "objects"):
        assert paths(client.similar(TEAL_PHOTO, by=by, limit=1)) == [ITS_COPY]
    assert client.similar(TEAL_PHOTO)[1].score != client.similar(TEAL_PHOTO, by="look")[1].score
    assert paths(client.sketch([Dab(0.5, 0.5, 0.3, "#f07d14")], limit=1)) == [ORANGE_PHOTO]
    assert paths(client.copies(TEAL_PHOTO)) == [] == client.duplicates()
    client.untag("Places/Rome", TEAL_PHOTO)
    assert client.keywords() == []
