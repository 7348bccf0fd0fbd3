"""Where the label objective gets its candidates: seeds, local moves and completion."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from premise.mining.index import Columns
from premise.mining.label import screening
from premise.mining.label.prices import price_list
from premise.mining.label.screening import MIN_SUPPORT, Forecast, Rows
from premise.mining.paper import kernels
from premise.mining.parallel import even_bounds, map_ranges

_NEGLIGIBLE_LOGIT = 0.02
_COMPANION_PRESENCE = 0.9
"""A companion is in this share of the pattern's rows, ..."""
_COMPANION_DEVOTION = 0.25
"""... this share of its own rows are the pattern's, ..."""
_COMPANION_ELSEWHERE = 0.5
"""... and it is in at most this share of the other rows, which rules out `the` and `?`."""


@dataclass(frozen=True)
class Candidate:
    columns: tuple[int, ...]
    rows: Rows
    price: float


class Proposer:
    """Estimates gains against the current logits, so that only the promising get an exact fit."""

    def __init__(self, columns: Columns, threads: int) -> None:
        self.columns = columns
        self.threads = threads
        self.prices = price_list(columns)
        self._has_clauses = columns.tokens.shape[1] > 1

    def expect(self, logits: NDArray[np.float64]) -> None:
        self.logits = logits
        rates = expit(logits)
        self.forecast = Forecast(rates, float(rates.sum()), int(self.columns.errors.sum()))

    def shift(self, rows: Rows, weight: float) -> None:
        """Add a pattern's weight to the logits."""
        self.logits[rows] += weight
        rates = expit(self.logits[rows])
        change = float(rates.sum() - self.forecast.rates[rows].sum())
        self.forecast.rates[rows] = rates
        self.forecast = self.forecast._replace(
            expected_errors=self.forecast.expected_errors + change
        )

    def first_weights(self, rows: Rows) -> tuple[float, float]:
        """Roughly the weight that a fit will give a new pattern, and the intercept's change."""
        rates, all_expected, all_errors = self.forecast
        errors, expected = self.columns.errors[rows].sum(), rates[rows].sum()
        inside = _log_odds_ratio(len(rows), errors, expected)
        outside = _log_odds_ratio(
            len(rates) - len(rows), all_errors - errors, all_expected - expected
        )
        return inside - outside, outside

    def enter(self, rows: Rows, weight: float, intercept: float) -> None:
        """With the intercept left as it was, the other rows would seem to hold patterns too."""
        if abs(intercept) > _NEGLIGIBLE_LOGIT:
            self.expect(self.logits + intercept)
        self.shift(rows, weight)

    def candidate(self, columns: tuple[int, ...]) -> Candidate:
        chosen = np.array(sorted(columns), np.int64)
        rows = kernels.cover(self.columns, chosen)
        price = screening.price_bits(self.prices, len(chosen), max(len(rows), 1))
        price += float(self.prices.by_column[chosen].sum())
        return Candidate(tuple(chosen.tolist()), rows, price)

    def gain(self, candidate: Candidate) -> float:
        return screening.estimate_gain(self.columns.errors, self.forecast, candidate.rows)

    def net(self, candidate: Candidate) -> float:
        return self.gain(candidate) - candidate.price

    def seeds(self, least_net: float) -> list[tuple[float, tuple[int, ...]]]:
        """Single columns and pairs with their net bits, best first."""

        def scan(start: int, stop: int) -> list[tuple[float, tuple[int, ...]]]:
            partners, nets = screening.best_seeds(
                self.columns, self.prices, self.forecast, least_net, start, stop
            )
            return [
                (
                    round(nets[at], 6),
                    (start + at,) if partners[at] < 0 else (partners[at], start + at),
                )
                for at in np.flatnonzero(nets > least_net).tolist()
            ]

        found = map_ranges(scan, even_bounds(self.columns.starts), self.threads)
        return sorted((seed for seeds in found for seed in seeds), reverse=True)

    def improve(self, candidate: Candidate) -> Candidate:
        """Add, drop or swap one clause at a time while that helps."""
        net = self.net(candidate)
        while True:
            best_net, best = max(self._moves(candidate))
            if best_net < net + 1e-3:
                return candidate
            candidate, net = self.candidate(best), best_net

    def _moves(self, candidate: Candidate) -> Iterator[tuple[float, tuple[int, ...]]]:
        yield self._extended(candidate.columns, candidate.rows)
        if len(candidate.columns) > 1:
            for dropped in candidate.columns:
                rest = self.candidate(tuple(c for c in candidate.columns if c != dropped))
                yield round(self.net(rest), 6), rest.columns
                yield self._extended(rest.columns, rest.rows)
        elif self._has_clauses:
            own = self.columns.clause(candidate.columns[0])
            for related in np.flatnonzero(np.isin(self.columns.tokens, own).any(axis=1)).tolist():
                yield round(self.net(self.candidate((related,))), 6), (related,)

    def _extended(self, own: tuple[int, ...], rows: Rows) -> tuple[float, tuple[int, ...]]:
        column, net = screening.best_addition(
            self.columns, self.prices, self.forecast, np.array(own, np.int64), rows
        )
        return net, (*own, column)

    def complete(self, candidate: Candidate, spare_bits: float) -> Candidate:
        """Add the clauses that nearly always come with the pattern, as `how` does with `many`.

        The text decides them, not the flags, so they are free. The flags only veto one that
        would cost more than `spare_bits` in all.
        """
        least_gain = self.gain(candidate) - spare_bits
        least_rows = max(_COMPANION_PRESENCE * len(candidate.rows), MIN_SUPPORT)
        whole = candidate

        def adopt(rest: tuple[int, ...], column: int) -> None:
            nonlocal whole
            if self._is_disjoint(rest, column):
                longer = self.candidate((*rest, column))
                if len(longer.rows) >= least_rows and self.gain(longer) >= least_gain:
                    whole = longer

        for column in self._companions(candidate.rows):
            adopt(whole.columns, column)
        # A clause may have a token too many or too few. The rest of the pattern tells which.
        for own in whole.columns if self._has_clauses and len(whole.columns) > 1 else ():
            rest = tuple(column for column in whole.columns if column != own)
            for column in self._companions(self.candidate(rest).rows):
                if not self._is_disjoint((own,), column):
                    adopt(rest, column)
                    break
        return replace(whole, price=candidate.price)

    def _companions(self, rows: Rows) -> list[int]:
        """The columns that hold in much the same rows, closest first."""
        n_columns, support = len(self.columns.tokens), np.diff(self.columns.starts)
        sums, met = np.zeros((n_columns, 3)), np.empty(n_columns + 1, np.uint32)
        screening.tally(self.columns, self.forecast, rows, n_columns, sums, met)
        shared = sums[:, 0]
        present = shared >= _COMPANION_PRESENCE * len(rows)
        rare_elsewhere = support - shared <= _COMPANION_ELSEWHERE * (len(self.logits) - len(rows))
        found = np.flatnonzero(present & rare_elsewhere & (shared >= _COMPANION_DEVOTION * support))
        return found[
            np.lexsort((self.prices.by_column[found], -(shared[found] ** 2) / support[found]))
        ].tolist()

    def _is_disjoint(self, own: tuple[int, ...], column: int) -> bool:
        return screening.is_disjoint(self.columns.tokens, np.array(own, np.int64), column)


def _log_odds_ratio(n_rows: int, errors: float, expected: float) -> float:
    return float(logit((errors + 0.5) / (n_rows + 1)) - logit((expected + 0.5) / (n_rows + 1)))
