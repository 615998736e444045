"""Gets the kernel ready before anyone waits for it."""

import numpy as np

from huemap_core.subject.ranking.scans import scan_products


def warm_up() -> None:
    scan_products(np.zeros((1, 1), np.int8), np.zeros(1, np.int16), np.ones(1, np.bool_))
