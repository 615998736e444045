"""Where digiKam keeps its database."""

import configparser
import os
from pathlib import Path

import platformdirs

from huemap_protocol import HuemapError

DATABASE_NAME = "digikam4.db"
# Below the user's home.
FLATPAK_HOME = ".var/app/org.kde.digikam"
_SNAP_HOME = "snap/digikam/current"


def configured_database() -> Path:
    folders = (
        platformdirs.user_config_path(),
        Path.home() / FLATPAK_HOME / "config",
        Path.home() / _SNAP_HOME / ".config",
    )
    files = [file for folder in folders if (file := folder / "digikamrc").is_file()]
    if not files:
        raise HuemapError(
            "not-found", f"found no settings of digiKam; name its {DATABASE_NAME} with --database"
        )
    in_use = max(files, key=lambda file: file.stat().st_mtime)
    settings = _database_settings(in_use)
    if settings.get("database type", "QSQLITE") != "QSQLITE":
        raise HuemapError(
            "bad-request",
            "digiKam keeps its database in MySQL, which Huemap cannot read; copy it to SQLite "
            "(Settings > Database Migration) and name the copy with --database",
        )
    # KDE marks a value that holds $HOME.
    folder = settings.get("database name") or os.path.expandvars(
        settings.get("database name[$e]", "")
    )
    if not folder:
        raise HuemapError("not-found", f"{in_use} names no database; give one with --database")
    return Path(folder, DATABASE_NAME)


def _database_settings(file: Path) -> dict[str, str]:
    parser = configparser.ConfigParser(
        delimiters="=", strict=False, interpolation=None, allow_no_value=True
    )
    try:
        # KDE allows entries before the first group.
        parser.read_string("[top]\n" + os.fsdecode(file.read_bytes()))
    except configparser.Error as error:
        raise HuemapError("config", f"cannot read {file}; use --database") from error
    return dict(parser["Database Settings"]) if "Database Settings" in parser else {}
