"""Search by dabs of colour. A sketch in a file is an example for the ranker `sketch` instead."""

from functools import partial

import numpy as np

from huemap_core.retrieval.sketch import Sketch, rank_sketch
from huemap_daemon.query.rankers import with_paint
from huemap_daemon.query.results import RankedList
from huemap_daemon.query.view import ViewFactory
from huemap_daemon.storage.record_schema import FIRST_STAGE
from huemap_protocol import limits, requests


def rank_dabs(views: ViewFactory, request: requests.Sketch) -> RankedList:
    limits.check(len(request.dabs), limits.DABS, "dabs")
    sketch = Sketch.from_dabs((dab.x, dab.y, dab.radius, dab.colour) for dab in request.dabs)
    view = views.open(request.scope)
    candidates = view.candidates(view.snapshot.serving(having="colour_grid"))
    best = partial(rank_sketch, candidates, [with_paint(sketch)], [])
    return RankedList(view, FIRST_STAGE, best, partial(np.count_nonzero, candidates.allowed))
