"""Targets: what the patterns explain. A kind of target is a subclass of `Target`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from premise.stats.counts import fisher_p

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Target(ABC):
    """The response of a generalised linear model, whose loss is `cumulant - response * logit`."""

    response: Floats
    """From 0 to 1 for each row. Higher is worse."""
    weights: Floats
    """How much evidence each row is; 1 for an independent one."""

    def take(self, rows: NDArray[np.integer]) -> Self:
        return replace(self, response=self.response[rows], weights=self.weights[rows])

    @abstractmethod
    def cumulant(self, logits: Floats) -> tuple[Floats, Floats, Floats]:
        """The log partition function, and its two derivatives: the mean and the variance."""

    def mean(self, logits: Floats) -> Floats:
        return self.cumulant(logits)[1]

    def link(self, means: Any) -> Any:
        """The inverse of `mean`."""
        logits = np.sinh(np.linspace(-4, 4, 2001))
        return np.interp(means, self.mean(logits), logits)

    def exact_test(self, rows: NDArray[np.integer]) -> tuple[float, float] | None:
        """The sign of the rows' lean, and its one-sided p. None leaves it to the likelihood."""
        return None


class Flags(Target):
    """Each row is an error or correct: logistic regression."""

    def cumulant(self, logits: Floats) -> tuple[Floats, Floats, Floats]:
        rates = self.mean(logits)
        return np.log1p(np.exp(logits)), rates, rates * (1 - rates)

    def mean(self, logits: Floats) -> Floats:
        return 1 / (1 + np.exp(-logits))

    def link(self, means: Any) -> Any:
        return np.log(means / (1 - means))

    def exact_test(self, rows: NDArray[np.integer]) -> tuple[float, float] | None:
        """Fisher's, which needs independent rows."""
        if self._n_errors is None:
            return None
        n_rows, hits = len(self.response), int(self.response[rows].sum())
        if hits * n_rows > len(rows) * self._n_errors:
            return 1, fisher_p(hits, len(rows), self._n_errors, n_rows)
        return -1, fisher_p(len(rows) - hits, len(rows), n_rows - self._n_errors, n_rows)

    @cached_property
    def _n_errors(self) -> int | None:
        return int(self.response.sum()) if (self.weights == 1).all() else None
