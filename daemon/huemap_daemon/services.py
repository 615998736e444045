"""The daemon's parts, wired together."""

import logging
import threading
import time

from huemap_daemon.compiling import prepare_kernels
from huemap_daemon.config import ConfigFile
from huemap_daemon.copies.finder import Finder
from huemap_daemon.housekeeping import Housekeeper
from huemap_daemon.indexer import Indexer
from huemap_daemon.library import Library
from huemap_daemon.maps.cartographer import Cartographer
from huemap_daemon.scanning.roots import Roots
from huemap_daemon.sieving import Sieving
from huemap_daemon.stages import stages
from huemap_daemon.thrift import Thrift
from huemap_daemon.userdata.binding import Binder
from huemap_daemon.userdata.store import Store
from huemap_daemon.workers.jobs import Limits
from huemap_daemon.workers.pool import Pool
from huemap_protocol import HuemapError, Places

CHORES_SECONDS = 2.0
FOREGROUND_WORKERS = 3
# Long enough to look at one search's results and type the next.
MODEL_KEPT_SECONDS = 60.0

log = logging.getLogger(__name__)


class Services:
    def __init__(self, places: Places, library: Library) -> None:
        self.config_file = config_file = ConfigFile(places.config_file)
        config_file.reload()
        workers = config_file.config.workers
        self.library = library

        def limits() -> Limits:
            return config_file.config.limits

        # Whatever a user is waiting for must not run at idle priority.
        self.foreground = Pool(FOREGROUND_WORKERS, limits)
        self.modellers = Pool(1, limits, rest_after=MODEL_KEPT_SECONDS)
        self._background = Pool(workers, limits, idle_priority=True)
        self._compilers = Pool(1, limits, idle_priority=True)
        self.finder = Finder(library, places.cache / "words")
        self.indexer = Indexer(library, stages(library, self.finder), self._background, workers)
        self.roots = Roots(config_file, library, self.indexer.hurry)
        library.on_tidy(self.finder.refile_if_due)
        self.sieving = Sieving(
            library, places.cache / "sieve", lambda: config_file.config.exact_up_to
        )
        library.on_tidy(self.sieving.renew_if_due)
        self.binder = Binder(library, Store(places.data))
        self.housekeeper = Housekeeper(library, self.roots, self.indexer, self.binder)
        self.maps = Cartographer(library, places.cache / "maps")
        threading.Thread(target=self._do_chores, name="chores", daemon=True).start()
        threading.Thread(
            target=prepare_kernels, args=[self._compilers], name="warm-up", daemon=True
        ).start()

    def _do_chores(self) -> None:
        thrift = Thrift(self.library)
        while True:
            time.sleep(CHORES_SECONDS)
            try:
                for pool in (self.foreground, self.modellers, self._background, self._compilers):
                    pool.rest()
                self.roots.refresh()
                self.housekeeper.attend()
                thrift.attend()
            except Exception as error:
                log.error("a chore failed: %s", error, exc_info=not isinstance(error, HuemapError))
