"""SPuManTE (Pellegrina, Riondato and Vandin, KDD 2019): significant closed itemsets.

It tests with the unconditional test and corrects for the number of testable itemsets (Tarone).
"""

from collections import defaultdict
from functools import cache
from itertools import count, pairwise
from math import inf, log, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize_scalar
from scipy.sparse import csr_array, hstack
from scipy.special import gammaln, logsumexp, xlog1py, xlogy

from premise.bench.algorithms.closed_itemsets import Itemsets, closed_itemsets
from premise.bench.contract import Found, conjunction
from premise.core.dataset import Dataset
from premise.errors import InputError

_TIE = 1e-9
_NEGLIGIBLE = 50  # e^-50 of the observed table's probability


class Correction(NamedTuple):
    min_support: int
    """The paper's sigma: no rarer itemset could be significant."""
    n_testable: int
    threshold: float
    """The paper's delta: the p-value that an itemset must reach."""


class UnconditionalTest:
    """For an itemset in `support` rows, `hits` of them in the smaller class."""

    def __init__(self, n_minority: int, n_majority: int) -> None:
        self.sizes = n_minority, n_majority
        self._log_factorial = gammaln(np.arange(1, n_majority + 2))

    def log_table(self, hits: ArrayLike, support: ArrayLike) -> NDArray[np.float64]:
        """The log probability of exactly these counts."""
        hits, support = np.asarray(hits), np.asarray(support)
        minority, majority = self.sizes
        return self._log_pmf(hits, minority, support) + self._log_pmf(
            support - hits, majority, support
        )

    def p_value(self, hits: int, support: int) -> float:
        """The probability of all counts that are no likelier than these."""
        observed = self.log_table(hits, support)
        first, second = (self._log_pmf(np.arange(n + 1), n, support) for n in self.sizes)
        first, second = (np.sort(logs[logs > observed - _NEGLIGIBLE]) for logs in (first, second))
        tail = np.append(0, np.cumsum(np.exp(second)))
        return float(np.exp(first) @ tail[np.searchsorted(second, observed - first + _TIE)])

    def least_p_value(self, support: int) -> float:
        return self.p_value(min(support, self.sizes[0]), support) if support > 1 else 1.0

    def _log_pmf(self, k: NDArray[np.integer], n: int, support: ArrayLike) -> NDArray[np.float64]:
        share, factorial = np.divide(support, sum(self.sizes)), self._log_factorial
        ways = factorial[n] - factorial[k] - factorial[n - k]
        return ways + xlogy(k, share) + xlog1py(n - k, -share)


def significant_itemsets(dataset: Dataset, *, alpha: float, gamma: float, exact: bool) -> Found:
    """The itemsets that lean either way, least likely first.

    `alpha` bounds the family-wise error rate, and `gamma` of it goes to the confidence intervals.
    Without `exact`, the probability of an itemset's own counts stands in for its p-value, as it
    does in the released program.
    """
    check_levels(alpha, gamma)
    minority = minority_class(dataset)
    n_minority = int(np.count_nonzero(minority))
    n_majority = len(dataset) - n_minority
    if not n_minority:
        return []
    test = UnconditionalTest(n_minority, n_majority)
    correction, itemsets = correct(dataset.matrix, minority, test, alpha - gamma)
    log_table = test.log_table(itemsets.flagged, itemsets.support)
    kept = np.flatnonzero(log_table <= log(correction.threshold))
    if exact:
        hits, support = itemsets.flagged[kept], itemsets.support[kept]
        gap = np.abs(hits / n_minority - (support - hits) / n_majority)
        reach = deviation_bound(dataset, gamma) * len(dataset) * (1 / n_minority + 1 / n_majority)
        n_tables = (n_minority + 1) * (n_majority + 1)
        passed = (gap > reach) | (log_table[kept] <= log(correction.threshold / n_tables))
        p_value = cache(test.p_value)  # many itemsets have the same counts
        for at in np.flatnonzero(~passed):
            passed[at] = p_value(hits[at], support[at]) <= correction.threshold
        kept = kept[passed]
    ranked = [(log_table[at], conjunction(dataset, itemsets.tokens_of(at))) for at in kept]
    return [clauses for _, clauses in sorted(ranked)]


def check_levels(alpha: float, gamma: float) -> None:
    if not 0 < gamma < alpha < 1:
        raise InputError(f"SPuManTE needs 0 < gamma < alpha < 1, not {gamma=} and {alpha=}")


def minority_class(dataset: Dataset) -> NDArray[np.bool_]:
    """The rows of the smaller class, which on a tie are the correct ones."""
    return dataset.errors if 2 * dataset.n_errors < len(dataset) else ~dataset.errors


def correct(
    matrix: csr_array, minority: NDArray[np.bool_], test: UnconditionalTest, level: float
) -> tuple[Correction, Itemsets]:
    """Raise the support until the itemsets are few enough for the rarest to be able to pass.

    The limit grows geometrically with the support, so the abandoned rounds cost little.
    """
    itemsets, supports = None, count(1)
    while itemsets is None:
        min_support = next(supports)
        least = test.least_p_value(min(min_support, len(minority)))
        itemsets = closed_itemsets(matrix, minority, min_support, level / least if least else inf)
    n_testable = int(np.count_nonzero(itemsets.support <= len(minority) - min_support))
    return Correction(min_support, n_testable, level / max(n_testable, 1)), itemsets


def deviation_bound(dataset: Dataset, gamma: float) -> float:
    """AMIRA's first bound on how far any itemset's frequency strays, by Rademacher averages."""
    labels = csr_array(np.column_stack([dataset.errors, ~dataset.errors]))
    matrix = hstack([dataset.matrix, labels], format="csr")
    supports = np.bincount(matrix.indices)
    tokens, counts = matrix.indices.tolist(), supports.tolist()
    others_by_rarest = defaultdict(list)
    for row in {frozenset(tokens[start:end]) for start, end in pairwise(matrix.indptr.tolist())}:
        if len(row) > 1:
            others_by_rarest[min((counts[token], token) for token in row)].append(len(row) - 1)

    # Each term of the sum is 2^doublings * cosh(t)^power.
    terms = [(0, support) for support in counts if support]
    for lengths in others_by_rarest.values():
        terms += [(min(k, j), j + 1) for j, k in enumerate(sorted(lengths, reverse=True), 1)]
    doublings, powers = np.array(sorted(terms)).T

    def bound(log_t: float) -> float:
        t = np.exp(log_t)
        log_cosh = np.logaddexp(t, -t) - log(2)
        return logsumexp(doublings * log(2) + powers * log_cosh) / t

    n, c = len(dataset), log(2 / gamma)
    omega = minimize_scalar(bound, bounds=(-12, 6), method="bounded").fun / n
    rademacher = omega + (c + sqrt(c * (c + 4 * n * omega))) / (2 * n)
    return 2 * (2 * rademacher + sqrt(log(4 / gamma) / (2 * n)))
