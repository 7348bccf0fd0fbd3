"""Quick estimates of what a pattern would gain on the flags, and what it costs to name."""

from math import inf, log, log2
from typing import NamedTuple

import numpy as np
from numba import int64
from numpy.typing import NDArray

from premise._jit import kernel, prefetch
from premise.mining.index import Columns, fetch_ahead

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Rows = NDArray[np.uint32]

MIN_SUPPORT = 5


class Prices(NamedTuple):
    """The tables behind `price_bits`."""

    by_length: Floats
    least: Floats
    by_column: Floats


class Forecast(NamedTuple):
    """What the patterns so far expect."""

    rates: Floats
    """Each row's chance of being an error."""
    expected_errors: float
    actual_errors: int


@kernel
def price_bits(prices: Prices, length: int, n_rows: int) -> float:
    """Naming a pattern of so many clauses and rows; each clause's `by_column` comes on top."""
    return max(prices.by_length[length] - log2(n_rows), prices.least[length])


@kernel
def _surprise_bits(n_rows: int, errors: int, expected: float) -> float:
    """Saved by coding these rows at their own error rate instead of the expected one."""
    bits = 0.0
    if errors:
        bits += errors * log2(errors / max(expected, 1e-9))
    if errors < n_rows:
        bits += (n_rows - errors) * log2((n_rows - errors) / max(n_rows - expected, 1e-9))
    return bits


@kernel
def _surprise_ceiling(n_rows: int, errors: int, expected: float) -> float:
    """Pearson's chi-squared bounds `_surprise_bits`, and needs no logarithm."""
    return (errors - expected) ** 2 * n_rows / max(expected * (n_rows - expected) * log(2), 1e-30)


@kernel
def _gain(
    n: int, all_errors: int, all_expected: float, n_rows: int, errors: int, expected: float
) -> float:
    """The covered rows and the others each get their own shift, instead of one for all."""
    return (
        _surprise_bits(n_rows, errors, expected)
        + _surprise_bits(n - n_rows, all_errors - errors, all_expected - expected)
        - _surprise_bits(n, all_errors, all_expected)
    )


@kernel
def estimate_gain(errors: NDArray[np.bool_], forecast: Forecast, rows: Rows) -> float:
    n_errors, expected = 0, 0.0
    for row in rows:
        n_errors += errors[row]
        expected += forecast.rates[row]
    return _gain(
        len(errors), forecast.actual_errors, forecast.expected_errors, len(rows), n_errors, expected
    )


@kernel
def tally(
    columns: Columns, forecast: Forecast, rows: Rows, below: int, sums: Floats, met: Rows
) -> int:
    """Add to `sums` the rows, errors and expected errors of each column under `below` in `rows`.

    Lists the columns that occur in `met`, and returns how many there are.
    """
    n_met = 0
    for place, row in enumerate(rows):
        fetch_ahead(columns.row_starts, columns.in_row, rows, place)
        prefetch(forecast.rates, rows[min(place + 8, len(rows) - 1)])
        error, rate = np.float64(columns.errors[row]), forecast.rates[row]
        for at in range(columns.row_starts[row], columns.row_starts[row + 1]):
            column = columns.in_row[np.uint64(at)]
            if column >= below:
                break
            met[n_met] = column
            n_met += sums[column, 0] == 0
            sums[column, 0] += 1
            sums[column, 1] += error
            sums[column, 2] += rate
    return n_met


@kernel
def _best_of(
    tokens: NDArray[np.int32],
    prices: Prices,
    forecast: Forecast,
    own: Ints,
    sums: Floats,
    met: Rows,
    least_net: float,
) -> tuple[int, float]:
    """The tallied column that does most for the pattern `own`, and the net bits. Clears `sums`.

    Gives -1 and `least_net` where none does better than that.
    """
    n, all_errors, all_expected = (
        len(forecast.rates),
        forecast.actual_errors,
        forecast.expected_errors,
    )
    price = 0.0
    for column in own:
        price += prices.by_column[column]
    best, best_net = -1, least_net
    for column in met:
        n_rows, errors, expected = int(sums[column, 0]), int(sums[column, 1]), sums[column, 2]
        sums[column, 0] = sums[column, 1] = sums[column, 2] = 0
        if n_rows < MIN_SUPPORT:
            continue
        ceiling = _surprise_ceiling(n_rows, errors, expected)
        ceiling += _surprise_ceiling(n - n_rows, all_errors - errors, all_expected - expected)
        if ceiling - prices.least[len(own) + 1] < best_net - 1e-3:
            continue
        net = _gain(n, all_errors, all_expected, n_rows, errors, expected)
        net -= price_bits(prices, len(own) + 1, n_rows) + price + prices.by_column[column]
        net = round(net * 1e6) / 1e6  # the order of the rows must not break a tie
        if (net, column) > (best_net, best) and is_disjoint(tokens, own, int64(column)):
            best, best_net = column, net
    return best, best_net


@kernel
def is_disjoint(tokens: NDArray[np.int32], own: Ints, column: int) -> bool:
    for other in own:
        for token in tokens[other]:
            for candidate in tokens[column]:
                if token == candidate >= 0:
                    return False
    return True


@kernel
def best_addition(
    columns: Columns, prices: Prices, forecast: Forecast, own: Ints, rows: Rows
) -> tuple[int, float]:
    """The best further column for the pattern `own`, which covers `rows`; -1 if there is none."""
    n_columns = len(columns.tokens)
    sums, met = np.zeros((n_columns, 3)), np.empty(n_columns + 1, np.uint32)
    n_met = tally(columns, forecast, rows, n_columns, sums, met)
    return _best_of(columns.tokens, prices, forecast, own, sums, met[:n_met], -inf)


@kernel
def best_seeds(
    columns: Columns, prices: Prices, forecast: Forecast, least_net: float, start: int, stop: int
) -> tuple[Ints, Floats]:
    """For each column, its best more frequent partner and the net bits.

    The partner is -1 where no pair does better than both `least_net` and the column alone.
    """
    sums, met = np.zeros((stop, 3)), np.empty(stop + 1, np.uint32)
    partners, nets = np.empty(stop - start, np.int64), np.empty(stop - start)
    own = np.empty(1, np.int64)
    for column in range(start, stop):
        own[0] = column
        rows = columns.rows[columns.starts[column] : columns.starts[column + 1]]
        n_met = tally(columns, forecast, rows, column, sums, met)
        alone = estimate_gain(columns.errors, forecast, rows)
        alone -= price_bits(prices, int64(1), len(rows)) + prices.by_column[column]
        partners[column - start], nets[column - start] = _best_of(
            columns.tokens, prices, forecast, own, sums, met[:n_met], max(alone, least_net)
        )
    return partners, nets
