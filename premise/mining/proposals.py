"""Where the label objective gets its candidates: seeds, local moves and completion."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf, log2
from typing import Self

import numpy as np
from numpy.typing import NDArray

from premise.mining import kernels, screening
from premise.mining.columns import Columns
from premise.mining.parallel import even_bounds, map_ranges
from premise.mining.screening import MIN_SUPPORT, Forecast, Prices

LEAST_BITS = 7.0
LEAST_STEP = 3.0
FIXED_BITS = -1.0
CLAUSE_BITS = 2.0

_COMPANION_PRESENCE = 0.9
"""A companion is in this share of the pattern's rows, ..."""
_COMPANION_DEVOTION = 0.25
"""... and this share of its own rows are the pattern's, which rules out `the` and `?`."""


@dataclass(frozen=True)
class Candidate:
    columns: tuple[int, ...]
    rows: NDArray[np.uint32]
    price: float


class Proposer:
    """Estimates gains against the current logits, so that only the promising get an exact fit."""

    def __init__(self, columns: Columns, threads: int) -> None:
        self.columns = columns
        self.threads = threads
        self.prices = price_list(columns)

    def expect(self, logits: NDArray[np.float64]) -> None:
        self.logits = logits
        rates = _sigmoid(logits)
        self.forecast = Forecast(rates, float(rates.sum()), int(self.columns.errors.sum()))

    def shift(self, rows: NDArray[np.uint32], weight: float) -> None:
        """Add a pattern's weight to the logits."""
        self.logits[rows] += weight
        rates = _sigmoid(self.logits[rows])
        change = float(rates.sum() - self.forecast.rates[rows].sum())
        self.forecast.rates[rows] = rates
        self.forecast = self.forecast._replace(expected_errors=self.forecast.expected_errors + change)

    def first_weight(self, rows: NDArray[np.uint32]) -> float:
        """Roughly the weight that a fit will give a new pattern."""
        errors, expected = self.columns.errors[rows].sum() + 0.5, self.forecast.rates[rows].sum() + 0.5
        return float(np.log(errors / (len(rows) + 1 - errors) * (len(rows) + 1 - expected) / expected))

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
            partners, nets = screening.best_seeds(self.columns, self.prices, self.forecast, start, stop)
            return [
                (round(nets[at], 6), (start + at,) if partners[at] < 0 else (partners[at], start + at))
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

    def _extended(self, own: tuple[int, ...], rows: NDArray[np.uint32]) -> tuple[float, tuple[int, ...]]:
        column, net = screening.best_addition(self.columns, self.prices, self.forecast, np.array(own, np.int64), rows)
        return net, (*own, column)

    def complete(self, candidate: Candidate, spare_bits: float) -> Candidate:
        """Add the clauses that nearly always come with the pattern, as `how` does with `many`.

        The text decides them, not the flags, so they are free. The flags only veto one that
        would cost more than `spare_bits` in all.
        """
        least_gain = self.gain(candidate) - spare_bits
        n_columns, support = len(self.columns.tokens), np.diff(self.columns.starts)
        sums, met = np.zeros((n_columns, 3)), np.empty(n_columns + 1, np.uint32)
        screening.tally(self.columns, self.forecast, candidate.rows, n_columns, sums, met)
        least_rows = max(_COMPANION_PRESENCE * len(candidate.rows), MIN_SUPPORT)
        devotion = sums[:, 0] / support
        companions = np.flatnonzero((sums[:, 0] >= least_rows) & (devotion >= _COMPANION_DEVOTION))
        closeness = sums[companions, 0] * devotion[companions]
        for column in companions[np.argsort(-closeness, kind="stable")].tolist():
            if screening.is_disjoint(self.columns.tokens, np.array(candidate.columns), column):
                longer = self.candidate((*candidate.columns, column))
                if len(longer.rows) >= least_rows and self.gain(longer) >= least_gain:
                    candidate = Candidate(longer.columns, longer.rows, candidate.price)
        return candidate


def price_list(columns: Columns) -> Prices:
    """A pattern of k clauses is named by pointing at k tokens of any one row that it covers.

    That takes log2 of all such choices over the pattern's own, so frequent patterns come cheap,
    and the prices of all patterns of one length make a code.
    """
    sizes = np.count_nonzero(columns.tokens >= 0, axis=1)
    single = sizes[columns.in_row] == 1
    singles_before = np.concatenate([[0], np.cumsum(single)])
    lengths, n_rows = np.unique(np.diff(singles_before[columns.row_starts]), return_counts=True)
    longest = int(np.diff(columns.row_starts).max()) + 1
    log_factorial = kernels.log_factorials(longest)
    choices = np.zeros(longest + 1)
    for k in range(1, lengths[-1] + 1):
        fits = lengths >= k
        ways = log_factorial[lengths[fits]] - log_factorial[k] - log_factorial[lengths[fits] - k]
        choices[k] = np.logaddexp2.reduce(ways + np.log2(n_rows[fits]))
    by_length = np.maximum.accumulate(choices) + FIXED_BITS + CLAUSE_BITS * np.arange(-1, longest)
    clauses_per_token = np.count_nonzero(~single) / max(np.count_nonzero(single), 1)
    by_column = np.where(sizes > 1, log2(1 + clauses_per_token) + 0.5 * sizes, 0.0)
    return Prices(by_length, LEAST_BITS + LEAST_STEP * np.arange(-1.0, longest), by_column)


def _sigmoid(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    return 1 / (1 + np.exp(-logits))
