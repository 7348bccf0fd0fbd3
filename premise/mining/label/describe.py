"""The numbers that go with each pattern: its counts, its effect, its p and its excess."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from premise.core.conditions import Clause, Condition
from premise.core.counting import count_flags, pattern_from_counts
from premise.core.dataset import Dataset
from premise.core.pattern import Effect, HeldOut, Pattern
from premise.core.targets import Floats, Scale, Target
from premise.mining.index import RowList, unsigned
from premise.mining.label.covariates import Covariates
from premise.mining.label.regression import MOST_REFITTED, Fit, Regression, bits_of_a_shift
from premise.mining.label.significance import Significance
from premise.stats.items import item_correlation, mean_interval


@dataclass(frozen=True)
class Found:
    """A pattern as the search leaves it."""

    conditions: tuple[Condition, ...]
    rows: RowList
    weight: float
    gain: float
    price: float
    trend_share: float | None = None
    """For a cut of a trend, the mean share of the rows in all its cuts."""


def rows_where(dataset: Dataset, conditions: Sequence[Condition]) -> RowList:
    holds = np.logical_and.reduce([condition.holds(dataset) for condition in conditions])
    return unsigned(np.flatnonzero(holds))


def _inner_steps(outer: Found, found: Sequence[Found], weights: Floats) -> Floats | None:
    """What the narrower cuts of the same trend add to the logit of each of its rows."""

    def trend(each: Found) -> tuple[bool, set[object]]:
        return each.weight > 0, {part.terms if part.is_cut else part for part in each.conditions}

    if not any(part.is_cut for part in outer.conditions):
        return None
    steps = [
        weight * np.isin(outer.rows, each.rows)
        for each, weight in zip(found, weights, strict=True)
        if len(each.rows) < len(outer.rows) and trend(each) == trend(outer)
    ]
    return np.sum(steps, axis=0) if steps else None


@dataclass(frozen=True)
class Sample:
    """Rows with all that is needed to judge a pattern on them."""

    dataset: Dataset
    target: Target
    covariates: Covariates
    before: Dataset | None = None
    """In a comparison, the same rows under the old model."""

    def describe(self, found: Sequence[Found]) -> tuple[list[Pattern], Scale | None]:
        """The patterns, each given the others, and the scale on which their weights predict."""
        covers = [each.rows for each in found]
        regression = Regression(self.target, self.covariates, covers)
        fit = regression.fit(np.append(self._test.baseline.weights, [f.weight for f in found]))
        fit = regression.fit(fit.weights)  # to more places than a search needs
        logits, weights = regression.logits(fit), fit.weights[regression.first_pattern :]
        plain = fit.weights
        if self.covariates.names:  # new rows come without them
            plain = Regression(self.target, self.covariates.intercept_only(), covers).fit().weights
        patterns = [
            replace(
                self._pattern(
                    each, logits[each.rows] - weights[place], _inner_steps(each, found, weights)
                ),
                clause_bits=self._clause_bits(found, place, fit, logits),
                weight=round(float(plain[1 + place]), 6),
            )
            for place, each in enumerate(found)
        ]
        scale = self.target.scale
        return patterns, scale and replace(scale, intercept=round(float(plain[0]), 6))

    def describe_leads(self, leads: Sequence[Found], found: Sequence[Found]) -> list[Pattern]:
        regression = Regression(self.target, self.covariates, [each.rows for each in found])
        logits = regression.logits(regression.fit())
        return [self._pattern(lead, logits[lead.rows]) for lead in leads]

    def effect(self, rows: RowList | slice, expected: float | None = None) -> Effect:
        dataset, before = self.dataset, self.before
        values = (dataset.errors if dataset.scores is None else dataset.scores)[rows]
        items = dataset.item_ids[rows]
        effect = Effect(
            mean=float(values.mean()),
            interval=mean_interval(values, items, self._correlation),
            n_items=int(np.count_nonzero(np.bincount(items))),
            expected=expected,
        )
        if before is None:
            return effect
        old, rises = float(self._old_outcomes[rows].mean()), self._rises[rows]
        return replace(
            effect,
            expected=None if expected is None else self._possible(old + expected),
            before=old,
            n_worse=int((rises > 0).sum()),
            n_better=int((rises < 0).sum()),
        )

    def confirm(self, pattern: Pattern) -> Pattern:
        """With its test on these held-out rows, beyond the covariates that it was found beyond."""
        rows = rows_where(self.dataset, pattern.conditions)
        lean = 1 if pattern.direction == "error" else -1
        n_errors, n_correct = count_flags(self.dataset, rows)
        scores = self.dataset.scores
        mean = None if scores is None or not len(rows) else float(scores[rows].mean())
        p = self._test.toward(rows, lean)
        outcome = HeldOut(n_errors=n_errors, n_correct=n_correct, p_value=p, mean=mean)
        return replace(pattern, held_out=outcome)

    def _pattern(
        self, found: Found, logits_without: Floats, inner_steps: Floats | None = None
    ) -> Pattern:
        dataset, rows = self.dataset, found.rows
        clauses = tuple(each.tokens for each in found.conditions if isinstance(each, Clause))
        effect = self.effect(rows, round(float(self.target.expected(logits_without).mean()), 9))
        if inner_steps is not None:
            flat = self.target.expected(logits_without - inner_steps).mean() + (effect.before or 0)
            effect = replace(effect, expected_without_trend=round(self._possible(flat), 9))
        excess = (effect.mean - (effect.expected or 0)) * len(rows)
        if dataset.scores is not None and not dataset.lower_is_better:
            excess = -excess
        return replace(
            pattern_from_counts(dataset, clauses, *count_flags(dataset, rows)),
            other_conditions=tuple(c for c in found.conditions if not isinstance(c, Clause)),
            direction="error" if found.weight > 0 else "correct",
            p_value=self._test.toward(rows, np.sign(found.weight)),
            excess_errors=round(excess, 4),
            gain_bits=round(found.gain, 4),
            effect=effect,
        )

    def _clause_bits(
        self, found: Sequence[Found], place: int, fit: Fit, logits: Floats
    ) -> tuple[float, ...]:
        """What the target would cost more with each condition left out of one pattern."""
        pattern = found[place]
        if len(pattern.conditions) == 1:
            return (round(pattern.gain + pattern.price, 4),)
        losses = []
        for dropped in sorted(pattern.conditions, key=lambda each: isinstance(each, Clause)):
            wider = rows_where(self.dataset, [c for c in pattern.conditions if c != dropped])
            if len(wider) == len(pattern.rows):
                losses.append(0.0)
            elif len(found) > MOST_REFITTED:
                own = fit.weights[place - len(found)] * np.isin(wider, pattern.rows)
                kept = bits_of_a_shift(self.target, wider, logits[wider] - own)
                losses.append(pattern.gain + pattern.price - kept)
            else:
                covers = [wider if each is pattern else each.rows for each in found]
                refit = Regression(self.target, self.covariates, covers).fit(fit.weights)
                losses.append(refit.bits - fit.bits)
        return tuple(round(bits, 4) for bits in losses)

    def _possible(self, mean: float) -> float:
        """The usual change may be more than rows have room for, as from an error rate near 0."""
        return float(np.clip(mean, *self._range))

    @cached_property
    def _range(self) -> tuple[float, float]:
        both = np.append(self.dataset.outcomes, self._old_outcomes)
        return both.min(), both.max()

    @cached_property
    def _test(self) -> Significance:
        return Significance(self.target, self.covariates)

    @cached_property
    def _correlation(self) -> float:
        return item_correlation(self.dataset.outcomes, self.dataset.item_ids)

    @cached_property
    def _old_outcomes(self) -> Floats:
        return (self.before or self.dataset).outcomes

    @cached_property
    def _rises(self) -> Floats:
        return self.dataset.losses - (self.before or self.dataset).losses
