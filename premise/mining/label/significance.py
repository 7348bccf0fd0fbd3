"""Whether a pattern's rows lean one way on their own, beyond the covariates if there are any."""

from dataclasses import replace
from math import erfc, log, sqrt

import numpy as np

from premise.core.counting import check_held_out
from premise.core.dataset import Dataset
from premise.core.pattern import Pattern
from premise.mining.label.covariates import Covariates
from premise.mining.label.regression import Regression, Rows
from premise.mining.paper import kernels


class Significance:
    def __init__(self, dataset: Dataset, covariates: Covariates) -> None:
        self.errors, self.n_errors, self.covariates = dataset.errors, dataset.n_errors, covariates
        self.log_factorial = kernels.log_factorials(len(dataset))
        self.baseline = Regression(self.errors, covariates, []).fit()

    def __call__(self, rows: Rows) -> tuple[float, float]:
        """+1 where the rows lean to errors and -1 where to correct ones, and the one-sided p."""
        if self.covariates.names:  # the signed root of the likelihood ratio
            regression = Regression(self.errors, self.covariates, [rows])
            fit = regression.fit(np.append(self.baseline.weights, 0))
            nats = max(self.baseline.bits - fit.bits, 0) * log(2)
            return np.sign(fit.weights[-1]), erfc(sqrt(nats)) / 2
        n, errors = len(self.errors), int(np.count_nonzero(self.errors[rows]))
        p = kernels.fisher_p(self.log_factorial, n, self.n_errors, len(rows), errors, 1.0)
        return np.sign(errors * n - len(rows) * self.n_errors), p


def confirm(patterns: list[Pattern], held: Dataset, covariates: Covariates) -> list[Pattern]:
    """Test each pattern on held-out rows, beyond the covariates that it was found beyond."""
    test = Significance(held, covariates)
    confirmed = []
    for pattern in patterns:
        outcome = check_held_out(pattern, held)
        if covariates.names:
            sign, p = test(np.flatnonzero(held.cover(pattern.clauses)).astype(np.uint32))
            as_found = (sign > 0) == (pattern.direction == "error")
            outcome = replace(outcome, p_value=p if as_found else 1 - p)
        confirmed.append(replace(pattern, held_out=outcome))
    return confirmed
