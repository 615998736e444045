"""Taking over digiKam's collections and tags. Its database is only read."""

from huemap_plugins.digikam.importing import Outcome, import_library
from huemap_plugins.digikam.settings import FLATPAK_HOME, configured_database

__all__ = ["FLATPAK_HOME", "Outcome", "configured_database", "import_library"]
