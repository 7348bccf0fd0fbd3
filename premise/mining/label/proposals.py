"""Where the label objective gets its candidates: seeds, local moves and completion."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import rel_entr

from premise.core.conditions import Proposal
from premise.core.targets import Flags, Floats, Target
from premise.mining.index import FeatureIndex, Ints, RowList, cover, shares_a_term
from premise.mining.label import screening
from premise.mining.label.prices import price_list
from premise.mining.label.regression import Grades
from premise.mining.label.screening import MIN_SUPPORT, WEIGHT, Divergence, Forecast, Prices
from premise.mining.parallel import even_bounds, map_ranges

Columns = tuple[int, ...]
Move = tuple[float, Columns]
"""A pattern's net bits, and its columns."""

_STEPS_A_UNIT = 20
"""So many steps of a scan make one unit of the work that is divided among threads."""
_NEGLIGIBLE_LOGIT = 0.02
_PROHIBITIVE_BITS = 1e9
_CACHED_ROWS = 20_000_000
_LARGE_ROWS = 15_000
_PAIRS, _PAIRS_A_TOKEN = 100_000_000, 100
"""A thorough scan visits at most the larger of these, so that its time is linear in the tokens."""
_QUICK_PAIRS, _QUICK_PAIRS_A_TOKEN = 25_000_000, 3
"""The same for a quick scan. Where that would visit over half of the pairs, it is thorough."""
# A pattern is completed by a token that mostly comes with it, and seldom without it.
_MOSTLY, _NEARLY_ALWAYS = 0.5, 0.9
_MIN_SHARE_OF_TOKEN_ROWS = 0.25
_RARE = 0.02
"""A token in no more of the other rows than this needs no such share."""
_MAX_SHARE_OF_OTHER_ROWS = 0.5  # rules out `the` and `?`


@dataclass(frozen=True)
class Candidate:
    columns: tuple[int, ...]
    rows: RowList
    price: float
    grades: Grades = ()
    """Of a trend, whose `columns` are nested cuts and whose `rows` are those of the middle one."""


