"""Whether a pattern's rows lean one way on their own, beyond the covariates if there are any."""

from dataclasses import replace
from math import erfc, log, sqrt

import numpy as np

from premise.core.counting import check_held_out
from premise.core.dataset import Dataset
from premise.core.pattern import Pattern
from premise.core.targets import Target
from premise.mining.index import RowList, unsigned
from premise.mining.label.covariates import Covariates
from premise.mining.label.regression import Regression


class Significance:
    def __init__(self, target: Target, covariates: Covariates) -> None:
        self.target, self.covariates = target, covariates
        self.baseline = Regression(target, covariates, []).fit()

    def __call__(self, rows: RowList) -> tuple[float, float]:
        """+1 where the rows are worse and -1 where they are better, and the one-sided p."""
        if not self.covariates.names and (exact := self.target.exact_test(rows)):
            return exact
        # The signed root of the likelihood ratio.
        regression = Regression(self.target, self.covariates, [rows])
        fit = regression.fit(np.append(self.baseline.weights, 0))
        nats = max(self.baseline.bits - fit.bits, 0) * log(2)
        return np.sign(fit.weights[-1]), erfc(sqrt(nats)) / 2


def confirm(
    patterns: list[Pattern], held: Dataset, target: Target, covariates: Covariates
) -> list[Pattern]:
    """Test each pattern on held-out rows, beyond the covariates that it was found beyond."""
    test = Significance(target, covariates)
    confirmed = []
    for pattern in patterns:
        outcome = check_held_out(pattern, held)
        rows = unsigned(np.flatnonzero(pattern.cover(held)))
        if covariates.names or not target.exact_test(rows):
            sign, p = test(rows)
            as_found = (sign > 0) == (pattern.direction == "error")
            outcome = replace(outcome, p_value=p if as_found else 1 - p)
        confirmed.append(replace(pattern, held_out=outcome))
    return confirmed
