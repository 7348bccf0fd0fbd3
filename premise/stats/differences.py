"""Means, and the difference between two of them."""

from math import hypot, sqrt

import numpy as np
from numpy.typing import NDArray

from premise.stats.counts import Z_95, normal_p

Figure = tuple[float, tuple[float, float]]
"""A value and its 95% interval, which may be lopsided."""


def skewed_interval(
    values: NDArray[np.float64], size: float, usual_variance: float
) -> tuple[float, float]:
    """Student's 95% interval of a mean of `size` independent rows, moved toward a long tail.

    One imagined row has the usual variance, so that a few equal values do not count as certain.
    """
    from scipy.special import stdtrit  # slow to import

    mean, variance = float(values.mean()), float(values.var())
    error = sqrt((variance * size + usual_variance) / size / size)
    margin = float(stdtrit(max(size - 1, 1), 0.975)) * error
    varies = variance > (1e-14 * mean) ** 2  # beyond the rounding of their mean
    skew = float((((values - mean) / sqrt(variance)) ** 3).mean()) if varies else 0.0
    lean = float(np.clip(skew / sqrt(size), -1, 1)) * (2 * Z_95**2 + 1) / 6 * error
    return mean + lean - margin, mean + lean + margin


def difference(one: Figure, other: Figure) -> Figure:
    """The first less the second, if they are independent: Newcombe's sum of squared margins."""
    (first, (low, high)), (second, (other_low, other_high)) = one, other
    gap = first - second
    below, above = hypot(first - low, other_high - second), hypot(high - first, second - other_low)
    return gap, (gap - below, gap + above)


def p_of_zero(figure: Figure) -> float:
    """Two-sided, from the margin on the side of 0."""
    value, (low, high) = figure
    return normal_p(value, ((value - low if value > 0 else high - value) / Z_95) ** 2)


def welch_p(
    values: NDArray[np.float64], weights: NDArray[np.float64], rows: NDArray[np.integer]
) -> float:
    """One-sided, for a higher mean in `rows` than elsewhere. A weight is a share of one row."""
    from scipy.special import stdtr  # slow to import

    inside = np.zeros(len(values), np.int64)
    inside[rows] = 1
    sizes = np.bincount(inside, weights, 2)
    if sizes.min() <= 1:
        return 1.0
    means = np.bincount(inside, weights * values) / sizes
    variances = np.bincount(inside, weights * (values - means[inside]) ** 2) / (sizes - 1) / sizes
    if not variances.sum():
        return float(means[1] <= means[0])
    freedom = 1 / ((variances / variances.sum()) ** 2 / (sizes - 1)).sum()
    return float(stdtr(freedom, (means[0] - means[1]) / sqrt(variances.sum())))
