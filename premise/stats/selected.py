"""The size of an effect that is only reported because it looked large: the winner's curse.

An effect of t standard errors is seen as z = t + noise, and reported if z passes a threshold. Given
that it was reported, the likelihood of t is pdf(z - t) / cdf(t - threshold). The estimate and its
interval are read off that curve, for t from 0 up.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from math import log, sqrt
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from premise.stats.counts import Z_95
from premise.stats.differences import Figure

_CLEAR = 6.0
"""So many standard errors past the threshold, the selection changes nothing."""


class Shift(NamedTuple):
    """What to add to a figure as it was seen, and to the two ends of its interval."""

    centre: float = 0.0
    low: float = 0.0
    high: float = 0.0

    @classmethod
    def between(cls, seen: Figure, estimated: Figure) -> Self:
        return cls(estimated[0] - seen[0], *np.subtract(estimated[1], seen[1]).tolist())

    def times(self, factor: float) -> "Shift":
        """For a figure that moves `factor` times as far. It must not be negative."""
        return Shift(*(factor * each for each in self))

    def applied(self, value: float, interval: tuple[float, float]) -> tuple[float, float, float]:
        """The estimate, and the ends of an interval that holds it."""
        centre = value + self.centre
        return centre, min(interval[0] + self.low, centre), max(interval[1] + self.high, centre)


@dataclass(frozen=True)
class Selected:
    z: float
    threshold: float
    is_against_zero: bool = False
    """Whether z is of a change between two models, and not of a gap to other rows."""
    is_of_a_trend: bool = False
    """Whether z is of a whole trend. The gap at one of its cuts shares only part of its luck."""
    check: Figure | None = None
    """The same gap in rows that had no part in the selection."""
    pooled: Figure | None = None
    """Their mean as estimated beside the other values of a column, which selection cannot bias."""
    fitted_share: float = 0.0
    """The part of the gap that comes from fitting the rows to the outcomes. z is without it."""

    @classmethod
    def by_bits(cls, bits: float, spare_bits: float, luck: float = 0.0) -> Self:
        """Evidence of `bits`, which would still have been reported with `spare_bits` fewer.

        `luck` is how many of them the pattern owes to having been fitted to these outcomes.
        """
        seen, z, threshold = (
            sqrt(2 * log(2) * max(each, 0))
            for each in (bits, bits - luck, bits - luck - spare_bits)
        )
        return cls(z, threshold, fitted_share=1 - z / seen if seen else 0.0)

    def listed(self, pooled: Figure) -> Self:
        """For a value that a column's breakdown points out, for which an ordinary test suffices."""
        return replace(self, threshold=min(self.threshold, Z_95), pooled=pooled)

    @property
    def recurrence(self) -> float:
        """The chance that a new sample of the same size passes the threshold too."""
        from scipy.special import ndtr  # slow to import

        sizes, chances = self._curve
        return float(chances @ ndtr(sizes - self.threshold))

    def shift(self, gap: float, interval: tuple[float, float]) -> Shift:
        """For the gap that gave `z`, which is 0 where there is no effect.

        Standard errors become units of the gap by way of its interval, which may be lopsided.
        """
        from scipy.special import log_ndtr

        if fitted := self.fitted_share * gap:
            ends = interval[0] - fitted, interval[1] - fitted
            rest = replace(self, fitted_share=0.0).shift(gap - fitted, ends)
            return Shift(*(each - fitted for each in rest))
        if gap < 0:
            mirrored = replace(self, check=self.check and _negated(*self.check))
            centre, low, high = mirrored.shift(*_negated(gap, interval))
            return Shift(-centre, -high, -low)
        if self.is_of_a_trend:
            shared = min(1, Z_95 * gap / (gap - interval[0] or 1) / self.z)
            interval = gap + shared * (interval[0] - gap), gap + shared * (interval[1] - gap)
        if (self.z - self.threshold > _CLEAR and not self.check) or self.z <= Z_95:
            return Shift()
        sizes, chances = self._curve
        knots = 0, self.z - Z_95, self.z, self.z + Z_95
        gaps = min(0, interval[0]), interval[0], gap, interval[1]
        if self.check:
            again, ends = self.check
            misses = np.interp(sizes, knots, gaps) - again
            errors = np.where(misses > 0, ends[1] - again, again - ends[0]) / Z_95
            logs = -((misses / (errors + 1e-12 * (gap or 1))) ** 2) / 2
            chances = chances * np.exp(logs - logs.max()) + 1e-300
            chances /= chances.sum()
        least, most = np.interp([0.025, 0.975], chances.cumsum() - chances / 2, sizes)
        if not self.check:  # the interval holds every size that would often give such a z
            tails = np.exp(log_ndtr(sizes - self.z) - log_ndtr(sizes - self.threshold))
            least = min(least, sizes[np.argmax(tails >= 0.025)])
        low, centre, high = np.interp([least, chances @ sizes, most], knots, gaps).tolist()
        return Shift(max(centre, 0) - gap, low - interval[0], high - interval[1])

    @cached_property
    def _curve(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        from scipy.special import log_ndtr

        sizes = np.linspace(max(self.z - 12, 0), self.z + 6, 600)
        logs = -((self.z - sizes) ** 2) / 2 - log_ndtr(sizes - self.threshold)
        chances = np.exp(logs - logs.max())
        return sizes, chances / chances.sum()


def _negated(value: float, interval: tuple[float, float]) -> Figure:
    return -value, (-interval[1], -interval[0])
