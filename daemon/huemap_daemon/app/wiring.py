"""Make the daemon's parts, give each what it uses, and start them."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial

from huemap_daemon.api import control, copies, images, maps, queries, review, status, tags, wall
from huemap_daemon.api.server import Handlers
from huemap_daemon.app.config import ConfigFile
from huemap_daemon.app.housekeeping import Housekeeper
from huemap_daemon.app.kernels import Kernels
from huemap_daemon.app.memory import MemoryTrimmer
from huemap_daemon.copies.candidates import CopyCandidates
from huemap_daemon.copies.linking import linking_stage
from huemap_daemon.indexing import features, stages
from huemap_daemon.indexing.indexer import Indexer
from huemap_daemon.indexing.priority import Priority
from huemap_daemon.indexing.workers.pool import Pool
from huemap_daemon.maps.trainer import MapTrainer
from huemap_daemon.query.duplicates import DuplicateSearch
from huemap_daemon.query.examples import ExampleReader
from huemap_daemon.query.long_queries import LongQueries
from huemap_daemon.query.prefilter import PrefilterStore
from huemap_daemon.query.similar import SimilarSearch
from huemap_daemon.query.text_search import TextSearch
from huemap_daemon.query.view import ViewFactory
from huemap_daemon.query.wall import WallQuery
from huemap_daemon.scanning.roots import Roots
from huemap_daemon.storage.library import Library
from huemap_daemon.storage.userdata.binding import Binder
from huemap_daemon.storage.userdata.store import Store
from huemap_daemon.subject.model import SubjectModel
from huemap_daemon.tagging.editor import UserDataEditor
from huemap_protocol import HuemapError, Places, requests

UPKEEP_SECONDS = 2.0
FOREGROUND_WORKERS = 3
# This is long enough to look at one search's results and type the next.
MODEL_KEPT_SECONDS = 60.0

log = logging.getLogger(__name__)


def start(places: Places, on_damage: Callable[[], None]) -> Handlers:
    """Return the handler of each request. Nothing is started if the library cannot be opened."""
    config = ConfigFile(places.config_file)
    config.reload()
    pool = partial(Pool, limits=lambda: config.current.limits)
    # Whatever a user is waiting for must not run at idle priority.
    foreground, model_pool = pool(FOREGROUND_WORKERS), pool(1, idle_seconds=MODEL_KEPT_SECONDS)
    priority = Priority(time.monotonic)
    background = pool(config.current.workers, should_idle=priority.is_idle)
    kernels, compiler = Kernels(), pool(1)

    model = SubjectModel(places.subject_model, model_pool)
    stored = [*features.BUILT_IN, *[model.stage] * model.enabled]
    library = Library(places.cache, [stage.schema for stage in stored], on_damage)
    binder = Binder(library, Store(places.data))
    candidates = CopyCandidates(library, places.cache / "words")
    prefilter = PrefilterStore(library, places.cache, lambda: config.current.exact_up_to)

    # A stage whose features cannot be computed keeps its records, and its backlog waits.
    working = [stage for stage in stored if not stage.unavailable_reason]
    order = [*stages.READING, *map(stages.from_previews, working)]
    order.insert(len(stages.READING) + len(features.BUILT_IN), linking_stage(library, candidates))
    indexer = Indexer(library, order, background, config.current.workers, kernels.wait)
    roots = Roots(config, library, indexer.hurry)
    trainer = MapTrainer(library, places.cache / "maps", kernels.wait)
    housekeeper = Housekeeper(library, roots, binder, lambda: indexer.paused, time.monotonic())

    views = ViewFactory(library, roots, prefilter, lambda: config.problem or binder.problem)
    computing = [*((stage, foreground) for stage in features.BUILT_IN), (model.stage, model_pool)]
    examples = ExampleReader(library, foreground, computing)
    editor = UserDataEditor(library, roots, binder)
    similar, text = SimilarSearch(views, examples), TextSearch(views, model)
    duplicates = DuplicateSearch(views, roots, editor, foreground)
    sources = status.StatusSources(
        library,
        roots,
        indexer,
        [stage.name for stage in working],
        is_settled=lambda: housekeeper.is_settled and trainer.up_to_date,
        warnings=lambda: [binder.problem, model.problem()],
    )

    threads = {
        "upkeep": partial(_keep_up, [foreground, model_pool, background, compiler], roots, library),
        "housekeeping": partial(housekeeper.run, UPKEEP_SECONDS),
        "kernels": partial(kernels.prepare, background, priority, compiler),
    }
    for name, target in threads.items():
        threading.Thread(target=target, name=name, daemon=True).start()

    return {
        requests.Status: partial(status.status, sources),
        requests.Skipped: partial(status.skipped, library),
        requests.Folders: partial(status.folders, library, roots),
        requests.Add: partial(control.add, roots, priority),
        requests.Hurry: partial(control.hurry, priority),
        requests.Remove: partial(control.remove, roots, library),
        requests.Rescan: partial(control.rescan, roots, housekeeper.settle_soon),
        requests.Pause: partial(control.pause, indexer),
        requests.Resume: partial(control.resume, indexer),
        requests.Similar: kernels.before(partial(queries.similar, similar)),
        requests.Sketch: partial(queries.sketch, views),
        requests.Rankers: partial(queries.rankers, similar),
        requests.Search: kernels.before(partial(queries.search, text)),
        requests.Facets: partial(queries.facets, views),
        requests.Copies: partial(copies.copies, views, examples, candidates, binder, foreground),
        requests.Duplicates: partial(copies.duplicates, duplicates),
        requests.Extras: partial(copies.extras, duplicates),
        requests.Review: partial(review.review, duplicates),
        requests.Spares: partial(review.spares, duplicates),
        requests.Differences: partial(review.differences, duplicates),
        requests.PlanTrash: partial(review.plan_trash, duplicates, LongQueries()),
        requests.Unique: partial(review.unique, duplicates, LongQueries()),
        requests.Describe: partial(images.describe, library, examples),
        requests.Upload: partial(images.upload, library, examples),
        requests.Photos: partial(images.photos_now, library),
        requests.Previews: partial(images.previews, library, examples),
        requests.Render: partial(images.render, examples, foreground),
        requests.MapNodes: partial(maps.nodes, views, trainer),
        requests.NodePhotos: partial(maps.node_photos, views, trainer),
        requests.MapAt: partial(maps.at, views, trainer, examples),
        requests.MapPicture: partial(maps.picture, views, trainer),
        requests.Wall: partial(wall.wall, WallQuery(text, trainer)),
        requests.Tiles: partial(wall.tiles, library),
        requests.Tag: partial(tags.tag, library, editor),
        requests.Untag: partial(tags.untag, library, editor),
        requests.ImportTags: partial(tags.import_tags, library, editor),
        requests.ListKeywords: partial(tags.list_keywords, library, roots, editor),
        requests.Dismiss: partial(tags.dismiss, library, editor),
        requests.DismissGroup: partial(tags.dismiss_group, library, editor),
        requests.Dismissals: partial(tags.dismissals, library, editor),
    }


def _keep_up(pools: list[Pool], roots: Roots, library: Library) -> None:
    trimmer = MemoryTrimmer(library, time.monotonic(), time.process_time())
    while True:
        time.sleep(UPKEEP_SECONDS)
        try:
            for pool in pools:
                pool.stop_idle_workers(time.monotonic())
            trimmer.tick(time.monotonic(), time.process_time())
            roots.refresh(time.time())
        except Exception as error:
            log.error("upkeep failed: %s", error, exc_info=not isinstance(error, HuemapError))
