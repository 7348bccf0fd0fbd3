"""The label objective: describe the target, given the text. docs/method.md has the code length.

Each sweep is forward selection on estimated gains, then backward elimination on exact fits.
Sweeps go on while the total falls.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from premise.core.conditions import Proposal
from premise.core.counting import count_flags, pattern_from_counts
from premise.core.dataset import Dataset
from premise.core.pattern import Pattern
from premise.core.targets import Target
from premise.mining.index import TokenIds, build_index
from premise.mining.label.covariates import Covariates
from premise.mining.label.prices import ENTRY_BITS
from premise.mining.label.proposals import Candidate, Proposer
from premise.mining.label.regression import Regression
from premise.mining.label.screening import MIN_SUPPORT
from premise.mining.label.significance import Significance

_SEED_SLACK_BITS = 4.0
"""A seed this far from paying is still grown, since a third clause may make it pay."""
_FIT_SLACK_BITS = 1.5
"""A candidate this far from paying still gets an exact fit, since estimates run low."""
_COMPLETION_BITS = 4.0
"""The most that completing a pattern may cost on the target."""
_EXACT_FIT_MARGIN_BITS = 0.75
"""An estimated gain this close to 0 is computed exactly."""
_INDEPENDENT = 0.8
"""Estimates are trusted for a pattern that the others could replace no better than this."""


def search(
    dataset: Dataset,
    target: Target,
    covariates: Covariates,
    *,
    clauses: Sequence[TokenIds] = (),
    proposals: Sequence[Proposal] = (),
    alpha: float,
    threads: int,
    on_step: Callable[[int], None],
) -> tuple[list[Pattern], float]:
    """Returns the patterns and the bits that they save."""
    index = build_index(dataset, clauses, MIN_SUPPORT, proposals)
    state = _Search(Proposer(index, target, proposals, threads), covariates, alpha)
    model = empty = state.pruned([], np.zeros(covariates.n_features))
    while (after := state.sweep(model)).total_bits < model.total_bits - 0.01:
        model = after
        on_step(len(model.patterns))
    model = state.completed(model)
    saved_bits = empty.total_bits - model.total_bits - ENTRY_BITS
    if saved_bits <= 0:
        return [], 0.0
    return state.describe(model, dataset, proposals), round(float(saved_bits), 4)


@dataclass(frozen=True)
class _Selection:
    patterns: list[Candidate]
    weights: NDArray[np.float64]
    logits: NDArray[np.float64]
    target_bits: float
    gains: list[float]
    """What the total would grow by without each pattern; a rough figure for a clear case."""

    @property
    def total_bits(self) -> float:
        return self.target_bits + sum(pattern.price for pattern in self.patterns)

    @property
    def pattern_weights(self) -> NDArray[np.float64]:
        return self.weights[len(self.weights) - len(self.patterns) :]


class _Search:
    def __init__(self, proposer: Proposer, covariates: Covariates, alpha: float) -> None:
        self.proposer, self.covariates, self.alpha = proposer, covariates, alpha
        self.significance = Significance(proposer.target, covariates)
        self.tested: dict[tuple[int, ...], tuple[float, float]] = {}

    def lean(self, candidate: Candidate) -> float:
        """+1 to errors, -1 to correct rows, 0 if the pattern alone is not significant."""
        if candidate.columns not in self.tested:
            self.tested[candidate.columns] = self.significance(candidate.rows)
        sign, p = self.tested[candidate.columns]
        return sign if p < self.alpha else 0

    def sweep(self, model: _Selection) -> _Selection:
        proposer = self.proposer
        proposer.expect(model.logits)
        trial = {
            pattern.columns: (pattern, weight)
            for pattern, weight in zip(model.patterns, model.pattern_weights, strict=True)
        }

        # A variant enters beside its original, and the exact fit chooses between them.
        for pattern, weight in list(trial.values()):
            proposer.shift(pattern.rows, -weight)
            variant = proposer.improve(pattern)
            proposer.shift(pattern.rows, weight)
            if self.lean(variant):
                trial.setdefault(variant.columns, (variant, 0.0))

        # An entry changes what the others would gain, so each is estimated anew at its turn.
        queue = [(-net, seed) for net, seed in proposer.seeds(-_SEED_SLACK_BITS)]
        while queue:
            candidate = proposer.candidate(heappop(queue)[1])
            net = round(proposer.net(candidate), 6)
            if net < -_SEED_SLACK_BITS:
                continue
            if queue and net < -queue[0][0] - 1e-3:
                heappush(queue, (-net, candidate.columns))
                continue
            candidate = proposer.improve(candidate)
            if candidate.columns in trial or proposer.net(candidate) < -_FIT_SLACK_BITS:
                continue
            weight, intercept = proposer.first_weights(candidate.rows)
            if weight * self.lean(candidate) > 0:
                trial[candidate.columns] = candidate, weight
                proposer.enter(candidate.rows, weight, intercept)

        if len(trial) == len(model.patterns):
            return model
        patterns, weights = zip(*trial.values(), strict=True)
        return self.pruned(
            patterns, np.append(model.weights[: self.covariates.n_features], weights)
        )

    def pruned(
        self, patterns: Sequence[Candidate], start: NDArray[np.float64], *, exact: bool = False
    ) -> _Selection:
        """Fit, and drop patterns until each pays and pulls the way that it leans."""
        regression = self.regression(patterns)
        prices = np.array([pattern.price for pattern in patterns])
        leans = np.array([self.lean(pattern) for pattern in patterns])
        fit = regression.fit(start)
        while True:
            kept = fit.active[regression.first_pattern :]
            bits, independence = regression.estimate_gains(fit)
            gains = bits - prices
            clear_losers = kept & (gains < -_EXACT_FIT_MARGIN_BITS) & (independence > _INDEPENDENT)
            if clear_losers.any():
                fit = regression.without(fit, np.flatnonzero(clear_losers).tolist())
                continue
            for index in np.flatnonzero(kept & (exact | (gains < _EXACT_FIT_MARGIN_BITS))):
                gains[index] = regression.without(fit, [int(index)]).bits - fit.bits - prices[index]
            before = fit
            # Of two patterns that explain each other, the weaker goes and the other then pays.
            for index in np.argsort(gains.round(2), kind="stable"):
                if kept[index] and gains[index] <= 0:
                    smaller = regression.without(fit, [int(index)])
                    fit = smaller if smaller.bits - fit.bits <= prices[index] else fit
            contrary = kept & (fit.weights[regression.first_pattern :] * leans <= 0)
            if fit is before and contrary.any():
                fit = regression.without(fit, [int(contrary.argmax())])
            if fit is before:
                return _Selection(
                    list(compress(patterns, kept)),
                    fit.weights[fit.active],
                    regression.logits(fit),
                    fit.bits,
                    gains[kept].tolist(),
                )

    def completed(self, model: _Selection) -> _Selection:
        proposer = self.proposer
        proposer.expect(model.logits)
        patterns = []
        for pattern, weight, gain in zip(
            model.patterns, model.pattern_weights, model.gains, strict=True
        ):
            proposer.shift(pattern.rows, -weight)
            whole = proposer.complete(pattern, min(_COMPLETION_BITS, gain / 2))
            proposer.shift(pattern.rows, weight)
            patterns.append(whole if self.lean(whole) == self.lean(pattern) else pattern)
        return self.pruned(patterns, model.weights, exact=True)

    def describe(
        self, model: _Selection, dataset: Dataset, proposals: Sequence[Proposal]
    ) -> list[Pattern]:
        index, target, described = self.proposer.index, self.proposer.target, []
        for place, pattern in enumerate(model.patterns):
            rows, weight = pattern.rows, model.pattern_weights[place]
            words = [column for column in pattern.columns if index.proposal[column] < 0]
            others = [column for column in pattern.columns if column not in words]
            clauses = index.words(words, dataset.vocabulary)
            excess = target.response[rows] - target.mean(model.logits[rows] - weight)
            described.append(
                replace(
                    pattern_from_counts(dataset, clauses, *count_flags(dataset, rows)),
                    other_conditions=tuple(
                        proposals[at].condition for at in index.proposal[others]
                    ),
                    direction="error" if weight > 0 else "correct",
                    p_value=self.tested[pattern.columns][1],
                    excess_errors=round(float(excess.sum()), 4),
                    gain_bits=round(model.gains[place], 4),
                    clause_bits=self.clause_bits(model, place, others + words),
                )
            )
        return described

    def clause_bits(self, model: _Selection, index: int, columns: list[int]) -> tuple[float, ...]:
        """What the target would cost more with each clause left out of one pattern."""
        pattern, patterns = model.patterns[index], list(model.patterns)
        if len(pattern.columns) == 1:
            return (round(float(model.gains[index] + pattern.price), 4),)
        bits = []
        for dropped in columns:
            patterns[index] = self.proposer.candidate(
                tuple(c for c in pattern.columns if c != dropped)
            )
            same_rows = len(patterns[index].rows) == len(pattern.rows)
            bits.append(
                0.0
                if same_rows
                else self.regression(patterns).fit(model.weights).bits - model.target_bits
            )
        return tuple(round(float(value), 4) for value in bits)

    def regression(self, patterns: Sequence[Candidate]) -> Regression:
        return Regression(self.proposer.target, self.covariates, [p.rows for p in patterns])
