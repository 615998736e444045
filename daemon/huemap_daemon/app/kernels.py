"""Get the kernels ready. A worker compiles them, since that leaves 70 MB in a process for good."""

import operator
from collections.abc import Callable
from contextlib import suppress

from huemap_core import warming
from huemap_daemon.indexing.workers.pool import Pool
from huemap_protocol import HuemapError


def prepare_kernels(workers: Pool) -> None:
    """Whatever is needed before the worker is done is compiled here after all."""
    is_compiled = warming.is_compiled()

    def compile_elsewhere(warm: Callable[[], None]) -> None:
        if not is_compiled:
            with suppress(HuemapError):
                workers.run_one(operator.call, warm)

    compile_elsewhere(warming.warm_searches)
    warming.warm_searches()
    compile_elsewhere(warming.warm_the_rest)