class Proposer:
    """Estimates gains against the current logits, so that only the promising get an exact fit."""

    def __init__(
        self, index: FeatureIndex, target: Target, proposals: Sequence[Proposal], threads: int
    ) -> None:
        self.index, self.target, self.threads = index, target, threads
        self.prices = price_list(index, target.weights, proposals)
        is_word = index.proposal < 0
        self._has_clauses = bool((index.terms[is_word, 1:] >= 0).any())
        by_terms: dict[tuple[int, ...], list[int]] = {}
        others = np.flatnonzero(~is_word)
        for column, terms in zip(others.tolist(), index.terms[others].tolist(), strict=True):
            by_terms.setdefault(tuple(terms), []).append(column)
        self._family_of = {c: family for family in by_terms.values() for c in family if family[1:]}
        self.nested = [
            family
            for family in by_terms.values()
            if family[1:] and proposals[index.proposal[family[0]]].condition.is_cut
        ]
        """The cuts of each measure, the widest first."""
        by_row = np.c_[target.weights, target.weights * target.response, target.weights]
        self.forecast = Forecast(by_row, tuple(by_row.sum(axis=0).tolist()), _tabulate(target))
        self._scratch = screening.scratch(len(index.terms))
        self._allowed = np.ones(len(index.terms), bool)
        self._n_partners = len(index.terms)
        self.candidate = _maker_of_candidates(index, self.prices, by_row)
        self._n_pairs = min(
            int(index.n_pairs.sum()), max(_PAIRS, _PAIRS_A_TOKEN * len(index.in_row))
        )
        quick = max(_QUICK_PAIRS, _QUICK_PAIRS_A_TOKEN * len(index.in_row))
        self.is_quick_partial = 2 * quick < self._n_pairs
        self.n_quick_pairs = quick if self.is_quick_partial else self._n_pairs
        self._partners_of_large: dict[Columns, int] = {}
        self._forget_estimates()

    def restricted(self, allowed: NDArray[np.bool_]) -> Self:
        """A proposer of these columns alone."""
        other = copy(self)
        by_column = np.where(allowed, self.prices.by_column, _PROHIBITIVE_BITS)
        other.prices = self.prices._replace(by_column=by_column)
        other.forecast = self.forecast._replace(by_row=self.forecast.by_row.copy())
        other.nested = [family for family in self.nested if allowed[family[0]]]
        other.candidate = _maker_of_candidates(self.index, other.prices, other.forecast.by_row)
        other._allowed, other._n_partners = allowed, int(np.flatnonzero(allowed).max(initial=0)) + 1
        other._partners_of_large = {}
        other._forget_estimates()
        return other

    def family(self, pattern: Candidate) -> tuple[int, ...]:
        """The same for lone conditions that differ only in width, unless they are cuts."""
        family = self._family_of.get(pattern.columns[0], [])
        is_width = family and len(pattern.columns) == 1 and family not in self.nested
        return tuple(family) if is_width else pattern.columns

    def expect(self, logits: Floats) -> None:
        self.logits, self._partners_of_large = logits.copy(), {}
        self._forecast_anew(np.arange(len(logits), dtype=np.uint32), logits)

    def shift(self, rows: RowList, weight: float) -> None:
        """Add a pattern's weight to the logits."""
        places = rows.astype(np.intp)  # numpy is slow with any other index
        self.logits[places] = logits = self.logits.take(places) + weight
        self._forecast_anew(rows, logits)

    def _forecast_anew(self, rows: RowList, logits: Floats) -> None:
        by_row, totals, divergence = self.forecast
        totals = screening.set_expected(by_row, totals, rows, self.target.mean(logits))
        self.forecast = Forecast(by_row, totals, divergence)
        self._forget_estimates()

    def _forget_estimates(self) -> None:
        """Many seeds lead to the same few columns, so estimates last until the logits change."""
        self._nets: dict[Columns, float] = {}
        self._extensions: dict[Columns, Move] = {}

    def shift_by(self, pattern: Candidate, weight: float) -> None:
        for rows, multiple in pattern.grades or ((pattern.rows, 1.0),):
            self.shift(rows, weight * multiple)

    def first_weights(self, rows: RowList) -> tuple[float, float]:
        """Roughly the weight that a fit will give a new pattern, and the intercept's change."""
        inside = np.array(screening.add_up(self.forecast.by_row, rows))
        sums = np.array([inside, self.forecast.totals - inside]).T
        observed, expected = self.target.link((sums[1:] + 0.5) / (sums[WEIGHT] + 1))
        shift_inside, shift_outside = observed - expected
        return shift_inside - shift_outside, shift_outside

    def enter(self, rows: RowList, weight: float, intercept: float) -> None:
        """With the intercept left as it was, the other rows would seem to hold patterns too."""
        if abs(intercept) > _NEGLIGIBLE_LOGIT:
            self.expect(self.logits + intercept)
        self.shift(rows, weight)

    def gain(self, candidate: Candidate) -> float:
        by_row, totals, divergence = self.forecast
        return screening.estimate_gain(divergence, totals, screening.add_up(by_row, candidate.rows))

    def net(self, candidate: Candidate) -> float:
        return self.gain(candidate) - candidate.price

    def seeds(self, least_net: float, *, thorough: bool = False) -> list[Move]:
        """Single columns and pairs with their net bits, best first.

        Where there are too many pairs, only the columns that do most on their own get partners.
        """
        most_pairs = self._n_pairs if thorough else self.n_quick_pairs
        n_pairs = self.index.n_pairs * self._allowed
        partners, nets = np.full(len(n_pairs), -1), np.full(len(n_pairs), -np.inf)
        columns = np.flatnonzero(self._allowed)
        if n_pairs.sum() > most_pairs:
            self._scan(columns, np.zeros_like(self._allowed), -np.inf, partners, nets)
            order = np.argsort(-nets.round(6), kind="stable")
            columns = np.sort(order[(n_pairs[order].cumsum() <= most_pairs) & (n_pairs[order] > 0)])
        self._scan(columns, self.index.joins, least_net, partners, nets)
        columns = np.flatnonzero(nets > least_net)
        found = zip(
            nets[columns].round(6), partners[columns].tolist(), columns.tolist(), strict=True
        )
        seeds = [(net, (own,) if other < 0 else (other, own)) for net, other, own in found]
        return sorted(seeds, reverse=True)

    def _scan(
        self,
        columns: Ints,
        paired: NDArray[np.bool_],
        least_net: float,
        partners: Ints,
        nets: Floats,
    ) -> None:
        """Fill in the best partners and net bits of these columns."""
        index = self.index._replace(joins=paired)
        surprises = self._surprises() if paired.any() else np.zeros(0)
        given = index, self.prices, self.forecast, surprises, least_net

        def scan(start: int, stop: int) -> None:
            own = columns[start:stop]
            scratch = screening.scratch(own.max(initial=0))
            screening.best_seeds(*given, own, *scratch, partners, nets)

        steps = (np.diff(index.starts) + index.n_pairs * paired)[columns]
        bounds = even_bounds(np.append(0, steps.cumsum()) // _STEPS_A_UNIT, least_ranges=1)
        map_ranges(scan, bounds, self.threads)

    def _surprises(self) -> Floats:
        if not isinstance(self.target, Flags):
            return np.zeros(0)
        weights, errors, expected = self.forecast.by_row.T
        nats = rel_entr(errors, expected) + rel_entr(weights - errors, weights - expected)
        return np.copysign(nats / np.log(2), errors - expected)

    def improve(self, candidate: Candidate) -> Candidate:
        """Add, drop or swap one clause at a time while that helps."""
        columns = candidate.columns
        if candidate.grades:
            columns = max(((cut,) for cut in columns), key=self._net_of)
            candidate = self.candidate(columns)
        net = self.net(candidate)
        while True:
            best_net, best = max(self._moves(candidate.columns))
            if best_net < net + 1e-3:
                return candidate
            candidate, net = self.candidate(best), best_net

    def _moves(self, columns: Columns) -> Iterator[Move]:
        yield self._extended(columns)
        for column in columns:
            others = tuple(c for c in columns if c != column)
            for variant in self._family_of.get(column, ()):
                yield self._move_to((*others, variant))
            if others:
                yield self._move_to(others)
                yield self._extended(others)
        if len(columns) == 1 and self._has_clauses:
            own = self.index.clause(columns[0])
            is_related = np.isin(self.index.terms, own).any(axis=1) & (self.index.proposal < 0)
            for related in np.flatnonzero(is_related).tolist():
                yield self._move_to((related,))

    def _move_to(self, columns: Columns) -> Move:
        return round(self._net_of(columns), 6), columns

    def _net_of(self, columns: Columns) -> float:
        if columns not in self._nets:
            self._nets[columns] = self.net(self.candidate(columns))
        return self._nets[columns]

    def _extended(self, own: Columns) -> Move:
        """With its best further column. A large pattern keeps that until all logits change."""
        if own not in self._extensions:
            if own in self._partners_of_large:
                return self._move_to((*own, self._partners_of_large[own]))
            index, forecast, (sums, met) = self.index, self.forecast, self._scratch
            rows, chosen = self.candidate(own).rows, np.array(own, np.int64)
            n_met = screening.tally(
                index, forecast.by_row, rows, len(rows), self._n_partners, sums, met
            )
            column, net = screening.best_addition(
                index.terms, self.prices, forecast, chosen, sums, met[:n_met], -np.inf
            )
            self._extensions[own] = net, (*own, column)
            if len(rows) > _LARGE_ROWS and column >= 0:
                self._partners_of_large[own] = column
        return self._extensions[own]

    def complete(self, candidate: Candidate, spare_bits: float) -> Candidate:
        """Add the clauses that mostly come with the pattern, as `many` does with `how`.

        The text decides them, not the target, so they are free. The target only vetoes one that
        would lose bits: more than `spare_bits` in all, where it nearly always comes along.
        """
        gain = self.gain(candidate)
        whole = candidate

        def adopt(rest: tuple[int, ...], column: int) -> None:
            nonlocal whole
            if not shares_a_term(self.index.terms, np.array(rest, np.int64), column):
                longer = self.candidate((*rest, column))
                share = len(longer.rows) / len(candidate.rows)
                least_gain = gain - spare_bits * (share >= _NEARLY_ALWAYS)
                is_large = share >= _MOSTLY and len(longer.rows) >= MIN_SUPPORT
                if is_large and self.gain(longer) >= least_gain:
                    whole = longer

        for column in self._co_occurring(candidate.rows):
            adopt(whole.columns, column)
        # A clause may have a token too many or too few. The rest of the pattern tells which.
        for own in whole.columns if self._has_clauses and len(whole.columns) > 1 else ():
            rest = tuple(column for column in whole.columns if column != own)
            for column in self._co_occurring(self.candidate(rest).rows):
                if shares_a_term(self.index.terms, np.array([own]), column):
                    adopt(rest, column)
                    break
        return replace(whole, price=candidate.price)

    @cached_property
    def _unweighted(self) -> Floats:
        return np.ones_like(self.forecast.by_row)

    def _co_occurring(self, rows: RowList) -> list[int]:
        """The columns that hold in much the same rows, closest first."""
        support = np.diff(self.index.starts)
        sums, met = screening.scratch(len(support))
        screening.tally(self.index, self._unweighted, rows, len(rows), len(support), sums, met)
        shared = sums[:, WEIGHT] * (self.index.proposal < 0)
        elsewhere = (support - shared) / max(len(self.logits) - len(rows), 1)
        is_own = (shared >= _MIN_SHARE_OF_TOKEN_ROWS * support) | (elsewhere <= _RARE)
        found = np.flatnonzero(
            (shared >= _MOSTLY * len(rows)) & is_own & (elsewhere <= _MAX_SHARE_OF_OTHER_ROWS)
        )
        return found[
            np.lexsort((self.prices.by_column[found], -(shared[found] ** 2) / support[found]))
        ].tolist()


def _maker_of_candidates(
    index: FeatureIndex, prices: Prices, by_row: Floats
) -> Callable[[Columns], Candidate]:
    """It does not refer to the proposer, whose index is then freed as soon as it is unused."""

    @lru_cache(min(_CACHED_ROWS // len(by_row), 256))
    def candidate(columns: Columns) -> Candidate:
        chosen = np.array(sorted(columns), np.int64)
        rows = cover(index, chosen)
        price = screening.price_of(prices, by_row, chosen, rows)
        return Candidate(tuple(chosen.tolist()), rows, price)

    return candidate


def _tabulate(target: Target, steps: int = 4096) -> Divergence:
    if isinstance(target, Flags):
        return Divergence(np.zeros(0), np.zeros(0), 1 / np.log(2))
    means = np.linspace(0, 1, steps + 1)
    logits = target.link(means.clip(0.25 / steps, 1 - 0.25 / steps))
    conjugate = np.append(0, np.cumsum(logits[:-1] + logits[1:])) / 2 / steps
    ceiling = np.max(np.diff(logits) * steps * means[1:] * (1 - means[:-1]))
    return Divergence(logits, conjugate, float(ceiling / np.log(2)))
