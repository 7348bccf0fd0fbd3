"""Statistics whose unit is the image, since the questions about one are not independent."""

from math import nan, sqrt

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr


def standard_error(scores: ArrayLike, images: ArrayLike) -> float:
    """Of the mean score."""
    values = pd.Series(np.asarray(scores, float))
    sums = (values - values.mean()).groupby(np.asarray(images)).sum()
    if len(sums) < 2:
        return nan
    return sqrt((sums**2).sum() * len(sums) / (len(sums) - 1)) / len(values)


def p_by_image(covered: ArrayLike, flags: ArrayLike, images: ArrayLike, strata: ArrayLike) -> float:
    """One-sided, for more flags in the covered rows than in the others of their stratum.

    A score test with the variance taken from each image's sum, so that a pattern seen on k
    images reaches at most about sqrt(k) standard deviations, however often it was asked.
    """
    rows = pd.DataFrame({"covered": np.asarray(covered), "flag": np.asarray(flags)}, dtype=float)
    centred = rows - rows.groupby(np.asarray(strata)).transform("mean")
    sums = (centred["covered"] * centred["flag"]).groupby(np.asarray(images)).sum()
    spread = sqrt((sums**2).sum())
    return float(ndtr(-sums.sum() / spread)) if spread else 1.0
