"""Kernels run on ranges of work in threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Value = TypeVar("Value")

_WORK_PER_RANGE = 50_000
_LEAST_RANGES = 5
"""For less work, starting threads takes longer than they save."""


def map_ranges(
    function: Callable[[int, int], Value], bounds: list[int], threads: int
) -> list[Value]:
    """Call `function(start, stop)` between neighbouring bounds, and keep the order.

    The bounds never depend on the number of threads, so neither do the values.
    """
    if threads == 1 or len(bounds) <= 2:
        return [function(start, stop) for start, stop in pairwise(bounds)]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(function, bounds[:-1], bounds[1:]))


def even_bounds(starts: NDArray[np.int64]) -> list[int]:
    """Cut items with these cumulative sizes into ranges of like size."""
    if starts[-1] < _LEAST_RANGES * _WORK_PER_RANGE:
        return [0, len(starts) - 1]
    cuts = np.searchsorted(starts, np.arange(_WORK_PER_RANGE, starts[-1], _WORK_PER_RANGE))
    return [0, *sorted({*cuts.tolist(), len(starts) - 1})]
