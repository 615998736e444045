"""The processor's count of set bits, which numba does not offer."""

from typing import Any

from numba import types
from numba.extending import intrinsic


def _count_ones(_: Any, bits: Any) -> Any:
    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), generate


count_ones: Any = intrinsic(_count_ones)
"""For kernels only."""
