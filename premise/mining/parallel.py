"""Work in threads. It gains only where kernels, numpy or BLAS let go of the GIL."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise
from threading import Thread
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Value = TypeVar("Value")

_WORK_PER_RANGE = 50_000


def begin(function: Callable[[], Value], threads: int) -> Future[Value]:
    """Call it on a thread of its own or, with only one thread, at once."""
    begun: Future[Value] = Future()

    def run() -> None:
        try:
            begun.set_result(function())
        except BaseException as error:  # or the caller would wait for ever
            begun.set_exception(error)

    if threads == 1:
        begun.set_result(function())
    else:
        Thread(target=run, daemon=True).start()  # an executor's thread would hold up Ctrl-C
    return begun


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


def even_bounds(starts: NDArray[np.int64], least_ranges: int = 5) -> list[int]:
    """Cut items with these cumulative sizes into ranges of like size.

    Work for under `least_ranges` stays whole, since starting threads would cost more than it saves.
    """
    if starts[-1] < least_ranges * _WORK_PER_RANGE:
        return [0, len(starts) - 1]
    cuts = np.searchsorted(starts, np.arange(_WORK_PER_RANGE, starts[-1], _WORK_PER_RANGE))
    return [0, *sorted({*cuts.tolist(), len(starts) - 1})]
