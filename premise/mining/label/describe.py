"""The numbers that go with each pattern, whether a search found it or a caller gave it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from premise.core.breakdowns import Breakdown, Slice
from premise.core.conditions import Condition, cover
from premise.core.dataset import Dataset
from premise.core.effect import Effect
from premise.core.outcome import Change, Chosen, Outcome
from premise.core.pattern import Evidence, HeldOut, Pattern
from premise.core.targets import Floats, Scale, Target
from premise.mining.index import RowList, unsigned
from premise.mining.label.covariates import Covariates
from premise.mining.label.regression import MOST_REFITTED, Fit, Regression, bits_of_a_shift
from premise.mining.label.significance import Significance
from premise.stats.corrections import holm
from premise.stats.differences import Figure, difference
from premise.stats.items import item_correlation
from premise.stats.selected import Selected, Shift

_LEAST_INDEPENDENCE = 1e-4
"""Below this, no other row can tell what a pattern's rows would have without it."""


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
    return unsigned(np.flatnonzero(cover(conditions, dataset)))


def _other_steps(step: Found, found: Sequence[Found]) -> list[int]:
    """The places of the other cuts of the same measure, under the same further conditions."""

    def trend(each: Found) -> set[object]:
        return {part.terms if part.is_cut else part for part in each.conditions}

    if not any(part.is_cut for part in step.conditions):
        return []
    return [at for at, each in enumerate(found) if each is not step and trend(each) == trend(step)]


@dataclass(frozen=True)
class _Model:
    """The fit of a target on the covariates and some patterns."""

    covers: Sequence[RowList]
    fit: Fit
    logits: Floats
    weights: Floats
    independence: Floats
    """For each pattern: 0 where the other terms hold in just its rows, up to 1."""


