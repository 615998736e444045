"""Start the real digiKam on a private desktop, with one collection."""

import sqlite3
from contextlib import closing

from harness import eventually

DATABASES = ("", " Thumbnails", " Face", " Similarity")


def sql(database, statement, *values):
    with closing(sqlite3.connect(database, timeout=60)) as db, db:
        return db.execute(statement, values).fetchall()


def start_digikam(desktop, collection, settings=""):
    """It is started twice: the first start creates the tables."""
    database = desktop.folder / "database/digikam4.db"
    database.parent.mkdir()
    database.touch()
    (desktop.home / ".config").mkdir(exist_ok=True)
    (desktop.home / ".config/digikamrc").write_text(
        "[General Settings]\nVersion=7.9.0\nShow Splash=false\n[Album Settings]\nSeen=true\n"
        "[Database Settings]\nDatabase Type=QSQLITE\n"
        + "".join(f"Database Name{kind}={database.parent}/\n" for kind in DATABASES)
        + settings
    )
    first = desktop.start("digikam")
    eventually(lambda: desktop.active_window().startswith("Configure"))
    desktop.end(first)
    sql(
        database,
        "INSERT INTO AlbumRoots(label, status, type, identifier, specificPath)"
        " VALUES ('Photos', 0, 1, ?, '/')",
        f"volumeid:?path={collection}",
    )
    desktop.start("digikam")
    eventually(lambda: desktop.active_window().lower().startswith("download required files"))
    desktop.escape()
    eventually(lambda: desktop.active_window() == "digiKam")
    return database
