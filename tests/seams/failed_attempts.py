"""A target that the package does not know: how many of four attempts failed."""

import numpy as np
from scipy.special import expit

from premise.core.targets import Target

ATTEMPTS = 4


class FailedAttempts(Target):
    """Binomial regression on the share of attempts that failed."""

    def cumulant(self, logits):
        rates = expit(logits / ATTEMPTS)
        return ATTEMPTS * np.logaddexp(0, logits / ATTEMPTS), rates, rates * (1 - rates) / ATTEMPTS
