"""Statistics for rows that share an item, and with it a difficulty. Items are codes from 0."""

from math import sqrt

import numpy as np
from numpy.typing import NDArray

from premise.stats.counts import wilson_interval

Floats = NDArray[np.float64]
Items = NDArray[np.integer]

_TILTS = (-4, -2, -1, -0.25, 0.25, 1, 2, 4)
_PRIOR_ITEMS = 2
"""The estimate starts from this many items whose rows agree wholly."""


def item_weights(values: Floats, items: Items) -> Floats:
    """How much evidence each row is: 1 / (1 + (m - 1) r) in an item of m rows."""
    return 1 / (1 + (np.bincount(items)[items] - 1) * item_correlation(values, items))


def item_correlation(values: Floats, items: Items) -> float:
    """How alike the rows of one item are, from 0 to 1, erring high.

    It is the least r at which the weighted items have no heavier tails than independent rows:
    the usual intraclass correlation, or more where a few items are extreme throughout.
    """
    sizes = np.bincount(items)
    repeated = sizes[items] > 1
    if not repeated.any():
        return 0.0
    if not (spread := np.ptp(values[repeated])):
        return 1.0
    values = (values[repeated] - values[repeated].min()) / spread
    items = np.unique(items[repeated], return_inverse=True)[1]
    sizes, totals = np.bincount(items), np.bincount(items, values)
    moments = np.array([np.bincount(items, np.exp(tilt * values)) for tilt in _TILTS])

    def is_enough(correlation: float) -> bool:
        weights = 1 / (1 + (sizes - 1) * correlation)
        cumulants = np.log(moments @ weights / (sizes @ weights))
        log_ratios = weights * (np.outer(_TILTS, totals) - np.outer(cumulants, sizes))
        return bool(np.exp(log_ratios.clip(max=50)).mean(axis=1).max() <= 1)

    low, high = 0.0, 1.0
    for _ in range(8):
        middle = (low + high) / 2
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    estimate = (high * len(sizes) + _PRIOR_ITEMS) / (len(sizes) + _PRIOR_ITEMS)
    standard_error = (1 - estimate) * (1 + estimate * sqrt(2)) / sqrt(len(values) - len(sizes))
    return min(estimate + standard_error, 1.0)


def mean_interval(
    values: Floats | NDArray[np.bool_], items: Items, correlation: float | None = None
) -> tuple[float, float]:
    """The 95% interval of the mean: Wilson's for flags, else Student's, by the effective size.

    For a few of a data set's rows, give the `correlation` of all of them.
    """
    from scipy.special import stdtrit  # slow to import

    if not len(values):
        return 0.0, 1.0
    if correlation is None:
        correlation = item_correlation(values.astype(float), items)
    sizes = np.unique(items, return_counts=True)[1]
    size = len(values) ** 2 / float(sizes @ (1 + (sizes - 1) * correlation))
    mean = float(values.mean())
    if values.dtype == bool:
        return wilson_interval(mean * size, size)
    margin = stdtrit(max(size - 1, 1), 0.975) * values.std() / sqrt(max(size - 1, 1))
    return mean - float(margin), mean + float(margin)


def split_items(items: Items, share: float, seed: int) -> NDArray[np.bool_]:
    """True for the rows of a random `share` of the items."""
    n_items = int(items.max()) + 1
    return np.random.default_rng(seed).permutation(n_items)[items] < round(share * n_items)
