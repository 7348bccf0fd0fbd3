"""Corrections for making many tests."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def holm(p_values: Sequence[float]) -> list[float]:
    """Corrected so that the chance of even one false alarm stays within the level."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1).tolist()


def tarone(
    p_values: NDArray[np.float64], least_p: NDArray[np.float64], n_tests: NDArray[np.int64]
) -> NDArray[np.float64]:
    """Bonferroni's correction, counting only the tests that could have given as small a p-value.

    A test on three rows never can. Of all tests made, `n_tests[i]` cannot go below `least_p[i]`.
    """
    order = np.argsort(least_p)
    # The slack keeps a test in the count when rounding alone puts its least value above p.
    reachable = np.searchsorted(least_p[order], p_values * (1 + 1e-9), side="right")
    return np.minimum(1.0, p_values * np.cumsum([0, *n_tests[order]])[reachable])