@dataclass(frozen=True)
class Sample:
    """Rows with all that is needed to judge a pattern on them."""

    dataset: Dataset
    target: Target
    covariates: Covariates
    before: Dataset | None = None
    """In a comparison, the same rows under the old model."""
    first_targets: Sequence[Target] = ()
    """To be searched before `target`, which describes whatever they find."""
    breakdowns: Sequence[Breakdown] = ()
    _correlations: dict[Outcome, float] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, dataset: Dataset, covariates: Covariates, before: Dataset | None = None) -> Self:
        *first, last = _outcome(dataset, before).targets(dataset.item_ids)
        return cls(dataset, last, covariates, before, first)

    @property
    def targets(self) -> list[Target]:
        return [*self.first_targets, self.target]

    @property
    def baseline_logits(self) -> Floats:
        """By the covariates alone."""
        return self._model([]).logits

    def stands_out(self, rows: RowList, alpha: float) -> bool:
        """Whether these rows are worse than the others."""
        sign, p_value = self._test(rows)
        return sign > 0 and p_value < alpha

    @cached_property
    def outcome(self) -> Outcome:
        return _outcome(self.dataset, self.before)

    def effect(self, rows: Chosen) -> Effect:
        """What these rows show, at face value and set against nothing."""
        counts = self._item_sizes(rows)
        return self.outcome.effect(rows, len(counts), lambda outcome: self._size(outcome, counts))

    def measure(self, given: Sequence[tuple[Condition, ...]], jointly: bool) -> list[Pattern]:
        """Conditions that were chosen without a look at the outcome."""
        covers = [rows_where(self.dataset, conditions) for conditions in given]
        joint = self._model(covers) if jointly else None
        patterns = []
        for place, (conditions, rows) in enumerate(zip(given, covers, strict=True)):
            model, place = (joint, place) if joint else (self._model([rows]), 0)
            effect = self._estimate(model, place)
            patterns.append(self._pattern(conditions, rows, effect.excess, effect))
        corrected = holm([min(2 * each.p_value, 1) for each in patterns])
        return [
            replace(each, evidence=replace(each.evidence, corrected_p=p))
            for each, p in zip(patterns, corrected, strict=True)
        ]

    def agreeing(self, found: list[Found]) -> list[Found]:
        """Less those whose plain mean, given the others, does not lean their way."""
        if not (found and self.outcome.of_scores):
            return found
        model = self._model([each.rows for each in found], [each.weight for each in found])
        for place in np.argsort([each.gain for each in found], kind="stable").tolist():
            each = found[place]
            if not each.trend_share and self._estimate(model, place).excess * each.weight <= 0:
                return self.agreeing(found[:place] + found[place + 1 :])
        return found

    def describe(
        self, found: Sequence[Found], saved_bits: float = np.inf, held: "Sample | None" = None
    ) -> tuple[list[Pattern], Scale | None]:
        """The patterns, each given the others, and the scale on which their weights predict.

        `saved_bits` is what they save together; with none saved, none would have been reported.
        The held-out rows of `held` sharpen the estimates.
        """
        covers = [each.rows for each in found]
        model = self._model(covers, [each.weight for each in found])
        checks = self._checks(found, held)
        patterns, real_shares = [], []
        for place, each in enumerate(found):
            selected = self._selected(each, min(each.gain, saved_bits))
            effect = self._estimate(model, place, replace(selected, check=checks[place]))
            seen_excess = self._estimate(model, place).excess
            real_shares.append(min(effect.excess / seen_excess, 1) if seen_excess else 1)
            if steps := _other_steps(each, found):
                kept = [at for at in range(len(found)) if at not in steps]
                alone, own = self._model([covers[at] for at in kept]), kept.index(place)
                check = self._checks([found[at] for at in kept], held)[own]
                trend = self._estimate(alone, own, replace(selected, check=check))
                effect = replace(effect, trend=trend)
            pattern = self._found_pattern(each, effect, selected)
            bits = self._clause_bits(found, place, model)
            evidence = replace(pattern.evidence, clause_bits=bits)
            patterns.append(replace(pattern, evidence=evidence))
        intercept, *weights = self._weights_to_predict(model, real_shares).round(6).tolist()
        patterns = [replace(p, weight=weight) for p, weight in zip(patterns, weights, strict=True)]
        scale = self.target.scale
        return patterns, scale and replace(scale, intercept=intercept)

    def describe_leads(self, leads: Sequence[Found], found: Sequence[Found]) -> list[Pattern]:
        """A lead is only shown for being the best of the rest, so it has no evidence to spare."""
        covers, described = [each.rows for each in found], []
        for lead in leads:
            if self._listed(lead) or any(lead.conditions == each.conditions for each in found):
                continue
            selected = self._selected(lead, 0)
            effect = self._estimate(self._model([*covers, lead.rows]), len(covers), selected)
            described.append(self._found_pattern(lead, effect, selected))
        return described

    def confirm(self, pattern: Pattern) -> Pattern:
        """With its test on these held-out rows, beyond the covariates that it was found beyond."""
        rows = rows_where(self.dataset, pattern.conditions)
        seen = self.effect(rows)
        held_out = HeldOut(
            n_rows=seen.n_rows,
            n_errors=seen.n_errors,
            mean=seen.mean if seen.n_rows else None,
            p_value=self._test.toward(rows, 1 if pattern.direction == "error" else -1),
        )
        return replace(pattern, evidence=replace(pattern.evidence, held_out=held_out))

    def _model(self, covers: Sequence[RowList], start: Sequence[float] | Floats = ()) -> _Model:
        regression = Regression(self.target, self.covariates, covers)
        start = start if len(start) else np.zeros(len(covers))
        fit = regression.fit(np.append(self._test.baseline.weights, start))
        fit = regression.fit(fit.weights)  # to more places than a search needs
        weights = fit.weights[regression.first_pattern :]
        return _Model(covers, fit, regression.logits(fit), weights, regression.independence())

    def _weights_to_predict(self, model: _Model, real_shares: Sequence[float]) -> Floats:
        """The intercept and the patterns' weights, fitted to the outcomes less their luck.

        New rows come without covariates, so those play no part.
        """
        if not self.covariates.names and all(share == 1 for share in real_shares):
            return model.fit.weights
        target, response = self.target, self.target.response.copy()
        for rows, weight, share in zip(model.covers, model.weights, real_shares, strict=True):
            added = target.mean(model.logits[rows]) - target.mean(model.logits[rows] - weight)
            # Only the rows that carry the pattern's lean give way, so none leaves the range.
            room = response[rows] if weight > 0 else 1 - response[rows]
            response[rows] -= (
                (1 - share) * added.mean() * room / max(room.mean(), abs(added.mean()), 1e-12)
            )
        lost = np.average(target.response - response, weights=target.weights)
        room = 1 - response if lost > 0 else response
        response += lost * room / max(np.average(room, weights=target.weights), 1e-12)
        plain = self.covariates.intercept_only()
        return Regression(replace(target, response=response), plain, model.covers).fit().weights

    def _gap(self, model: _Model, place: int, seen: Effect) -> Figure | None:
        """From the mean that one of the model's patterns would have without its weight."""
        outcome, rows, free = self.outcome, model.covers[place], float(model.independence[place])
        if not len(rows) or free < _LEAST_INDEPENDENCE:
            return None
        without = self.target.expected(model.logits[rows] - model.weights[place]).mean()
        expected = float(np.clip(without, *outcome.bounds(seen)))
        size = self._size(outcome, self._item_sizes(rows))
        other = outcome.interval_around(expected, size * free / max(1 - free, 1e-9))
        return difference((outcome.mean(rows), outcome.interval(rows, size)), (expected, other))

    def _estimate(self, model: _Model, place: int, selected: Selected | None = None) -> Effect:
        """The effect of one of the model's patterns, less what its selection added to it."""
        outcome, rows, free = self.outcome, model.covers[place], float(model.independence[place])
        seen = self.effect(rows)
        if (gap := self._gap(model, place, seen)) is None:
            return seen
        shift, expected = Shift(), outcome.mean(rows) - gap[0]
        if selected and selected.is_against_zero and seen.change_interval:
            shift, free = selected.shift(outcome.mean(rows), seen.change_interval), 1.0
        elif selected and selected.pooled and (selected.pooled[0] - expected) * gap[0] > 0:
            shift, free = Shift.between((seen.mean, seen.interval), selected.pooled), 1.0
        elif selected:
            shift = selected.shift(*gap)
        # Luck that widened the gap fell on the rows behind `expected` too, the more the fewer.
        expected = float(np.clip(expected - (1 - free) * shift.centre, *outcome.bounds(seen)))
        excess, *ends = (
            outcome.rounded(outcome.sign * len(rows) * each) for each in shift.applied(*gap)
        )
        effect = outcome.estimated(seen, shift.times(free), outcome.rounded(expected))
        return replace(effect, excess=excess, excess_interval=(min(ends), max(ends)))

    def _checks(self, found: Sequence[Found], held: "Sample | None") -> list[Figure | None]:
        """Each pattern's gap in the held-out rows, if there are any."""
        if held is None or self.before is not None:
            return [None] * len(found)
        model = held._model([rows_where(held.dataset, each.conditions) for each in found])
        return [held._gap(model, at, held.effect(rows)) for at, rows in enumerate(model.covers)]

    def _selected(self, found: Found, spare_bits: float) -> Selected:
        """By whichever test it passed more narrowly: against the other rows, or against 0."""
        own_bits = self.target.own_bits(found.rows, np.sign(found.weight))
        if not found.trend_share and own_bits - found.price <= spare_bits:
            own_bits = max(own_bits, found.price)
            return replace(Selected.by_bits(own_bits, own_bits - found.price), is_against_zero=True)
        luck = sum(each.luck for each in found.conditions)
        selected = Selected.by_bits(found.gain + found.price, max(spare_bits, 0), luck)
        if value := self._listed(found):
            return selected.listed((value.effect.estimate, value.effect.interval))
        return replace(selected, is_of_a_trend=bool(found.trend_share))

    def _listed(self, found: Found) -> Slice | None:
        """The value that the pattern names, if a breakdown points it out the same way."""
        for breakdown in self.breakdowns:
            better = tuple(each for each in breakdown.slices if each.lean < 0)
            for each in (*breakdown.worst, *breakdown.worse) if found.weight > 0 else better:
                if each.conditions == found.conditions and not breakdown.is_ordered:
                    return each
        return None

    def _pattern(
        self, conditions: tuple[Condition, ...], rows: RowList, lean: float, effect: Effect
    ) -> Pattern:
        is_testable = effect.expected is not None
        p_value = self._test.toward(rows, 1 if lean > 0 else -1) if is_testable else 1.0
        return Pattern(
            conditions=conditions,
            direction="error" if lean > 0 else "correct",
            effect=effect,
            evidence=Evidence(p_value=p_value),
        )

    def _found_pattern(self, found: Found, effect: Effect, selected: Selected) -> Pattern:
        conditions = _words_last(found.conditions)
        pattern = self._pattern(conditions, found.rows, found.weight, effect)
        gain, recurrence = round(found.gain, 4), round(selected.recurrence, 4)
        evidence = replace(pattern.evidence, gain_bits=gain, recurrence=recurrence)
        return replace(pattern, evidence=evidence)

    def _clause_bits(self, found: Sequence[Found], place: int, model: _Model) -> tuple[float, ...]:
        """What the target would cost more with each condition left out of one pattern."""
        pattern, fit = found[place], model.fit
        if len(pattern.conditions) == 1:
            return (round(pattern.gain + pattern.price, 4),)
        losses = []
        for dropped in _words_last(pattern.conditions):
            wider = rows_where(self.dataset, [c for c in pattern.conditions if c != dropped])
            if len(wider) == len(pattern.rows):
                losses.append(0.0)
            elif len(found) > MOST_REFITTED:
                own = model.weights[place] * np.isin(wider, pattern.rows)
                kept = bits_of_a_shift(self.target, wider, model.logits[wider] - own)
                losses.append(pattern.gain + pattern.price - kept)
            else:
                covers = [wider if each is pattern else each.rows for each in found]
                refit = Regression(self.target, self.covariates, covers).fit(fit.weights)
                losses.append(refit.bits - fit.bits)
        return tuple(round(bits, 4) for bits in losses)

    def _item_sizes(self, rows: Chosen) -> Floats:
        counts = np.bincount(self.dataset.item_ids[rows])
        return counts[counts > 0].astype(float)

    def _size(self, outcome: Outcome, item_sizes: Floats) -> float:
        """How many independent rows the rows of these items are worth."""
        if outcome not in self._correlations:
            self._correlations[outcome] = item_correlation(outcome.values, self.dataset.item_ids)
        variance = item_sizes @ (1 + (item_sizes - 1) * self._correlations[outcome])
        return float(item_sizes.sum() ** 2 / variance) if len(item_sizes) else 0.0

    @cached_property
    def _test(self) -> Significance:
        return Significance(self.target, self.covariates)


def _outcome(dataset: Dataset, before: Dataset | None) -> Outcome:
    return dataset.outcome if before is None else Change(before.outcome, dataset.outcome)


def _words_last(conditions: Sequence[Condition]) -> tuple[Condition, ...]:
    return tuple(sorted(conditions, key=lambda each: bool(each.clause)))
