"""Trends: the nested cuts of one measure, under a single weight and at a single price."""

from collections.abc import Iterator
from itertools import combinations
from math import log, log2

import numpy as np

from premise.mining.label.proposals import Candidate, Proposer
from premise.mining.label.screening import add_up

_SURPLUS_BITS = 2.0
_BITS_FOR_A_FURTHER_CUT = (5, 15, 60)
"""Where a finer staircase gains more than its further weight is likely to cost on new rows."""


def find_trends(proposer: Proposer) -> Iterator[Candidate]:
    """For each side of each measure, a candidate that grades the rows by their rank."""
    n_rows = len(proposer.target.response)
    price = log2(max(len(proposer.nested), 8)) + _SURPLUS_BITS
    for family in proposer.nested:
        covers = [proposer.candidate((column,)).rows for column in family]
        depth = np.zeros(n_rows, np.int16)
        for rows in covers:
            depth[rows] += 1
        sizes = np.bincount(depth)
        ranks = (sizes.cumsum() - sizes / 2 - sizes[0] / 2) / n_rows
        by_depth = np.split(np.argsort(depth, kind="stable").astype(np.uint32), sizes.cumsum()[:-1])
        middle = min(covers, key=lambda rows: abs(2 * len(rows) - n_rows))
        grades = tuple(zip(by_depth[1:], (2 * ranks[1:]).tolist(), strict=True))
        yield Candidate(tuple(family), middle, price, grades)


def estimate_trend(proposer: Proposer, trend: Candidate) -> float:
    """The score test's bits, which run low where the patterns so far overlap the trend."""
    by_row, (total, observed, _), _ = proposer.forecast
    target = proposer.target
    variance = target.cumulant(np.atleast_1d(target.link(observed / total)))[2][0]
    weights, observed, expected = np.array([add_up(by_row, rows) for rows, _ in trend.grades]).T
    values = np.array([value for _, value in trend.grades])
    spread = weights @ values**2 - (weights @ values) ** 2 / total
    return float((values @ (observed - expected)) ** 2 / (variance * spread + 1e-9) / 2 / log(2))


def count_cuts(trend: Candidate, gain: float) -> int:
    wanted = 1 + sum(gain + trend.price > bits for bits in _BITS_FOR_A_FURTHER_CUT)
    return min(wanted, len(trend.columns))


def choose_cuts(trend: Candidate, n_rows: int, n_cuts: int) -> list[int]:
    """The columns whose staircase comes closest to the trend."""
    # What lies at or above each cut: the rows, and the sum of their grades.
    above = np.cumsum([(len(rows), len(rows) * value) for rows, value in trend.grades[::-1]], 0)
    above = np.vstack([(n_rows, above[-1, 1]), above[::-1], (0, 0)])

    def closeness(cuts: tuple[int, ...]) -> float:
        sizes, sums = -np.diff(above[[0, *cuts, -1]], axis=0).T
        return float((sums**2 / sizes.clip(1)).sum())

    best = max(combinations(range(1, len(trend.columns) + 1), n_cuts), key=closeness)
    return [trend.columns[place - 1] for place in best]
