"""The outcomes of a sample's texts, and the bits that a group of them saves."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import log
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from premise.conditions.topics.space import Sample
from premise.core.conditions import Guide
from premise.core.kinds import CategoryColumn
from premise.core.rows import Rows
from premise.core.targets import Floats, Target

_MOST_SHIFT = np.array([-3.0, 3.0])
"""One step of Newton's method overshoots where errors are rare."""


@dataclass(frozen=True)
class Outcomes:
    """The target by text, with what is expected of each so far."""

    target: Target
    weights: Floats
    response: Floats
    logits: Floats

    @classmethod
    def of(cls, sample: Sample, guide: Guide) -> Self:
        target = guide.target
        weights = sample.total(target.weights)
        means = (
            sample.total(target.weights * v) / weights for v in (target.response, guide.logits)
        )
        return cls(target, weights, *means)

    @cached_property
    def _by_text(self) -> Floats:
        """Each text's weight, and its weighted response as seen and as expected."""
        weights, expected = self.weights, self.target.mean(self.logits)
        return np.column_stack([weights, weights * self.response, weights * expected])

    @cached_property
    def _totals(self) -> Floats:
        return np.ones(len(self.weights)) @ self._by_text

    def shifts(self, groups: csr_array | NDArray[np.bool_]) -> tuple[Floats, Floats]:
        """For each group's inside and outside, the shift of their logits; and the bits saved."""
        inside = groups @ self._by_text
        sizes, *sums = np.array([inside, self._totals - inside]).transpose(2, 0, 1)
        prior = sums[1].sum(axis=0) / sizes.sum(axis=0)
        seen, foreseen = ((each + prior / 2) / (sizes + 0.5) for each in sums)
        logits = self.target.link(np.array([seen, foreseen]))
        new, old = self.target.cumulant(logits.ravel())[0].reshape(logits.shape)
        shifts = logits[0] - logits[1]
        return shifts, (shifts * sums[0] - sizes * (new - old)).sum(axis=0) / log(2)

    def bits(self, inside: NDArray[np.bool_]) -> float:
        return float(self.shifts(inside[None])[1][0])

    def given(self, inside: NDArray[np.bool_]) -> Self:
        shifts = self.shifts(inside[None])[0][:, 0]
        return replace(self, logits=self.logits + np.where(inside, *shifts))


def beyond_categories(guide: Guide, rows: Rows) -> Guide:
    """With what each category explains, so that no topic is fitted to stand in for its values.

    A column counts if its values differ by two standard errors. Each value's shift is shrunk.
    """
    target, logits = guide.target, guide.logits
    _, means, variances = target.cumulant(logits)
    for column in rows.searched(CategoryColumn):
        codes = column.codes + 1
        misses = np.bincount(codes, target.weights * (target.response - means))
        information = np.bincount(codes, target.weights * variances)
        if (excess := np.sum(misses**2 - information)) > 2 * np.sqrt(2 * information @ information):
            spread = excess / (information @ information)
            shifts = np.clip(misses / (information + 1 / spread), *_MOST_SHIFT * target.unit)
            logits = logits + shifts[codes]
            _, means, variances = target.cumulant(logits)
    return replace(guide, logits=logits)
