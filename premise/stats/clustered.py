"""Statistics for rows that come in clusters, such as the questions about one image."""

from math import nan, sqrt

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr


def standard_error(scores: ArrayLike, clusters: ArrayLike) -> float:
    """Of the mean score."""
    values = pd.Series(np.asarray(scores, float))
    sums = (values - values.mean()).groupby(np.asarray(clusters)).sum()
    if len(sums) < 2:
        return nan
    return sqrt((sums**2).sum() * len(sums) / (len(sums) - 1)) / len(values)


def clustered_p(
    covered: ArrayLike, flags: ArrayLike, clusters: ArrayLike, strata: ArrayLike
) -> float:
    """One-sided, for more flags in the covered rows than in the others of their stratum.

    A score test with the variance taken from each cluster's sum, so that a pattern seen in k
    clusters reaches at most about sqrt(k) standard deviations, however often they repeat it.
    """
    rows = pd.DataFrame({"covered": np.asarray(covered), "flag": np.asarray(flags)}, dtype=float)
    centred = rows - rows.groupby(np.asarray(strata)).transform("mean")
    sums = (centred["covered"] * centred["flag"]).groupby(np.asarray(clusters)).sum()
    spread = sqrt((sums**2).sum())
    return float(ndtr(-sums.sum() / spread)) if spread else 1.0
